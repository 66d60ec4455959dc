"""The index for ground whose costs differ: every cell is contracted but for a core, which has a table of distances."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridway._kernels.common.searcher import Searcher
from gridway._kernels.index.cell_arcs import CellArcs
from gridway._kernels.index.cell_contraction import CellContraction
from gridway._kernels.index.cell_query import CellQuery
from gridway.base.arrays import Floats, Indices
from gridway.model.moves import corner_guards
from gridway.model.terrain import Terrain
from gridway.search.choice import Case
from gridway.search.index.corner_graph import Report, allowance

# Building takes about 500 bytes a cell.
MOST_CELLS = 2**22
# A cell's steps are the bits of a byte.
MOST_MOVES = 8
# Past this ratio of the dearest step to the cheapest, a step could be lost in the rounding of a total.
WIDEST_RANGE = 2**16
# A pair of core cells takes 10 bytes and a shortcut 16.
CORE_PAIRS_A_CELL = 5
MOST_SHORTCUTS_A_CELL = 8
# Sums of the same steps in another order differ by rounding, and are still ties.
TIE_FACTOR = 1 + 1e-14
MOST_IDLE_SWEEPS = 1000
# A square of this side is tried first, so that a large map whose index would not fit is soon given up.
TRIAL_SIDE = 128


class Steps(NamedTuple):
    legal: NDArray[np.uint8]  # By side and cell, a bit for each move that can leave it or, on side 1, enter it.
    deltas: Indices  # By move, the change of flat index.
    lengths: Floats
    costs: Floats


class CellHierarchy(NamedTuple):
    """A cell has two rows of arcs: out to later cells, and in from them. The core has only arcs out, to the core."""

    core: int
    ranks: Indices  # By cell, when it was contracted. The core comes last.
    steps: NDArray[np.uint8]  # By row, a bit for each move that is one of its arcs.
    firsts: Indices  # By row, where its shortcuts begin; and then their number.
    ends: Indices  # By shortcut, the cell at its other end.
    middles: Indices  # By shortcut, the cell at which its halves meet.

    def searchers(self, terrain: Terrain, report: Report = lambda share: None) -> Callable[[], Searcher]:
        """Raises ValueError unless the parts fit each other and the terrain."""
        cells, steps = terrain.walls.size, steps_of(terrain)
        sizes = len(self.ranks), len(self.steps), len(self.firsts), len(self.middles)
        if sizes != (cells, 2 * cells, 2 * cells + 1, len(self.ends)) or not 0 <= self.core <= _largest_core(cells):
            raise ValueError("its parts differ in size")
        if self.firsts[0] != 0 or self.firsts[-1] != len(self.ends) or (self.firsts[1:] < self.firsts[:-1]).any():
            raise ValueError("its counts do not add up")
        if any(
            part.min(initial=0) < 0 or part.max(initial=0) >= cells for part in (self.ranks, self.ends, self.middles)
        ):
            raise ValueError("it names a cell that the grid lacks")
        by_rank = np.full(cells, -1, np.int32)
        by_rank[self.ranks] = np.arange(cells)
        if by_rank.min() < 0:
            raise ValueError("two cells have one rank")
        self._check_steps(steps)
        arcs = CellArcs(self, steps, by_rank, terrain.typical_cost * min(terrain.moves.lengths))
        graph = arcs.core_graph()
        for source in range(self.core):
            if source % 64 == 0:
                report(source / self.core)
            arcs.fill_row(source, *graph)
        return partial(CellQuery, arcs, terrain.shape[1])

    def _check_steps(self, steps: Steps) -> None:
        listed = self.steps.reshape(-1, 2).T
        if (listed & ~steps.legal).any():
            raise ValueError("it has a step that is not open")
        for side, sign in enumerate((1, -1)):
            for move, delta in enumerate(steps.deltas.tolist()):
                cells = np.flatnonzero(listed[side] & 1 << move)
                if (self.ranks[cells + sign * delta] < self.ranks[cells].clip(max=len(self.ranks) - self.core)).any():
                    raise ValueError("an arc leads downward")


def suits_cells(case: Case) -> bool:
    terrain, moves = case.terrain, case.moves
    return (
        case.is_plain
        and terrain.cost_range[0] < terrain.cost_range[1]
        and moves.ndim == 2
        and len(set(moves.offsets)) == len(moves) <= MOST_MOVES
        and terrain.walls.size <= MOST_CELLS
        and terrain.cost_range[1] * max(moves.lengths) <= WIDEST_RANGE * terrain.cheapest_step
    )


def steps_of(terrain: Terrain) -> Steps:
    assert terrain.costs is not None
    (height, width), moves, is_open = terrain.shape, terrain.moves, ~terrain.blocked
    legal, deltas = np.zeros((2, height, width), np.uint8), np.zeros(len(moves), np.int32)
    for move, (down, right) in enumerate(moves.offsets):
        if abs(down) < height and abs(right) < width:
            top, bottom, left, end = max(-down, 0), height - max(down, 0), max(-right, 0), width - max(right, 0)
            offsets = (0, 0), (down, right), *corner_guards(moves, (down, right))
            boxes = [np.s_[top + rows : bottom + rows, left + cols : end + cols] for rows, cols in offsets]
            bits = np.all([is_open[box] for box in boxes], axis=0).astype(np.uint8) << move
            legal[0][boxes[0]] |= bits
            legal[1][boxes[1]] |= bits
            deltas[move] = down * width + right
    return Steps(legal.reshape(2, -1), deltas, np.array(moves.lengths), terrain.costs.ravel())


def _largest_core(cells: int) -> int:
    return min(cells, 3 * math.isqrt(cells) + 3)


def _middle_of(terrain: Terrain) -> Terrain:
    assert terrain.costs is not None
    box = tuple(slice(max(side - TRIAL_SIDE, 0) // 2, (side + TRIAL_SIDE) // 2) for side in terrain.shape)
    return replace(terrain, walls=terrain.walls[box].copy(), costs=terrain.costs[box].copy())


def build_cell_hierarchy(terrain: Terrain, report: Report) -> CellHierarchy | None:
    """The index, or None if it would be too large."""
    cells = terrain.walls.size
    if cells > 2 * TRIAL_SIDE**2 and build_cell_hierarchy(_middle_of(terrain), lambda share: report(0.0)) is None:
        return None
    core = min(math.isqrt(CORE_PAIRS_A_CELL * cells), _largest_core(cells))
    graph, idle_sweeps = CellContraction(steps_of(terrain), 1 if terrain.is_whole else TIE_FACTOR), 0
    while (left := graph.left) > core:
        # Each halving of the cells takes about as long as the last.
        report(math.log(cells / left) / math.log(cells / max(core, 1)))
        graph.sweep(core)
        idle_sweeps += graph.left == left
        if graph.shortcuts > allowance(terrain, MOST_SHORTCUTS_A_CELL) or idle_sweeps > MOST_IDLE_SWEEPS:
            return None
    return CellHierarchy(core, np.asarray(graph.ranks), *graph.lists())
