"""Stores the costs along the borders of a raster's chunks, and finds which chunks must be solved again.

A chunk's *rim* is its cells within one move of its edge, and its *halo* is the outside cells within one move of it.
Together they form its *band*. A *total* is the cost of a real route, and is stored with the source of that route.

A chunk is solved in a window with a *margin* of its neighbours' terrain, in which chunks not yet read are walls. Its
first solve starts from every total in its band, so each step across a border is tried by whichever of its chunks is
read last. Later solves start only from the totals in its rim that another window lowered. When there are none left, all
totals are final. The margin is wider than the halo only to save solves, since best routes often weave along a border.
"""

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from gridway.base.arrays import Floats, Ints, Mask
from gridway.raster.rules import RasterOptions, float_type
from gridway.raster.windows import BandTotals, BorderUpdate, ChunkLocation, TerrainArrays, band_cells, frame, padded

Chunk: TypeAlias = tuple[int, int]

# The margin is the chunk's side divided by the first number, up to a width past which few solves are saved.
SIDE_PER_MARGIN, MAX_MARGIN = 200, 16


class Axis:
    """How one axis is cut into chunks."""

    def __init__(self, sizes: Sequence[int], reach: int, wraps: bool) -> None:
        self.sizes, self.edges = sizes, np.cumsum([0, *sizes]).tolist()
        self.size, self.reach, self.wraps = self.edges[-1], reach, wraps
        self.owners = np.repeat(np.arange(len(sizes)), sizes)
        near = [self.positions(index, np.arange(-reach, size + reach)) for index, size in enumerate(sizes)]
        self.neighbours: list[list[int]] = [np.unique(self.owners[at[at >= 0]]).tolist() for at in near]

    def positions(self, index: int, offsets: Ints) -> Ints:
        """The positions at some offsets from the start of a chunk, with -1 for those outside the raster."""
        at: Ints = offsets + self.edges[index]
        return at % self.size if self.wraps else np.where((at >= 0) & (at < self.size), at, -1)

    def is_near(self, index: int, at: Ints) -> Mask:
        """Which positions are in a chunk or its halo."""
        offsets = at - (self.edges[index] - self.reach)
        offsets = offsets % self.size if self.wraps else offsets
        return np.asarray((offsets >= 0) & (offsets < self.sizes[index] + 2 * self.reach))

    def wraps_onto(self, index: int) -> bool:
        """Return whether a chunk's halo holds some of its own cells."""
        return self.wraps and self.size - self.sizes[index] < self.reach

    def lines(self, depth: int) -> Ints:
        """Number the positions within a depth of a chunk's edge. The others get -1."""
        at, edges = np.arange(self.size), np.array(self.edges)
        is_line = (at - edges[self.owners] < depth) | (edges[self.owners + 1] - at <= depth)
        return np.where(is_line, np.cumsum(is_line) - 1, -1)


class Slots:
    """Numbers the cells within a depth of any chunk's edge. The last slot is for all cells outside the raster."""

    def __init__(self, rows: Axis, cols: Axis, depth: int) -> None:
        self.row_lines, self.col_lines = rows.lines(depth), cols.lines(depth)
        self.in_rows = int(self.row_lines.max() + 1) * cols.size
        self.count = self.in_rows + int(self.col_lines.max() + 1) * rows.size + 1

    def at(self, rows: Ints, cols: Ints) -> Ints:
        height, width, lines = len(self.row_lines), len(self.col_lines), self.row_lines[rows]
        slots = np.where(lines >= 0, lines * width + cols, self.in_rows + self.col_lines[cols] * height + rows)
        return np.where((rows < 0) | (cols < 0), -1, slots).ravel()


