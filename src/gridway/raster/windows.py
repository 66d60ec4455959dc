"""The tasks that Dask's workers run on one chunk. borders.py defines the rim, halo, band and margin."""

import math
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridway.base.arrays import Floats, Indices, Ints, frozen
from gridway.base.errors import ArgumentError
from gridway.base.wording import shape_text
from gridway.grid.grid import engine_of
from gridway.model.cells import indices_of
from gridway.model.surface import checked_extent
from gridway.raster.rules import RasterOptions, are_walls, as_floats, costs_of
from gridway.search.fields import Reach, reach_of


class TerrainArrays(NamedTuple):
    """The friction and the elevation of the same cells."""

    costs: NDArray[Any]
    heights: NDArray[Any] | None

    def map(self, function: Callable[[NDArray[Any]], NDArray[Any]]) -> "TerrainArrays":
        return TerrainArrays(function(self.costs), None if self.heights is None else function(self.heights))


class BandTotals(NamedTuple):
    """The totals at some places in a chunk's band, and the source of each."""

    places: Indices
    totals: Floats
    nearest: Indices


class BorderUpdate(NamedTuple):
    lowered: BandTotals
    edge: TerrainArrays | None  # From a first solve: the chunk's outermost cells, for its neighbours' margins.
    sources_on_walls: Indices


def frame(shape: Sequence[int], depth: int) -> list[tuple[Ints, Ints]]:
    """The cells within a depth of an array's edge, as two open meshes of rows and columns."""
    rows, cols = (np.arange(size) for size in shape)
    is_edge_row, is_edge_col = (np.minimum(at, at[::-1]) < depth for at in (rows, cols))
    return [(rows[is_edge_row, None], cols), (rows[~is_edge_row, None], cols[is_edge_col])]


def padded(shape: Sequence[int], depth: int) -> tuple[int, int]:
    return shape[0] + 2 * depth, shape[1] + 2 * depth


@lru_cache(16)
def band_cells(shape: tuple[int, int], reach: int) -> tuple[Ints, int]:
    """The cells of a chunk's rim and then of its halo, counted from its corner, and the length of the rim."""
    rim, halo = (
        np.concatenate([np.stack(np.broadcast_arrays(*mesh), -1).reshape(-1, 2) for mesh in frame(size, reach)])
        for size in (shape, padded(shape, reach))
    )
    return frozen(np.concatenate([rim, halo - reach])), len(rim)


class ChunkLocation(NamedTuple):
    """Where a chunk lies."""

    corner: tuple[int, int]
    shape: tuple[int, int]
    margin: int
    rules: RasterOptions  # With the spacing of the window's rows, and of one row above them.


@dataclass
class ChunkSolve:
    """The base of the tasks.

    Each is one callable object, so Dask neither searches its arrays for keys nor hashes them.
    """

    location: ChunkLocation
    sources: Ints  # Counted from the chunk's corner.
    source_numbers: Indices
    seeds: BandTotals
    token: str = field(default_factory=lambda: os.urandom(16).hex(), kw_only=True)

    def __dask_tokenize__(self) -> str:
        return self.token

    def _terrain(self, friction: Any, elevation: Any) -> TerrainArrays:
        corner, shape, _, _ = self.location
        for name, chunk in ("friction", friction), ("elevation", elevation):
            if chunk is not None and chunk.shape != shape:
                raise ArgumentError(
                    f"the chunk of {name} at {corner} is {shape_text(chunk.shape)}, "
                    f"but the Dask array says that it is {shape_text(shape)}"
                )
        if elevation is not None:
            checked_extent(elevation := as_floats(elevation), corner)
        return TerrainArrays(costs_of(friction, corner), elevation)

    def _search(self, terrain: TerrainArrays, margin: int, limit: float | None) -> "SolvedWindow":
        """Search the chunk from the sources and the seeds. The terrain includes this margin around the chunk."""
        location, above = self.location, margin
        if (
            location.rules.moves.row_shift and (location.corner[0] - margin) % 2
        ):  # Hexagons need rows to keep their parity.
            terrain = terrain.map(lambda values: np.pad(values, ((1, 0), (0, 0)), constant_values=np.nan))
            terrain, above = terrain._replace(costs=costs_of(terrain.costs)), above + 1
        cells = np.concatenate([self.sources, band_cells(location.shape, location.rules.reach)[0][self.seeds.places]])
        cells += above, margin
        is_open = ~are_walls(cells, *terrain)
        totals = np.concatenate([np.zeros(len(self.sources)), self.seeds.totals])[is_open]
        numbers = np.concatenate([self.source_numbers, self.seeds.nearest])[is_open]
        rules = location.rules.for_rows(np.arange(len(terrain.costs)) + location.margin + 1 - above)
        starts = indices_of(cells[is_open], terrain.costs.shape)
        reach = reach_of(engine_of(rules.grid(*terrain)), starts, math.inf if limit is None else limit, initial=totals)
        return SolvedWindow(reach, starts, totals, numbers, above)


