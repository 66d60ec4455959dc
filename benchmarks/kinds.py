"""Kinds of grid: other moves and rules on the same maps, each with the peers whose rules match."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from benchmarks.entrants import (
    Peers,
    Pyastar2d,
    SciPy,
    SciPyWithLimit,
    TcodAStar,
    TcodPathfinder,
    W9AStar,
    W9BiAStar,
    W9BiBFS,
)
from benchmarks.tasks import Options, Task, map_task

ONE_WAY_CELLS = 16
THIN_WALL_SHARE = 0.02

_UNIT: Peers = (W9AStar, W9BiAStar, W9BiBFS, SciPy)
_OCTILE: Peers = (W9AStar, W9BiAStar, SciPyWithLimit)


class Kind(NamedTuple):
    moves: str
    peers: Peers
    change: Callable[[Task], Task] = lambda task: task

    def task(self, options: Options, name: str, count: int) -> Task:
        """The kind on one of the seven maps. The published lengths do not apply."""
        return self.change(replace(map_task(options, name, self.moves, options.count(count)), published=[]))


def with_one_way_cells(task: Task) -> Task:
    """Give a few open cells a heading each, against which they cannot be left."""
    random = np.random.default_rng(0)
    rows, cols = random.choice(np.argwhere(~task.walls), ONE_WAY_CELLS, replace=False).T
    headings = random.choice([(-1, 0), (0, 1), (1, 0), (0, -1)], ONE_WAY_CELLS)
    forbidden = np.zeros((*task.walls.shape, len(task.offsets)), bool)
    forbidden[rows, cols] = headings @ np.transpose(task.offsets) < 0
    return replace(task, forbidden=forbidden)


def with_thin_walls(task: Task) -> Task:
    """Wall a share of all sides, but none across a one-cell corridor, which would leave a maze with no routes."""
    random, pairs = np.random.default_rng(0), []
    for axis, step in enumerate([(1, 0), (0, 1)]):
        floor = ~np.moveaxis(task.walls, axis, 0)
        links = np.pad(floor[:-1] & floor[1:], [(0, 0), (1, 1)])
        is_corridor = links[:, 1:-1] & ~links[:, :-2] & ~links[:, 2:]
        cells = np.argwhere(np.moveaxis(~is_corridor & (random.random(is_corridor.shape) < THIN_WALL_SHARE), 0, axis))
        pairs.append(np.stack([cells, cells + step], axis=1))
    return replace(task, thin_walls=np.concatenate(pairs))


KINDS = {
    "Hex paths": Kind("hex", _UNIT),
    "King paths": Kind("king", (*_UNIT, Pyastar2d, TcodPathfinder)),
    "Octile paths that cut corners": Kind("octile", (*_OCTILE, TcodAStar), partial(replace, corners="always")),
    "Octile paths past one wall": Kind("octile", _OCTILE, partial(replace, corners="one")),
    # A diagonal is then 5 long, and tcod's whole numbers are exact.
    "Octile paths on cells of 3×4": Kind("octile", (SciPyWithLimit, TcodPathfinder), partial(replace, spacing=(3, 4))),
    "4-way paths with wrapped edges": Kind("orthogonal", _UNIT, partial(replace, wrap=True)),
    "Octile paths with wrapped edges": Kind("octile", _OCTILE, partial(replace, wrap=True)),
    "4-way paths with one-way cells": Kind("orthogonal", _UNIT, with_one_way_cells),
    "Octile paths with one-way cells": Kind("octile", _OCTILE, with_one_way_cells),
    "4-way paths with thin walls": Kind("orthogonal", _UNIT, with_thin_walls),
    "Octile paths with thin walls": Kind("octile", _OCTILE, with_thin_walls),
}
