"""The cell of each agent at each tick. Unlike a plan, a history has no goals and no cost."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from gridway.base.arguments import number_array
from gridway.base.arrays import Ints
from gridway.base.errors import ArgumentError
from gridway.base.wording import counted
from gridway.grid.grid import Grid
from gridway.model.cells import cell_indices, cells_at

DRAWABLE = "a Path, a Polyline, a Plan, a history, a Solution or None"


@dataclass(frozen=True, eq=False)
class History:
    cells: Ints  # Indexed by agent, then tick.

    @property
    def makespan(self) -> int:
        return int(self.cells.shape[1]) - 1

    def __repr__(self) -> str:
        return f"History({counted(len(self.cells), 'agent')}, {counted(self.makespan, 'tick')})"


def read_history(history: ArrayLike, grid: Grid) -> History:
    """Read an `(agents, ticks, ndim)` array, or a list with an `(agents, ndim)` array for each tick."""
    ndim = len(grid.shape)
    forms = f"a history is an (agents, ticks, {ndim}) array, or a list with an (agents, {ndim}) array for each tick"
    array = number_array(history, "the history")
    if array.ndim == 3 and isinstance(history, list):
        array = array.swapaxes(0, 1)
    if array.ndim != 3 or array.shape[2] != ndim or not array.shape[1]:
        raise ArgumentError(f"path must be {DRAWABLE}; {forms}")
    indices = cell_indices(array.reshape(-1, ndim), grid.shape, "the history", masks=False)
    cells = cells_at(indices, grid.shape).reshape(array.shape)
    # These two checks catch a history whose agents and ticks are swapped.
    steps = np.abs(np.diff(cells, axis=1))
    steps = np.where(grid.wrap, np.minimum(steps, grid.shape - steps), steps)
    if (jumps := (steps > np.abs(grid.moves.offsets).max(axis=0)).any(axis=2)).any():
        agent, tick = np.argwhere(jumps)[0]
        raise ArgumentError(f"agent {agent} goes further than one move at tick {tick + 1}; {forms}")
    if (shared := np.diff(np.sort(indices.reshape(array.shape[:2]), axis=0), axis=0) == 0).any():
        raise ArgumentError(f"two agents share a cell at tick {shared.any(axis=0).argmax()}; {forms}")
    return History(cells)
