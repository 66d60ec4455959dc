"""What is known along the borders of a raster's chunks, and which chunks must be solved again.

A chunk's *rim* is its cells within one move of its edge, and its *halo* is the cells that near outside it. Both make
its *band*. Every total kept here is the cost of a real route from the source that is kept with it.

A chunk is solved in a window that includes its halo, where the cells of chunks not yet read are walls. Its first solve
spreads every total in its band, so each step is tried by the last to be read of the chunks that it touches. After
that, a chunk spreads only the totals of its rim that another window lowered. When none is left, all are final.
"""

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from gridway.base.arrays import Ints
from gridway.raster.windows import Band, Gains, band_cells

Chunk: TypeAlias = tuple[int, int]


class Axis:
    """How one axis is cut into chunks. A *line* is a row or a column that lies in some rim."""

    def __init__(self, sizes: Sequence[int], depth: int, wraps: bool) -> None:
        self.edges = np.cumsum([0, *sizes])
        self.size, self.depth, self.wraps = int(self.edges[-1]), depth, wraps
        self.owners = np.repeat(np.arange(len(sizes)), sizes)
        at = np.arange(self.size)
        is_line = (at - self.edges[self.owners] < depth) | (self.edges[self.owners + 1] - at <= depth)
        self.line_count = int(is_line.sum())
        self.lines = np.where(is_line, np.cumsum(is_line) - 1, -1)
        self.neighbours = [self._neighbours(index) for index in range(len(sizes))]

    def span(self, index: int) -> range:
        return range(self.edges[index], self.edges[index + 1])

    def window(self, index: int) -> Ints:
        """The positions of a chunk and its halo, with -1 for those outside the raster."""
        at = np.arange(self.edges[index] - self.depth, self.edges[index + 1] + self.depth)
        return at % self.size if self.wraps else np.where((at >= 0) & (at < self.size), at, -1)

    def wraps_onto(self, index: int) -> bool:
        """Whether a chunk's halo holds some of its own cells."""
        return self.wraps and self.size - len(self.span(index)) < self.depth

    def _neighbours(self, index: int) -> list[int]:
        at = self.window(index)
        return [int(owner) for owner in np.unique(self.owners[at[at >= 0]])]


class Borders:
    """Each rim cell has a *slot* in flat arrays. The last slot is a wall, for the cells outside the raster."""

    def __init__(
        self,
        chunks: Sequence[Sequence[int]],
        depth: int,
        wrap: Sequence[bool],
        cost_type: type,
        height_type: type | None,
    ) -> None:
        self.depth = depth
        self.rows, self.cols = (Axis(sizes, depth, wraps) for sizes, wraps in zip(chunks, wrap, strict=True))
        count = self.rows.line_count * self.cols.size + self.cols.line_count * self.rows.size + 1
        self.costs: Any = np.full(count, math.inf, cost_type)
        self.heights: Any = None if height_type is None else np.zeros(count, height_type)
        self.totals = np.full(count, math.inf)
        self.nearest = np.full(count, -1, np.int32)
        self.is_waiting = np.zeros(count, bool)  # Whether the cell's own chunk has yet to spread its total.

    def neighbours(self, chunk: Chunk) -> list[Chunk]:
        """The chunks with cells in a chunk's window, itself included."""
        return [(row, col) for row in self.rows.neighbours[chunk[0]] for col in self.cols.neighbours[chunk[1]]]

    def band(self, chunk: Chunk, spreads_all: bool) -> Band:
        """A copy of a chunk's band, for a solve. Its rim then waits no longer."""
        slots, is_rim, _, _ = self._locate(chunk)
        totals = self.totals[slots]
        is_seed = totals < math.inf if spreads_all else self.is_waiting[slots] & is_rim
        self.is_waiting[slots[is_rim]] = False
        seeds = np.flatnonzero(is_seed).astype(np.int32)
        heights = None if self.heights is None else self.heights[slots[~is_rim]]
        return Band(self.costs[slots[~is_rim]], heights, totals, seeds, self.nearest[slots[seeds]])

    def rim(self, chunk: Chunk) -> tuple[Any, Any]:
        """The totals and nearest sources of a chunk's rim."""
        slots, is_rim, _, _ = self._locate(chunk)
        return self.totals[slots[is_rim]], self.nearest[slots[is_rim]]

    def record(self, chunk: Chunk, gains: Gains, is_read: Any) -> dict[Chunk, float]:
        """Keep what a solve found. Return the chunks that have work as a result, each with its least new total."""
        slots, is_rim, rows, cols = self._locate(chunk)
        if gains.rim_costs is not None:
            self.costs[slots[is_rim]] = gains.rim_costs
            if self.heights is not None:
                self.heights[slots[is_rim]] = gains.rim_heights
        # A wrapped window may hold a cell twice. The lowest total counts, and of equal ones the rim's.
        order = np.lexsort((~is_rim[gains.places], gains.totals))
        order = order[np.unique(slots[gains.places[order]], return_index=True)[1]]
        order = order[gains.totals[order] < self.totals[slots[gains.places[order]]]]
        places, totals = gains.places[order], gains.totals[order]
        self.totals[slots[places]], self.nearest[slots[places]] = totals, gains.nearest[order]
        self.is_waiting[slots[places]] = is_halo = ~is_rim[places]
        rows, cols, work = rows[places], cols[places], {}
        for other in self.neighbours(chunk):
            if is_read[other]:
                is_theirs = is_halo & (self.rows.owners[rows] == other[0]) & (self.cols.owners[cols] == other[1])
            else:
                is_theirs = np.isin(rows, self.rows.window(other[0])) & np.isin(cols, self.cols.window(other[1]))
            if is_theirs.any():
                work[other] = float(totals[is_theirs].min())
        return work

    def _locate(self, chunk: Chunk) -> tuple[Ints, Any, Ints, Ints]:
        """For each cell of a chunk's band: its slot, whether it is in the rim, and its row and column."""
        rows, cols = self.rows.window(chunk[0]), self.cols.window(chunk[1])
        cells, is_rim = band_cells((len(rows), len(cols)), self.depth)
        rows, cols = rows[cells[:, 0]], cols[cells[:, 1]]
        in_rows = self.rows.lines[rows] * self.cols.size + cols
        in_cols = self.rows.line_count * self.cols.size + self.cols.lines[cols] * self.rows.size + rows
        slots = np.where(self.rows.lines[rows] >= 0, in_rows, in_cols)
        return np.where((rows < 0) | (cols < 0), -1, slots), is_rim, rows, cols
