"""The file that Grid.save writes. docs/reference/file-format.md specifies it; every version must stay readable."""

import json
import math
import os
import struct
from dataclasses import replace
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from gridway.base.arguments import count
from gridway.base.arrays import Mask
from gridway.base.errors import FormatError
from gridway.base.limits import check_size
from gridway.model.cells import cells_at
from gridway.model.moves import Moves, default_corners, given_spacing, unspaced, with_corners
from gridway.model.terrain import Terrain
from gridway.model.terrain_input import read_terrain, with_movement
from gridway.model.thin_walls import SideBits, onward_sides, refuse_jumps, sides_from_planes, wall_planes
from gridway.search.engine import Engine
from gridway.search.family import Family
from gridway.search.index.corner_graph import MAX_ITEMS
from gridway.search.index.hierarchy import Hierarchy
from gridway.search.index.landmarks import Landmarks
from gridway.search.index.overlay import Overlay
from gridway.search.index.prepared_engine import Index, restored

MAGIC = b"\x89gridway"
VERSION = 4
# The magic, the version, the header's length, the whole file's length, and the SHA-256 of all that follows.
PREAMBLE = struct.Struct("<8sIIQ32s")
MAX_HEADER_BYTES = 2**20
ALIGNMENT = 8


def write_engine(engine: Engine, file: BinaryIO) -> None:
    import hashlib

    terrain = engine.terrain
    index = engine.index
    moves, spacing = terrain.moves, given_spacing(terrain.moves)
    header = {
        "shape": terrain.shape,
        "moves": moves.name or {"offsets": moves.offsets, "lengths": (unspaced(moves) if spacing else moves).lengths},
        "wrap": terrain.wrap,
        "costs": terrain.costs is not None,
        "move_costs": terrain.move_costs is not None,
        "integers": terrain.given_integers,
        "portals": len(terrain.portals.costs),
        "index": index and _sizes(index),
    }
    if is_raster := bool(spacing) or terrain.charge == "crossed" or moves.name == "sixteen":
        header |= {"charge": terrain.charge, "spacing": spacing}
    planes = [] if terrain.thin_walls is None else wall_planes(terrain.thin_walls, moves)
    if has_barriers := bool(planes) or moves.corners != default_corners(moves):
        header |= {"corners": moves.corners, "thin_walls": bool(planes)}
    if terrain.has_surface:
        heights = None if terrain.elevation is None else f"f{terrain.elevation.itemsize}"
        header |= {"row_spacing": terrain.row_spacing is not None, "elevation": heights, "max_slope": terrain.max_slope}
    arrays: list[object] = [np.packbits(terrain.walls), terrain.wide_costs, terrain.move_costs, *terrain.portals]
    arrays += [*map(np.packbits, planes), terrain.row_spacing, terrain.elevation, *(index or ())]
    text = json.dumps(header).encode()
    parts = [memoryview(text + b" " * (-len(text) % ALIGNMENT))]
    for array in arrays:
        if isinstance(array, np.ndarray):
            parts += [array.astype(array.dtype.newbyteorder("<"), copy=False).ravel().view(np.uint8).data]
            parts += [memoryview(bytes(-array.nbytes % ALIGNMENT))]
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part)
    # Write the oldest version that can hold the grid, so that older releases can read as many files as possible.
    oldest = 3 if has_barriers else 2 if is_raster or isinstance(index, Overlay) else 1
    version = 4 if terrain.has_surface else oldest
    file.write(PREAMBLE.pack(MAGIC, version, len(parts[0]), PREAMBLE.size + sum(map(len, parts)), digest.digest()))
    file.writelines(parts)


def _sizes(index: Index) -> dict[str, int]:
    if isinstance(index, Overlay):
        return {"span": index.span, "potentials": index.potentials.shape[0], "nodes": index.potentials.shape[1]}
    graph = {"nodes": len(index.cells), "edges": len(index.ends)}
    if isinstance(index, Landmarks):
        return graph | {"landmarks": index.distances.shape[0]}
    return graph | {"core": index.core, "shortcuts": len(index.halves), "listed": len(index.listed)}


def read_engine(file: BinaryIO) -> Engine:
    header_size, body = _checked_body(file)
    try:
        header = json.loads(body[:header_size].tobytes())
        arrays = _Arrays(body[header_size:])
        terrain = _read_terrain(header, arrays)
        index = None if header["index"] is None else _read_index(header["index"], arrays)
        if len(arrays.rest):
            raise ValueError("it holds more than its header lists")
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        cause = error if isinstance(error, ValueError) else "its header is malformed"
        raise FormatError(f"the saved grid is inconsistent: {cause}") from None
    return Engine(Family(terrain)) if index is None else restored(terrain, index)


