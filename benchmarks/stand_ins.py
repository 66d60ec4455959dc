"""Generated maps and queries of the same kinds and sizes as the seven Moving AI ones, and of a few other kinds."""

from collections.abc import Callable
from functools import cache
from random import Random
from typing import Any

import numpy as np

import gridway as gw
from gridway.base.arrays import Mask

Query = tuple[tuple[int, int], tuple[int, int]]

STARTS, GOALS_EACH = 100, 20


def unframed(kind: str, side: int, **options: Any) -> Mask:
    """The walls of a generated square, without the outer one."""
    return gw.generate.maze(kind, side + 2, **options).grid.walls[1:-1, 1:-1].copy()


def _enlarged(kind: str, shape: tuple[int, int], scale: int) -> Mask:
    return gw.generate.maze(kind, shape).grid.walls.repeat(scale, axis=0).repeat(scale, axis=1)


def _widened(kind: str, side: int, corridor: int, wall: int) -> Mask:
    """A maze whose corridors and walls have these widths."""
    rooms = (side - wall) // (corridor + wall)
    widths = np.resize([wall, corridor], 2 * rooms + 1)
    walls = gw.generate.maze(kind, 2 * rooms + 1).grid.walls.repeat(widths, axis=0).repeat(widths, axis=1)
    return np.pad(walls, (0, side - len(walls)), constant_values=True)


def _offices() -> Mask:
    """Rooms of 7×7 cells, with a door one cell wide wherever a braided maze has a passage."""
    walls = _widened("braided", 512, corridor=7, wall=1)
    is_jamb = np.arange(512) % 8 != 4
    walls[::8] |= is_jamb
    walls[:, ::8] |= is_jamb[:, None]
    return walls


def _city() -> Mask:
    """Blocks of 12×12 cells on a street plan, of which some are open squares and some have grown together."""
    walls = _widened("braided", 1024, corridor=12, wall=12)
    built = unframed("noise", 86, density=0.7).repeat(12, axis=0).repeat(12, axis=1)
    return walls & built[:1024, :1024]


STAND_INS: dict[str, Callable[[], Mask]] = {
    "brc202d": lambda: _enlarged("rooms", (96, 106), 5),
    "Aftershock": lambda: _enlarged("caves", (128, 128), 4),
    "maze512-1-0": lambda: _widened("perfect", 512, corridor=1, wall=1),
    "maze512-32-0": lambda: _widened("perfect", 512, corridor=32, wall=1),
    "random512-30-0": lambda: unframed("noise", 512, density=0.3),
    "8room_000": _offices,
    "Berlin_0_1024": _city,
}
OTHER_KINDS: dict[str, Callable[[], Mask]] = {
    "small game map": lambda: _enlarged("caves", (40, 48), 2),
    "maze, corridors of 2": lambda: _widened("perfect", 512, corridor=2, wall=1),
    "maze, corridors of 8": lambda: _widened("perfect", 512, corridor=8, wall=1),
}


@cache
def stand_in(name: str) -> tuple[Mask, list[Query]]:
    """A map's walls, and queries in its largest region from the shortest to the longest.

    As in a scenario, lengths are about evenly spread, so long routes are commoner than among random pairs.
    """
    grid, random = gw.Grid(walls=(STAND_INS | OTHER_KINDS)[name]()), Random(0)
    regions = grid.regions()
    cells = np.argwhere(regions == np.bincount(regions[regions > 0]).argmax())
    measured = []
    for _ in range(STARTS):
        start = tuple(cells[int(random.random() * len(cells))].tolist())
        distances = grid.field(start).distance[tuple(cells.T)].astype(np.int32)
        for _ in range(GOALS_EACH):
            length = 1 + int(random.random() * distances.max())
            goals = np.flatnonzero(distances == length)
            measured.append((length, start, tuple(cells[goals[int(random.random() * len(goals))]].tolist())))
    return grid.walls.copy(), [(start, goal) for _, start, goal in sorted(measured)]
