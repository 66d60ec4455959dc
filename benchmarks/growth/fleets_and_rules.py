"""Small jobs on large grids: a few agents of a fleet, and rules that reach few cells in many layers."""

from collections.abc import Callable
from functools import partial

import numpy as np

import gridway as gw
from benchmarks.growth.row import Row
from gridway.base.arrays import Mask
from gridway.model.moves import MoveName

COUNT = 10_000


def _open_grid(side: int, moves: MoveName = "orthogonal") -> gw.Grid:
    return gw.Grid(walls=np.zeros((side, side), bool), moves=moves)


def _field(moves: MoveName, side: int) -> Callable[[], object]:
    walls = np.zeros((side, side), bool)
    return lambda: gw.Grid(walls=walls, moves=moves).field((0, 0)).distance


def _one_agent(moves: MoveName, side: int) -> Callable[[], object]:
    """A grid keeps its fleet's graph, so each call makes a new grid."""
    walls = np.zeros((side, side), bool)
    return lambda: gw.Grid(walls=walls, moves=moves).fleet([(0, 0)], [(0, 3)])


def _four_agents(side: int) -> Callable[[], object]:
    walls, last = np.random.default_rng(0).random((side, side)) < 0.2, side - 1
    walls[[0, last]] = walls[:, [0, last]] = False
    corners = [(0, 0), (0, last), (last, 0), (last, last)]
    return lambda: gw.Grid(walls=walls).fleet(corners, corners[::-1], improve=0)


def _among(avoid: tuple[int, int] | None, side: int) -> Callable[[], object]:
    grid = _open_grid(side)
    path = partial(grid.path, (1, 0), (1, 3), among=grid.fleet([(0, 0)], [(0, 3)]))
    path()
    return partial(path, avoid=avoid)


def _padded(height: int, width: int, side: int) -> Mask:
    walls = np.ones((side, side), bool)
    walls[:height, :width] = False
    return walls


def _counter(height: int, width: int, side: int) -> Callable[[], object]:
    rule = gw.Rule(lambda count, move, here, there: (min(count + 1, COUNT), 0), 0, lambda count: count == COUNT)
    return gw.Maze(gw.Grid(walls=_padded(height, width, side)), (0, 0), (2, 0), rule=rule).solve


def _items(side: int) -> Callable[[], object]:
    """Deadlines make the search go cell by cell."""
    items = [(cell // 4, cell % 4) for cell in range(2, 14)]
    grid = gw.Grid(walls=_padded(4, 4, side))
    return gw.Maze(grid, (0, 0), (3, 3), collect=items, deadlines=np.full(grid.shape, 99)).solve


def _fleet_row(name: str, moves: MoveName) -> Row:
    return Row(name, partial(_one_agent, moves), "a field", partial(_field, moves))


ROWS: list[Row] = [
    _fleet_row("`fleet`, one agent and three steps", "orthogonal"),
    _fleet_row("`fleet`, one agent and three king's moves", "king"),
    Row("`fleet`, four agents across 20% walls", _four_agents),
    Row("`among` with `avoid`, three steps", partial(_among, (1, 1)), "without `avoid`", partial(_among, None)),
    Row("A `Rule` that counts to 10,000 in a padded 4×4 room", partial(_counter, 4, 4)),
    Row("The same in a padded 16×1 corridor", partial(_counter, 16, 1)),
    Row("12 cells to collect by deadlines in a padded 4×4 room", _items),
]
