"""A Tiled map as a maze whose cell `(row, col)` is the tile at y, x, with a frame in pixels."""

import math
from collections.abc import Mapping
from typing import Any, BinaryIO

import numpy as np

from gridway.base.errors import ArgumentError, FormatError, GridwayError
from gridway.base.wording import shown
from gridway.formats.maps.layers import chosen_layer
from gridway.formats.terrain_maze import without_places
from gridway.formats.tiled.document import read_document, read_tiles
from gridway.formats.tiled.tile_roles import tile_characters
from gridway.grid.grid import Grid
from gridway.model.moves import COMPASS
from gridway.puzzle.frame import Frame, staggered_frame
from gridway.puzzle.maze import Maze, maze_from
from gridway.puzzle.origin import Origin
from gridway.puzzle.text.legend import Legend
from gridway.puzzle.text.lines import read_whole

MAX_TILED_BYTES = 2**27
# The axis whose lines are shifted, and their parity.
STAGGERS = {("y", "odd"): (0, 1), ("y", "even"): (0, 0), ("x", "odd"): (1, 1), ("x", "even"): (1, 0)}
HEX_MOVES = STAGGERS["y", "odd"]


def read_tiled(
    file: BinaryIO, legend: Legend, rules: dict[str, Any], origin: Origin, *, metres: bool, layer: str | int | None
) -> Maze:
    data = bytes(read_whole(file, MAX_TILED_BYTES, "a Tiled map"))
    try:
        settings, layers = read_document(data)
        stagger = _stagger(settings)
        chosen = layers[chosen_layer([each.name for each in layers], layer, "tile layer")]
        frame, tiles = _frame(settings, stagger, *chosen.offset), read_tiles(chosen)
    except GridwayError:
        raise
    except KeyError as error:
        raise FormatError(f"a Tiled map needs the setting {error}") from None
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError) as error:
        raise FormatError(f"the Tiled map is damaged: {str(error)[:80]!r}") from None
    origin = origin._replace(frame=frame, unit="pixels", no_ends="a Tiled layer marks no start or goal")
    others, places = without_places(rules, metres)
    is_hex = stagger is not None and getattr(moves := rules.get("moves", "hex"), "name", moves) == "hex"
    if is_hex:
        for name in ("spacing", "corners"):
            if rules.get(name) is not None:
                raise ArgumentError(f"{name} needs square or oblong cells, and this map has hexagons")
        others["moves"] = "hex" if stagger == HEX_MOVES else "king"
    maze = maze_from(*tile_characters(tiles, legend), others, origin)
    if is_hex and stagger and stagger != HEX_MOVES:
        maze = maze.replace(grid=_with_six_neighbours(maze.grid, *stagger))
    return maze.replace(**places, metres=True) if places else maze


def _stagger(settings: Mapping[str, Any]) -> tuple[int, int] | None:
    if (orientation := settings["orientation"]) not in ("orthogonal", "hexagonal"):
        raise FormatError(f"the map is {shown(orientation)}, and only orthogonal and hexagonal maps are read")
    if int(settings.get("infinite", 0)):
        raise FormatError("the map is infinite", advice="in Tiled, untick Infinite in Map Properties and save it")
    if orientation == "orthogonal":
        return None
    if (stagger := (settings["staggeraxis"], settings["staggerindex"])) not in STAGGERS:
        raise FormatError(f"staggeraxis is x or y and staggerindex odd or even, not {shown(stagger)}")
    return STAGGERS[stagger]


def _frame(settings: Mapping[str, Any], stagger: tuple[int, int] | None, x: float, y: float) -> Frame:
    size = [int(settings["tileheight"]), int(settings["tilewidth"])]
    if min(size) < (2 if stagger else 1):
        raise FormatError(f"a tile cannot be {size[1]} by {size[0]} pixels")
    if stagger is None:
        return Frame((size[1], 0, x, 0, size[0], y))
    # As Tiled draws them: hexagons have even sizes, and their lines interlock by a whole number of pixels.
    axis, side = stagger[0], int(settings["hexsidelength"])
    pitch, corner = [length & ~1 for length in size], [y, x]
    overlap = int((pitch[axis] - side) / 2)
    corner[axis] += (pitch[axis] - overlap - side) / 2
    pitch[axis] = overlap + side
    return staggered_frame((pitch[1], 0, corner[1], 0, pitch[0], corner[0]), *stagger)


def _with_six_neighbours(grid: Grid, axis: int, parity: int) -> Grid:
    """Of a king's moves, forbid the two diagonals that lead away from the side to which a line is shifted."""
    if grid.wrap[axis] and grid.shape[axis] % 2:
        raise ArgumentError(f"hexagons wrap only around an even number of {('rows', 'columns')[axis]}")
    lengths = np.ones((*grid.shape, len(COMPASS))) if grid.move_costs is None else grid.move_costs.copy()
    is_shifted = np.indices(grid.shape)[axis] % 2 == parity
    for move, offset in enumerate(COMPASS):
        if all(offset):
            lengths[is_shifted == (offset[1 - axis] < 0), move] = math.inf
    kept = {name: getattr(grid, name) for name in ("walls", "costs", "moves", "wrap", "portals", "charge")}
    return Grid(**kept, move_costs=lengths)
