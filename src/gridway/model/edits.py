"""Changed copies of a terrain. Arrays that an edit leaves alone are shared."""

import math
from dataclasses import replace

import numpy as np

from gridway.base.arguments import number_array, price_array
from gridway.base.arrays import Indices
from gridway.base.errors import ArgumentError
from gridway.model.cells import cell_at, cell_indices
from gridway.model.terrain import Terrain


def edited(terrain: Terrain, block: object, clear: object, cost: object) -> Terrain:
    """Check and apply the arguments of Grid.edit."""
    to_block = cell_indices([] if block is None else block, terrain.shape, "a cell to block")
    to_clear = cell_indices([] if clear is None else clear, terrain.shape, "a cell to clear")
    if len(to_block) and len(to_clear) and len(both := np.intersect1d(to_block, to_clear)):
        raise ArgumentError(f"the cell {cell_at(both[0], terrain.shape)} is both blocked and cleared")
    if len(to_clear):
        terrain = _cleared(terrain, to_clear)
    if cost is not None:
        terrain = _priced(terrain, cost)
    return walled(terrain, to_block)


def walled(terrain: Terrain, cells: Indices) -> Terrain:
    if len(cells) == 0:
        return terrain
    walls = terrain.walls.copy()
    walls.ravel()[cells] = True
    return replace(terrain, walls=walls)


def _cleared(terrain: Terrain, cells: Indices) -> Terrain:
    walls, costs = terrain.walls.copy(), terrain.costs
    walls.ravel()[cells] = False
    if costs is not None and len(endless := cells[costs.ravel()[cells] == math.inf]):
        costs = costs.copy()
        costs.ravel()[endless] = 1
    return replace(terrain, walls=walls, costs=costs)


def _priced(terrain: Terrain, cost: object) -> Terrain:
    if not isinstance(cost, tuple | list) or len(cost) != 2:
        raise ArgumentError("cost must be a pair of (cells, values), like ([(2, 3)], 5)")
    cells = cell_indices(cost[0], terrain.shape, "a cell to price")
    values = number_array(cost[1], "cost")
    if values.shape not in ((), (1,), cells.shape):
        raise ArgumentError(f"cost needs one value, or one for each of its {len(cells)} cells, not {values.shape}")
    prices = price_array(np.atleast_1d(values), "cost")
    costs = np.ones(terrain.shape) if terrain.costs is None else terrain.costs.copy()
    costs.ravel()[cells] = prices
    given_integers = terrain.given_integers and (values.dtype.kind != "f" or bool(np.isinf(prices).all()))
    return replace(terrain, costs=costs, given_integers=given_integers)
