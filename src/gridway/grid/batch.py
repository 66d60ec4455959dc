"""The distance fields of many grids of one shape, in one call."""

import math
from collections.abc import Mapping, Set
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridway.base.arguments import number_array
from gridway.base.arrays import Floats, Indices, Ints
from gridway.base.errors import ArgumentError, CellError, GridwayError
from gridway.base.limits import check_size
from gridway.base.wording import shape_text
from gridway.model.cells import cell_array, cell_indices
from gridway.model.moves import MoveName, Moves
from gridway.model.terrain import Terrain
from gridway.model.terrain_input import read_moves, read_terrain
from gridway.search.batches import run_chunks, worker_count
from gridway.search.stacked_fields import StackSolver

# Grids are checked and solved about this many cells at a time: enough to hide the set-up, and few enough
# to stay in the cache. It does not depend on the number of threads, so neither does any answer.
CHUNK_CELLS = 2**17


def batch_fields(
    sources: ArrayLike,
    walls: ArrayLike | None = None,
    costs: ArrayLike | None = None,
    moves: MoveName | Moves = "orthogonal",
    workers: int | None = None,
) -> Floats:
    """Compute the distance field of each grid in a batch of grids with the same shape.

    Each field equals `Grid(...).field(...).distance`, except that totals that are not whole numbers may differ in
    their last digits. Besides the result, each thread needs a few megabytes, or the memory of one field if that is
    more. An error names the first invalid grid, counted from 0. Ctrl-C stops the batch.

    Args:
        sources: One cell per grid, of shape `(B, ndim)`, or a mask of the batch's shape.
        walls: An array of shape `(B, H, W)` or `(B, D, H, W)`. Any nonzero value is a wall.
        costs: An array of the same shape, with the cost of entering each cell.
        moves: As for `Grid`. All the grids have the same moves.
        workers: The number of threads. The default is one per core.

    Returns:
        A new float array of the batch's shape, with inf for walls and for cells that no source of their grid reaches.

    Example:
        >>> import gridway as gw
        >>> gw.batch_fields([(0, 0), (0, 2)], walls=[[[0, 0, 0]], [[0, 1, 0]]])
        array([[[ 0.,  1.,  2.]],
        <BLANKLINE>
               [[inf, inf,  0.]]])
    """
    batch = _Batch(sources, walls, costs, moves)
    count, size = batch.shape[0], max(CHUNK_CELLS // math.prod(batch.shape[1:]), 1)
    solvers = [StackSolver() for _ in range(worker_count(workers, -(-count // size)))]
    fields = np.empty(batch.shape)
    errors: list[tuple[int, GridwayError]] = []

    def solve(solver: StackSolver, chunk: slice) -> None:
        # Earlier chunks still run, so that the first bad grid is reported whatever the threads' timing.
        if not any(grid < chunk.start for grid, _ in errors):
            try:
                solver.solve(*batch.read(chunk), fields[chunk])
            except GridwayError:
                for grid in range(count)[chunk]:
                    try:
                        solver.solve(*batch.read_one(grid), fields[grid : grid + 1])
                    except GridwayError as error:
                        errors.append((grid, error))
                        break

    run_chunks(solvers, solve, count, size)
    if errors:
        grid, error = min(errors, key=lambda item: item[0])
        error.phrase, error.args = (f"grid {grid}: ", *error.phrase), (f"grid {grid}: {error}",)
        raise error
    return fields


class _Batch:
    """Arguments whose shapes have been checked. Their values are checked as they are read."""

    def __init__(
        self, sources: ArrayLike, walls: ArrayLike | None, costs: ArrayLike | None, moves: MoveName | Moves
    ) -> None:
        self.walls, self.costs = _batch_array(walls, "walls"), _batch_array(costs, "costs")
        if (reference := self.walls if self.costs is None else self.costs) is None:
            raise ArgumentError("a batch needs walls, costs or both")
        self.shape: tuple[int, ...] = reference.shape
        if self.walls is not None and self.walls.shape != self.shape:
            raise ArgumentError(f"walls is {shape_text(self.walls.shape)} but costs is {shape_text(self.shape)}")
        self.moves = read_moves(moves, reference.ndim - 1)
        self.sources = _source_array(sources, self.shape)

    def read(self, chunk: slice) -> tuple[Terrain, Indices, Ints]:
        """Return the arguments of `StackSolver.solve`. Only errors from `read_one` give the right cell."""
        stack, given, shape = self._stack(chunk), self.sources[chunk], self.shape[1:]
        size = math.prod(shape)
        if given.dtype.kind == "b":
            cells = np.flatnonzero(given)
        else:
            cells = cell_indices(given, shape, "source") + size * np.arange(len(given))
        if stack.blocked.take(cells).any():
            raise CellError("a source is on a wall")
        return stack, (cells % size).astype(np.int32), np.searchsorted(cells, size * np.arange(len(given) + 1))

    def read_one(self, grid: int) -> tuple[Terrain, Indices, Ints]:
        terrain = self._stack(slice(grid, grid + 1))
        cells = cell_indices(self.sources[grid], terrain.shape, "source", terrain.blocked.take)
        return terrain, cells, np.array([0, len(cells)])

    def _stack(self, chunk: slice) -> Terrain:
        """Join some grids along their first axis into one terrain."""
        walls, costs = (
            None if array is None else array[chunk].reshape(-1, *self.shape[2:]) for array in (self.walls, self.costs)
        )
        return read_terrain(walls, costs, self.moves, None, False, None, borrows_costs=True)


def _batch_array(values: ArrayLike | None, name: str) -> NDArray[Any] | None:
    if values is None:
        return None
    array = number_array(values, name)
    if array.ndim not in (3, 4):
        raise ArgumentError(
            f"{name} must have the shape (B, H, W) or (B, D, H, W), not {array.shape}; for one grid use Grid.field"
        )
    if 0 in array.shape[1:]:
        raise ArgumentError(f"{name} is {shape_text(array.shape)}, but a grid needs at least one cell")
    check_size(array.shape[1:])
    return array


def _source_array(sources: ArrayLike, shape: tuple[int, ...]) -> NDArray[Any]:
    count, ndim = shape[0], len(shape) - 1
    if isinstance(sources, Set | Mapping):
        raise CellError("sources must be a list or an array here, since each goes with the grid at its position")
    array = cell_array(sources, ndim, "sources")
    is_right = array.shape == (shape if array.dtype.kind == "b" else (count, ndim))
    if not (is_right or count == len(array) == 0):
        hint = "; a mask must have the dtype bool" if array.shape == shape else ""
        raise CellError(
            f"sources must be a cell for each grid, of shape {(count, ndim)}, or a mask of shape {shape}, "
            f"not an array of {array.dtype} of shape {array.shape}{hint}"
        )
    return array
