"""The tasks that Dask's workers run on one chunk. borders.py defines the rim, the halo and the band."""

import math
import os
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridway.base.arrays import Floats, Indices, Ints, Mask, frozen
from gridway.base.errors import ArgumentError
from gridway.base.wording import shape_text
from gridway.grid.field import Field, nearest_of
from gridway.raster.rules import Rules, are_walls, as_floats, costs_of


class Band(NamedTuple):
    """What is known of a chunk's band before a solve, in the order of `band_cells`."""

    halo_costs: NDArray[Any]
    halo_heights: NDArray[Any] | None
    totals: Floats
    seeds: Indices  # The places in the band whose totals are to be spread.
    seed_nearest: Indices


class Gains(NamedTuple):
    """The places in a band whose totals a solve lowered. A first solve also gives the ground of the rim."""

    places: Indices
    totals: Floats
    nearest: Indices
    rim_costs: NDArray[Any] | None
    rim_heights: NDArray[Any] | None
    sources_on_walls: Indices


@lru_cache(16)
def band_cells(shape: tuple[int, int], depth: int) -> tuple[Ints, Mask]:
    """The cells of the band in a window of this shape, and which of them are in the rim."""
    rows, cols = (np.minimum(np.arange(size), np.arange(size)[::-1]) for size in shape)
    parts = [(rows < 2 * depth, cols >= 0), (rows >= 2 * depth, cols < 2 * depth)]
    blocks = [np.meshgrid(np.flatnonzero(down), np.flatnonzero(across), indexing="ij") for down, across in parts]
    cells = np.concatenate([np.stack(block, axis=-1).reshape(-1, 2) for block in blocks])
    return frozen(cells), frozen(np.minimum(rows[cells[:, 0]], cols[cells[:, 1]]) >= depth)


@dataclass
class ChunkTask:
    """A task is one callable object, so that Dask neither searches its arrays for keys nor hashes them."""

    corner: tuple[int, int]
    shape: tuple[int, int]
    depth: int
    rules: Rules  # With the spacing of the window's rows, and of one row above them.
    sources: Ints  # As cells of the chunk.
    source_numbers: Indices
    token: str = field(default_factory=lambda: os.urandom(16).hex(), kw_only=True)

    def __dask_tokenize__(self) -> str:
        return self.token

    def _band_cells(self) -> tuple[Ints, Mask]:
        return band_cells((self.shape[0] + 2 * self.depth, self.shape[1] + 2 * self.depth), self.depth)

    def _ground(self, friction: Any, elevation: Any) -> tuple[NDArray[Any], NDArray[Any] | None]:
        if friction.shape != self.shape:
            raise ArgumentError(
                f"the chunk of friction at {self.corner} is {shape_text(friction.shape)}, "
                f"but the Dask array says that it is {shape_text(self.shape)}"
            )
        return costs_of(friction, self.corner), None if elevation is None else as_floats(elevation)

    def _search(
        self, top: int, costs: NDArray[Any], heights: Any, seeds: Ints, totals: Floats, limit: float | None
    ) -> tuple[Field, int]:
        """Search ground whose first row is row `top` of the window. Also return the rows that were added above."""
        added = (self.corner[0] - self.depth + top) % 2 if self.rules.moves.row_shift else 0
        if added:  # Hexagons need the rows to keep their parity.
            costs = np.pad(costs, ((1, 0), (0, 0)), constant_values=math.inf)
            heights = None if heights is None else np.pad(heights, ((1, 0), (0, 0)))
        rules = self.rules.for_rows(np.arange(len(costs)) + top + 1 - added)
        return rules.grid(costs, heights).field(np.add(seeds, (added, 0)), limit, initial=totals), added


@dataclass
class BorderSolve(ChunkTask):
    """Spread some totals through a chunk, and report those of its band that fell."""

    band: Band
    is_first: bool

    def __call__(self, friction: Any, elevation: Any = None) -> Gains:
        band, (cells, is_rim) = self.band, self._band_cells()
        costs, heights = self._ground(friction, elevation)
        is_wall = are_walls(self.sources, costs, heights)
        costs = self._with_halo(costs, band.halo_costs)
        if heights is not None and band.halo_heights is not None:
            heights = self._with_halo(heights, band.halo_heights)
        seeds = np.concatenate([self.sources[~is_wall] + self.depth, cells[band.seeds]])
        initial = np.concatenate([np.zeros(len(seeds) - len(band.seeds)), band.totals[band.seeds]])
        numbers = np.concatenate([self.source_numbers[~is_wall], band.seed_nearest])
        # No total above the band's greatest can lower any of it.
        limit = band.totals.max(where=~are_walls(cells, costs, heights), initial=0)
        limit = limit if self.rules.limit is None else min(limit, self.rules.limit)
        found, added = self._search(0, costs, heights, seeds, initial, limit)
        totals = found.distance[added:][tuple(cells.T)]
        places = np.flatnonzero(totals < band.totals).astype(np.int32)
        nearest = numbers[nearest_of(found)[added:][tuple(cells[places].T)]] if len(places) else places
        rim = tuple(cells[is_rim].T)
        rim_costs = costs[rim] if self.is_first else None
        rim_heights = heights[rim] if self.is_first and heights is not None else None
        return Gains(places, totals[places], nearest, rim_costs, rim_heights, self.source_numbers[is_wall])

    def _with_halo(self, inner: NDArray[Any], halo: NDArray[Any]) -> NDArray[Any]:
        depth, (cells, is_rim) = self.depth, self._band_cells()
        window = np.empty(np.add(inner.shape, 2 * depth), halo.dtype)
        window[depth:-depth, depth:-depth] = inner
        window[tuple(cells[~is_rim].T)] = halo
        return window


class Solved(NamedTuple):
    field: Field
    added_rows: int
    numbers: Indices  # The source of each seed, and then -1.


@dataclass
class FinalSolve(ChunkTask):
    """Fill a chunk from its sources and the final totals of its rim."""

    rim_totals: Floats
    rim_nearest: Indices

    def __call__(self, friction: Any, elevation: Any = None) -> Solved:
        cells, is_rim = self._band_cells()
        is_seed = self.rim_totals < math.inf
        seeds = np.concatenate([self.sources, cells[is_rim][is_seed] - self.depth])
        initial = np.concatenate([np.zeros(len(self.sources)), self.rim_totals[is_seed]])
        numbers = np.concatenate([self.source_numbers, self.rim_nearest[is_seed], [-1]], dtype=np.int32)
        ground = self._ground(friction, elevation)
        return Solved(*self._search(self.depth, *ground, seeds, initial, self.rules.limit), numbers)


def distance_in(solved: Solved) -> Floats:
    return solved.field.distance[solved.added_rows :]


def nearest_in(solved: Solved) -> Indices:
    return solved.numbers[nearest_of(solved.field)[solved.added_rows :]]
