"""Edited versions of prepared grids against the oracle."""

import math
from dataclasses import replace
from unittest import mock

import numpy as np
import oracle
from budget import examples
from hypothesis import given
from worlds import check_path, draws, grid_for, measured, pick

from gridway.search.index import prepared_engine


@examples(150)
@given(draws())
def test_every_version_is_the_oracles(draw):
    rng, shape = np.random.default_rng(pick(draw, range(9999))), (9, 14)
    moves, step_costs = pick(draw, ["orthogonal", "octile", "octile", "king"]), pick(draw, [[2], [2], [2, 3, 4]])
    walls, costs = rng.random(shape) < 0.25, rng.choice(step_costs, shape).astype(float)
    first = measured(draw, oracle.World(walls, costs, moves))
    grid, versions = grid_for(first).prepare(), []
    for _ in range(4):
        walls, costs, cell = walls.copy(), costs.copy(), tuple(rng.integers(shape).tolist())
        if rng.random() < 0.3:
            costs[cell] = rng.choice([0, 0.5, 2, 7])
            grid = grid.edit(cost=(cell, costs[cell]))
        else:
            cell = tuple(rng.choice(np.argwhere(walls == (rng.random() < 0.5))).tolist())
            grid = grid.edit(clear=cell) if walls[cell] else grid.edit(block=cell)
            walls[cell] ^= True
        versions.append((grid, replace(first, walls=walls, costs=costs)))
    with mock.patch.object(prepared_engine, "MIN_INDEXED_SPAN", 0):
        for at in rng.permutation(4):
            grid, world = versions[at]
            cells = world.open_cells()
            start = cells[rng.integers(len(cells))]
            expected = oracle.distances(world, [start])
            for goal, path in zip(cells, grid.paths(start, cells, workers=1), strict=True):
                cost = expected.get(goal, math.inf)
                check_path(world, path, [start], [goal], cost)
                assert oracle.same(grid.distance(start, goal, limit=7.25), cost if cost <= 7.25 else math.inf)
