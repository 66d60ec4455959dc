"""Paths and fields from corner to corner, the building of the grid included."""

from collections.abc import Callable
from functools import partial
from typing import Any
from unittest import mock

import numpy as np

import gridway as gw
from benchmarks.growth.row import Row
from benchmarks.terrain import noise, serpentine
from gridway.search.choice import table

Work = Callable[[], object]
PORTALS, QUERIES = 30, 20


def _across(side: int, **arguments: Any) -> Work:
    return lambda: gw.Grid(**arguments).path((0, 0), (side - 1, side - 1))


def _serpentine(side: int) -> Work:
    return _across(side, walls=serpentine(side))


def _noise(moves: str, side: int) -> Work:
    return _across(side, walls=noise(side), moves=moves)


def _noise_with_costs(are_whole: bool, side: int) -> Work:
    random = np.random.default_rng(0)
    costs = (random.integers if are_whole else random.uniform)(1, 10, (side, side))
    return _across(side, walls=noise(side), costs=costs.astype(float))


def _cheap_tenth(cost: float, is_field: bool, side: int) -> Work:
    random = np.random.default_rng(0)
    costs = np.where(random.random((side, side)) < 0.1, cost, random.uniform(1, 1000, (side, side)))
    if is_field:
        return lambda: gw.Grid(costs=costs, moves="octile").field((0, 0)).distance
    return _across(side, costs=costs, moves="octile")


def _portals(is_general: bool, side: int) -> Work:
    """Paths between random cells of a grid that has answered one already."""
    walls = gw.generate.maze("perfect", side | 1, seed=0).grid.walls
    pairs = np.random.default_rng(0).choice(np.argwhere(~walls), (PORTALS + QUERIES, 2)).tolist()
    grid = gw.Grid(walls=walls, portals=[(*ends, 1) for a, b in pairs[:PORTALS] for ends in ((a, b), (b, a))])
    with mock.patch.object(table, "KERNELS", table.KERNELS[-1:] if is_general else table.KERNELS):
        grid.path(*pairs[-1])
    return lambda: [grid.path(*pair) for pair in pairs[PORTALS:]]


ROWS = [
    Row("serpentine", _serpentine),
    *(Row(f"noise, {moves}", partial(_noise, moves)) for moves in ("orthogonal", "octile", "knight")),
    Row("noise, integer costs", partial(_noise_with_costs, True)),
    Row("noise, real costs", partial(_noise_with_costs, False)),
    *(
        Row(
            f"octile {work}, costs 1 to 1000, a tenth of them 2e-16",
            partial(_cheap_tenth, 2e-16, work == "field"),
            "0 for 2e-16",
            partial(_cheap_tenth, 0, work == "field"),
        )
        for work in ("path", "field")
    ),
    Row(
        f"{QUERIES} paths, {PORTALS} portals in a maze",
        partial(_portals, False),
        "the general search",
        partial(_portals, True),
    ),
]
