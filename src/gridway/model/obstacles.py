"""The obstacles that a path had to avoid, recorded so that smoothing can avoid them too.

A smoothed line stays in the path's bounding box, so only the cells in that box matter.
"""

import math
import zlib
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from gridway._kernels.lines.wall_snapshot import WallSnapshot
from gridway.base.arrays import Indices, Ints, Mask
from gridway.model.cells import cells_at
from gridway.model.thin_walls import SideBits

Box: TypeAlias = tuple[slice, ...]
FOREVER = 2**62
# A path stores up to this many cells as flat indices. More are stored as a bit mask, if that takes less memory.
FEW_CELLS = 256


class Closed(NamedTuple):
    """Open cells that a route could not enter before some step."""

    cells: Indices | bytes  # Flat indices, or a compressed mask of the box.
    until: int = FOREVER

    def within(self, box: Box, shape: tuple[int, ...]) -> Mask:
        sizes = [side.stop - side.start for side in box]
        if isinstance(self.cells, bytes):
            bits = np.frombuffer(zlib.decompress(self.cells), np.uint8)
            return np.unpackbits(bits, count=math.prod(sizes)).view(bool).reshape(sizes)
        mask, cells = np.zeros(sizes, bool), cells_at(self.cells, shape) - [side.start for side in box]
        mask[tuple(cells[((cells >= 0) & (cells < sizes)).all(axis=1)].T)] = True
        return mask


class Obstacles(NamedTuple):
    walls: WallSnapshot | int  # After pickling, the checksum of the walls and the cells that are always closed.
    closed: tuple[Closed, ...] = ()
    max_cost: float = math.inf  # The highest cost of a cell that the route was allowed to enter.
    thin_walls: bytes = b""  # After pickling, those in the box, compressed.

    def thin_walls_within(self, box: Box) -> SideBits | None:
        if isinstance(self.walls, WallSnapshot):
            return self.walls.thin_walls_within(box) if self.walls.has_thin_walls else None
        sizes = [side.stop - side.start for side in box]
        return np.frombuffer(zlib.decompress(self.thin_walls), np.uint8).reshape(sizes) if self.thin_walls else None


# A path that cannot be smoothed holds the reason, which completes "smooth cannot straighten a path ...".
ObstaclesOrReason: TypeAlias = Obstacles | str


def box_of(cells: Ints) -> Box:
    return tuple(slice(int(column.min()), int(column.max()) + 1) for column in cells.T)


def closed_mask(mask: Mask, until: int = FOREVER) -> tuple[Closed, ...]:
    """Compress a mask of the path's bounding box. An empty mask gives no entry."""
    return (Closed(zlib.compress(np.packbits(mask).tobytes(), 1), until),) if mask.any() else ()


def closed_cells(cells: Indices, route: Ints, shape: tuple[int, ...]) -> tuple[Closed, ...]:
    if len(cells) <= FEW_CELLS:
        return (Closed(cells),)
    box = box_of(route)
    if math.prod(side.stop - side.start for side in box) > 8 * cells.nbytes:
        return (Closed(cells),)
    return closed_mask(Closed(cells).within(box, shape))


def always_closed(obstacles: Obstacles, box: Box, shape: tuple[int, ...]) -> Mask:
    mask = np.zeros([side.stop - side.start for side in box], bool)
    for closed in obstacles.closed:
        if closed.until == FOREVER:
            mask |= closed.within(box, shape)
    return mask


def checksum(mask: Mask) -> int:
    return zlib.crc32(np.packbits(mask).tobytes())


def obstacles_state(obstacles: ObstaclesOrReason, route: Ints) -> str | tuple[Any, ...]:
    """Return plain data for a pickle. It leaves out the base grid's walls, which may be far larger than the path."""
    if isinstance(obstacles, str):
        return obstacles
    walls, closed, max_cost, thin_walls = obstacles
    if isinstance(walls, WallSnapshot):
        box, shape = box_of(route), walls.shape
        base, always = walls.within(box, with_edits=False), always_closed(obstacles, box, shape)
        blocked = walls.within(box) | always
        doors = [
            door for each in closed if each.until < FOREVER for door in closed_mask(each.within(box, shape), each.until)
        ]
        walls, closed = checksum(blocked), (*closed_mask(always | blocked & ~base), *doors)
        if (sides := obstacles.thin_walls_within(box)) is not None:
            thin_walls = zlib.compress(sides.tobytes(), 1)
    return walls, tuple(map(tuple, closed)), max_cost, thin_walls


def restored_obstacles(state: str | tuple[Any, ...]) -> ObstaclesOrReason:
    if isinstance(state, str | Obstacles):
        return state
    walls, closed, *rest = state
    return Obstacles(walls, tuple(Closed(*each) for each in closed), *rest)