class Borders:
    """The friction, elevation and totals along all chunk borders. Both inputs are Dask arrays with the same chunks."""

    def __init__(self, rules: RasterOptions, friction: Any, elevation: Any = None) -> None:
        self.rules, self.reach = rules, rules.reach
        self.margin = max(self.reach, min(min(friction.chunksize) // SIDE_PER_MARGIN, MAX_MARGIN))
        self.rows, self.cols = (Axis(friction.chunks[axis], self.reach, rules.wrap[axis]) for axis in range(2))
        self.slots, self.terrain_slots = (Slots(self.rows, self.cols, depth) for depth in (self.reach, self.margin))
        self.terrain = TerrainArrays(
            np.full(self.terrain_slots.count, math.inf, float_type(friction.dtype)),
            None if elevation is None else np.zeros(self.terrain_slots.count, float_type(elevation.dtype)),
        )
        self.totals = np.full(self.slots.count, math.inf)
        self.nearest = np.full(self.slots.count, -1, np.int32)
        # True if the cell's own chunk has not yet searched from its total.
        self.is_waiting = np.zeros(self.slots.count, bool)
        self.is_read = np.zeros(friction.numblocks, bool)
        self.solves = np.zeros(friction.numblocks, np.int64)

    def shape(self, chunk: Chunk) -> tuple[int, int]:
        return self.rows.sizes[chunk[0]], self.cols.sizes[chunk[1]]

    def location(self, chunk: Chunk) -> ChunkLocation:
        top, left, shape = self.rows.edges[chunk[0]], self.cols.edges[chunk[1]], self.shape(chunk)
        rules = self.rules.for_rows(np.arange(top - self.margin - 1, top + shape[0] + self.margin))
        return ChunkLocation((top, left), shape, self.margin, rules)

    def neighbours(self, chunk: Chunk) -> list[Chunk]:
        """The chunks with cells in a chunk's band, itself included."""
        return [(row, col) for row in self.rows.neighbours[chunk[0]] for col in self.cols.neighbours[chunk[1]]]

    def around(self, chunk: Chunk) -> TerrainArrays:
        """Return the terrain in a chunk's margin."""
        slots = self._frame_slots(chunk, self.margin)
        return self.terrain.map(lambda values: values[slots])

    def take_work(self, chunk: Chunk) -> tuple[BandTotals, Floats]:
        """Return the totals that a chunk must search from, and all the totals of its band.

        The former are marked as no longer waiting.
        """
        slots, rim, _, _ = self._band(chunk)
        is_seed = self.is_waiting[slots[:rim]] if self.is_read[chunk] else self.totals[slots] < math.inf
        self.is_waiting[slots[:rim]] = False
        return self._totals(slots, is_seed), self.totals[slots]

    def reached_rim(self, chunk: Chunk) -> BandTotals:
        slots, rim, _, _ = self._band(chunk)
        return self._totals(slots, self.totals[slots[:rim]] < math.inf)

    def record(self, chunk: Chunk, update: BorderUpdate) -> dict[Chunk, float]:
        """Store a solve's results. Return the chunks that now have work, each with its minimum new total."""
        if update.edge is not None:
            slots = self._frame_slots(chunk, 0)
            for kept, values in zip(self.terrain, update.edge, strict=True):
                if kept is not None:
                    kept[slots] = values
        self.solves[chunk] += 1
        # A chunk that wraps onto itself learns the terrain of its halo from its first solve, so it starts again.
        wraps = self.rows.wraps_onto(chunk[0]) or self.cols.wraps_onto(chunk[1])
        self.is_read[chunk] = self.solves[chunk] > wraps
        work = self._lower(chunk, update.lowered)
        return work if self.is_read[chunk] else work | {chunk: -math.inf}

    def _lower(self, chunk: Chunk, found: BandTotals) -> dict[Chunk, float]:
        slots, rim, rows, cols = self._band(chunk)
        # Another solve may have done better meanwhile.
        kept = np.flatnonzero(found.totals < self.totals[slots[found.places]])
        if True in self.rules.wrap:
            # The band may hold a cell twice. The lowest total counts, and of equal ones the rim's, which is first.
            kept = kept[np.argsort(found.totals[kept], kind="stable")]
            kept = kept[np.unique(slots[found.places[kept]], return_index=True)[1]]
        places, totals = found.places[kept], found.totals[kept]
        slots, rows, cols = slots[places], rows[places], cols[places]
        self.totals[slots], self.nearest[slots] = totals, found.nearest[kept]
        self.is_waiting[slots] = is_halo = places >= rim
        owner_rows, owner_cols, work = self.rows.owners[rows], self.cols.owners[cols], {}
        for other in self.neighbours(chunk):
            if self.is_read[other]:
                is_theirs = is_halo & (owner_rows == other[0]) & (owner_cols == other[1])
            else:
                is_theirs = self.rows.is_near(other[0], rows) & self.cols.is_near(other[1], cols)
            if is_theirs.any():
                work[other] = float(totals[is_theirs].min())
        return work

    def _totals(self, slots: Ints, is_chosen: Mask) -> BandTotals:
        places = np.flatnonzero(is_chosen).astype(np.int32)
        return BandTotals(places, self.totals[slots[places]], self.nearest[slots[places]])

    def _band(self, chunk: Chunk) -> tuple[Ints, int, Ints, Ints]:
        """The slots of a chunk's band, how many of them are its rim, and their rows and columns."""
        cells, rim = band_cells(self.shape(chunk), self.reach)
        rows, cols = self.rows.positions(chunk[0], cells[:, 0]), self.cols.positions(chunk[1], cells[:, 1])
        return self.slots.at(rows, cols), rim, rows, cols

    def _frame_slots(self, chunk: Chunk, padding: int) -> Ints:
        """Return the terrain slots along the edge of a chunk that is padded by `padding` cells."""
        meshes = [
            (self.rows.positions(chunk[0], rows - padding), self.cols.positions(chunk[1], cols - padding))
            for rows, cols in frame(padded(self.shape(chunk), padding), self.margin)
        ]
        return np.concatenate([self.terrain_slots.at(*mesh) for mesh in meshes])
