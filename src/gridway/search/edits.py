"""Checks and applies the arguments of Grid.edit, in time proportional to the cells changed."""

from collections.abc import Sequence

import numpy as np

from gridway.base.arguments import cost_array, number_array
from gridway.base.arrays import Floats
from gridway.base.errors import ArgumentError
from gridway.base.limits import MAX_COST
from gridway.model.cells import cell_at, cell_indices
from gridway.model.thin_walls import read_sides
from gridway.search.engine import Engine


def edited(engine: Engine, block: object, clear: object, cost: object) -> Engine:
    to_block, to_clear = _indices(engine, block, "a cell to block"), _indices(engine, clear, "a cell to clear")
    if to_block and to_clear and (both := set(to_block).intersection(to_clear)):
        raise ArgumentError(f"the cell {cell_at(min(both), engine.base.shape)} is both blocked and cleared")
    if to_clear and (heights := engine.base.elevation) is not None and np.isnan(heights.flat[to_clear]).any():
        cell = cell_at(to_clear[np.isnan(heights.flat[to_clear]).argmax()], engine.base.shape)
        raise ArgumentError(f"the cell {cell} cannot be cleared, since its elevation is NaN")
    if cost is None:
        return engine.with_cells(
            engine.cells.edited(to_block, to_clear, (), ()), engine.has_costs, engine.given_integers
        )
    if not isinstance(cost, tuple | list) or len(cost) != 2:
        raise ArgumentError("cost must be a pair of (cells, values), like ([(2, 3)], 5)")
    to_reweight = _indices(engine, cost[0], "a cell whose cost is set")
    new_costs, are_integers = _read_costs(cost[1], len(to_reweight))
    cells = engine.cells.edited(to_block, to_clear, to_reweight, new_costs)
    return engine.with_cells(cells, True, engine.given_integers and are_integers)


def with_thin_walls(engine: Engine, block: object, clear: object) -> Engine:
    base, cells = engine.base, engine.cells
    to_block, to_clear = (
        [part.tolist() for part in read_sides([] if pairs is None else pairs, base.shape, base.moves, base.wrap, name)]
        for pairs, name in ((block, "block_between"), (clear, "clear_between"))
    )
    if both := set(zip(*to_block, strict=True)).intersection(zip(*to_clear, strict=True)):
        raise ArgumentError(f"a side of the cell {cell_at(min(both)[0], base.shape)} is both blocked and cleared")
    cells = cells.with_sides(to_clear[0], to_clear[1], False).with_sides(to_block[0], to_block[1], True)
    return engine.with_cells(cells, engine.has_costs, engine.given_integers)


def walled(engine: Engine, cells: Sequence[int]) -> Engine:
    if not cells:
        return engine
    return engine.with_cells(engine.cells.edited(cells, (), (), ()), engine.has_costs, engine.given_integers)


def _indices(engine: Engine, cells: object, role: str) -> list[int]:
    if cells is None:
        return []
    indices = engine.cells.indices(cells)
    return cell_indices(cells, engine.base.shape, role).tolist() if indices is None else indices


def _read_costs(given: object, cells: int) -> tuple[Sequence[float] | Floats, bool]:
    """Return the new costs, and whether rounding a total of them is an error."""
    if (type(given) is int and 0 <= given < 2**63) or (type(given) is float and 0 <= given <= MAX_COST):
        return (abs(given),), type(given) is int
    values = number_array(given, "cost")  # type: ignore[arg-type]
    if values.shape not in ((), (1,), (cells,)):
        raise ArgumentError(f"cost needs one value, or one for each of its {cells} cells, not {values.shape}")
    new_costs = cost_array(np.atleast_1d(values), "cost")
    return new_costs, values.dtype.kind != "f" or bool(np.isinf(new_costs).all())
