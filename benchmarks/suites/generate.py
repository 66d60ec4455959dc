"""Making a maze.

`gridway.generate.maze("perfect", 2001)` against mazelib 0.9.16, whose generators are timed once each. `BinaryTree`
and `Sidewinder` are its simplest methods, whose mazes are biased. `BacktrackingGenerator` is depth-first, like
gridway, but takes minutes at that size, so it gets a smaller maze. Every result is checked to be a tree that
includes all the rooms.
"""

from functools import partial
from typing import Any

import numpy as np
from mazelib.generate.BacktrackingGenerator import BacktrackingGenerator
from mazelib.generate.BinaryTree import BinaryTree
from mazelib.generate.Sidewinder import Sidewinder
from scipy import ndimage

import gridway as gw
from benchmarks.race import Race, Result, best_time, timed
from benchmarks.tables import race_tables
from benchmarks.tasks import Options


def run(options: Options) -> str:
    side = 1001 if options.quick else 2001
    # mazelib's depth-first search copies its stack at every step back, and would take many minutes at the full size.
    small = side // 4 | 1
    races = [
        Race(f"{side}×{side}", _ours(side), [_peer(kind, side) for kind in (BinaryTree, Sidewinder)]),
        Race(f"{small}×{small}, both depth-first", _ours(small), [_peer(BacktrackingGenerator, small)]),
    ]
    return race_tables(races)


def _ours(side: int) -> Result:
    make = partial(gw.generate.maze, "perfect", side)
    return Result("gridway", best_time(make), wrong=int(not _is_perfect(make().grid.walls)))


def _peer(kind: Any, side: int) -> Result:
    seconds, walls = timed(kind(side // 2, side // 2).generate)
    return Result(f"mazelib `{kind.__name__}`", seconds, wrong=int(not _is_perfect(walls)))


def _is_perfect(walls: Any) -> bool:
    """Whether the floor is a tree that includes every room."""
    floor = np.asarray(walls) == 0
    links = np.count_nonzero(floor[1:] & floor[:-1]) + np.count_nonzero(floor[:, 1:] & floor[:, :-1])
    return bool(floor[1::2, 1::2].all() and ndimage.label(floor)[1] == 1 and links == floor.sum() - 1)