@dataclass
class BorderSolve(ChunkSolve):
    """Searches a chunk and its margin from some totals, and reports the totals in its band that were lowered."""

    around: TerrainArrays  # The margin, in the order of `frame`.
    known: Floats  # The band's totals so far.
    is_first: bool

    def __call__(self, friction: Any, elevation: Any = None) -> BorderUpdate:
        _, shape, margin, rules = self.location
        terrain = self._terrain(friction, elevation)
        on_walls = self.source_numbers[are_walls(self.sources, *terrain)]
        edge = terrain.map(self._edge) if self.is_first else None
        heights = None if terrain.heights is None else self._window(terrain.heights, self.around.heights)
        terrain = TerrainArrays(self._window(terrain.costs, self.around.costs), heights)
        cells = band_cells(shape, rules.reach)[0]
        # No total above the band's greatest can lower any of it.
        limit = float(self.known.max(where=~are_walls(cells + margin, *terrain), initial=0))
        solved = self._search(terrain, margin, limit if rules.limit is None else min(limit, rules.limit))
        band = indices_of(np.add(cells, (solved.rows_above, margin)), solved.reach.engine.base.shape)
        totals = solved.reach.totals_at(band)
        places = np.flatnonzero(totals < self.known).astype(np.int32)
        return BorderUpdate(BandTotals(places, totals[places], solved.nearest_at(band[places])), edge, on_walls)

    def _edge(self, values: NDArray[Any]) -> NDArray[Any]:
        return np.concatenate([values[mesh].ravel() for mesh in frame(values.shape, self.location.margin)])

    def _window(self, inner: NDArray[Any], around: Any) -> NDArray[Any]:
        margin = self.location.margin
        window = np.empty(padded(inner.shape, margin), around.dtype)
        window[margin:-margin, margin:-margin] = inner
        for rows, cols in frame(window.shape, margin):
            part, around = np.split(around, [rows.size * cols.size])
            window[rows, cols] = part.reshape(rows.size, cols.size)
        return window


class FinalSolve(ChunkSolve):
    """Fill a chunk from its sources and the final totals of its rim."""

    def __call__(self, friction: Any, elevation: Any = None) -> "SolvedWindow":
        return self._search(self._terrain(friction, elevation), 0, self.location.rules.limit)


@dataclass
class SolvedWindow:
    """A finished search of one window."""

    reach: Reach
    starts: Indices
    initial: Floats
    numbers: Indices  # The source of each start.
    rows_above: int  # The number of rows above the chunk in the window.

    def distance(self) -> Floats:
        return self.reach.distance()[self.rows_above :]

    def nearest(self) -> Indices:
        names = self.reach.nearest(self.starts, self.initial).reshape(self.reach.engine.base.shape)
        return np.append(self.numbers, np.int32(-1))[names[self.rows_above :]]

    def nearest_at(self, cells: Indices) -> Indices:
        return self.numbers[self.reach.nearest_at(cells, self.starts, self.initial)] if len(cells) else cells

    def __sizeof__(self) -> int:
        # So that Dask runs the tasks that read this on the worker that holds it.
        return 16 * self.reach.engine.base.walls.size

    def __reduce__(self) -> tuple[Any, ...]:
        # A search cannot be pickled. If Dask must move or spill one, it gets both of its results.
        return StoredWindow, (self.distance(), self.nearest())


class StoredWindow:
    """The results of a `SolvedWindow` that was pickled."""

    def __init__(self, distance: Floats, nearest: Indices) -> None:
        self.arrays = distance, nearest

    def distance(self) -> Floats:
        return self.arrays[0]

    def nearest(self) -> Indices:
        return self.arrays[1]

    def __sizeof__(self) -> int:
        return sum(array.nbytes for array in self.arrays)