def _checked_body(file: BinaryIO) -> tuple[int, NDArray[np.uint8]]:
    import hashlib

    preamble = file.read(PREAMBLE.size)
    if not preamble or not MAGIC.startswith(preamble[: len(MAGIC)]):
        raise FormatError("this is not a file that Grid.save wrote; gridway.load reads maze files")
    if len(preamble) < PREAMBLE.size:
        raise FormatError("the saved grid is truncated")
    _, version, header_size, size, digest = PREAMBLE.unpack(preamble)
    if version > VERSION:
        raise FormatError(f"the saved grid has format version {version}, newer than {VERSION}; upgrade gridway")
    actual = file.seek(0, os.SEEK_END)
    if actual != size:
        raise FormatError(
            f"the saved grid is {'truncated' if actual < size else 'damaged'}: {actual:,} bytes of {size:,}"
        )
    if version < 1 or header_size > min(MAX_HEADER_BYTES, size - PREAMBLE.size) or header_size % ALIGNMENT:
        raise FormatError("the saved grid is damaged: its preamble is invalid")
    file.seek(PREAMBLE.size)
    body = np.frombuffer(file.read(size - PREAMBLE.size), np.uint8)
    if hashlib.sha256(body.data).digest() != digest:
        raise FormatError("the saved grid is damaged: its checksum does not match")
    return header_size, body


class _Arrays:
    """Reads consecutive arrays from the bytes, without copying."""

    def __init__(self, rest: NDArray[np.uint8]) -> None:
        self.rest = rest

    def take(self, kind: str, *shape: int) -> NDArray[Any]:
        size = math.prod(count(length, "a length") for length in shape) * np.dtype(kind).itemsize
        if size + -size % ALIGNMENT > len(self.rest):
            raise ValueError("it holds less than its header lists")
        array, self.rest = self.rest[:size], self.rest[size + -size % ALIGNMENT :]
        return array.view(f"<{kind}").astype(kind, copy=False).reshape(shape)

    def take_mask(self, shape: tuple[int, ...]) -> Mask:
        cells = math.prod(shape)
        return np.unpackbits(self.take("u1", -(-cells // 8)), count=cells).view(bool).reshape(shape)


def _read_terrain(header: dict[str, Any], arrays: _Arrays) -> Terrain:
    shape = tuple(count(length, "a side", least=1) for length in header["shape"][:4])
    check_size(shape)
    stated, is_named = header["moves"], isinstance(header["moves"], str)
    moves = Moves.named(stated, len(shape)) if is_named else Moves(stated["offsets"], stated["lengths"])
    moves = with_corners(moves, header.get("corners", moves.corners))
    walls = arrays.take_mask(shape)
    costs = arrays.take("f8", *shape) if header["costs"] else None
    move_costs = arrays.take("f8", *shape, len(moves)) if header["move_costs"] else None
    starts, ends, portal_costs = (arrays.take(kind, header["portals"]) for kind in ("i4", "i4", "f8"))
    triples = zip(cells_at(starts, shape), cells_at(ends, shape), portal_costs.tolist(), strict=True)
    portals = triples if len(portal_costs) else None
    charge, spacing = header.get("charge", "entered"), header.get("spacing")
    terrain = read_terrain(walls, costs, moves, move_costs, header["wrap"], portals, charge, spacing)
    sides = _read_thin_walls(terrain, arrays) if header.get("thin_walls") else None
    by_row = arrays.take("f8", 2, shape[0]) if header.get("row_spacing") else None
    if (kind := header.get("elevation")) not in (None, "f4", "f8"):
        raise ValueError("its elevation is of an unknown type")
    if by_row is not None or kind or header.get("max_slope") is not None:
        heights = arrays.take(kind, *shape) if kind else None
        terrain = with_movement(terrain, spacing=by_row, elevation=heights, max_slope=header["max_slope"])
    return replace(terrain, given_integers=bool(header["integers"]), thin_walls=sides, is_charge_stated=False)


def _read_thin_walls(terrain: Terrain, arrays: _Arrays) -> SideBits:
    refuse_jumps(moves := terrain.moves)
    planes = [arrays.take_mask(terrain.shape) for _ in onward_sides(moves)]
    sides = sides_from_planes(planes, moves, terrain.wrap)
    if sides is None or not np.array_equal(wall_planes(sides, moves), planes):
        raise ValueError("its thin walls are missing, or lie outside the grid")
    return sides


def _read_index(sizes: dict[str, Any], arrays: _Arrays) -> Index:
    if max(count(size, "a size") for size in dict(sizes).values()) > MAX_ITEMS + 2**20:
        raise ValueError("its index is larger than any that gridway makes")
    if "span" in sizes:
        return Overlay(count(sizes["span"], "a span"), arrays.take("f4", sizes["potentials"], sizes["nodes"]))
    if "landmarks" in sizes:
        return Landmarks(
            cells=arrays.take("i4", sizes["nodes"]),
            ends=arrays.take("i4", sizes["edges"], 2),
            distances=arrays.take("f8", sizes["landmarks"], sizes["nodes"]),
        )
    return Hierarchy(
        core=sizes["core"],
        cells=arrays.take("i4", sizes["nodes"]),
        ends=arrays.take("i4", sizes["edges"], 2),
        halves=arrays.take("i4", sizes["shortcuts"], 2),
        counts=arrays.take("i4", sizes["nodes"]),
        listed=arrays.take("i4", sizes["listed"]),
    )
