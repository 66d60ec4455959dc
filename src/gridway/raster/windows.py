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
from gridway.raster.rules import Rules, are_walls, as_floats, costs_of
from gridway.search.fields import Reach, reach_of


class Ground(NamedTuple):
    """The friction and the elevation of the same cells."""

    costs: NDArray[Any]
    heights: NDArray[Any] | None

    def map(self, function: Callable[[NDArray[Any]], NDArray[Any]]) -> "Ground":
        return Ground(function(self.costs), None if self.heights is None else function(self.heights))


class Totals(NamedTuple):
    """The totals at some places in a chunk's band, and the source of each."""

    places: Indices
    totals: Floats
    nearest: Indices


class Gains(NamedTuple):
    lowered: Totals
    edge: Ground | None  # From a first solve: the chunk's outermost cells, for its neighbours' margins.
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


class Site(NamedTuple):
    """Where a chunk lies."""

    corner: tuple[int, int]
    shape: tuple[int, int]
    margin: int
    rules: Rules  # With the spacing of the window's rows, and of one row above them.


@dataclass
class ChunkTask:
    """A task is one callable object, so that Dask neither searches its arrays for keys nor hashes them."""

    site: Site
    sources: Ints  # Counted from the chunk's corner.
    source_numbers: Indices
    seeds: Totals
    token: str = field(default_factory=lambda: os.urandom(16).hex(), kw_only=True)

    def __dask_tokenize__(self) -> str:
        return self.token

    def _ground(self, friction: Any, elevation: Any) -> Ground:
        corner, shape, _, _ = self.site
        for name, chunk in ("friction", friction), ("elevation", elevation):
            if chunk is not None and chunk.shape != shape:
                raise ArgumentError(
                    f"the chunk of {name} at {corner} is {shape_text(chunk.shape)}, "
                    f"but the Dask array says that it is {shape_text(shape)}"
                )
        if elevation is not None:
            checked_extent(elevation := as_floats(elevation), corner)
        return Ground(costs_of(friction, corner), elevation)

    def _search(self, ground: Ground, margin: int, limit: float | None) -> "Solved":
        """Spread the sources and the seeds over the chunk, whose ground has this margin around it."""
        site, above = self.site, margin
        if site.rules.moves.row_shift and (site.corner[0] - margin) % 2:  # Hexagons need rows to keep their parity.
            ground = ground.map(lambda values: np.pad(values, ((1, 0), (0, 0)), constant_values=np.nan))
            ground, above = ground._replace(costs=costs_of(ground.costs)), above + 1
        cells = np.concatenate([self.sources, band_cells(site.shape, site.rules.reach)[0][self.seeds.places]])
        cells += above, margin
        is_open = ~are_walls(cells, *ground)
        totals = np.concatenate([np.zeros(len(self.sources)), self.seeds.totals])[is_open]
        numbers = np.concatenate([self.source_numbers, self.seeds.nearest])[is_open]
        rules = site.rules.for_rows(np.arange(len(ground.costs)) + site.margin + 1 - above)
        starts = indices_of(cells[is_open], ground.costs.shape)
        reach = reach_of(engine_of(rules.grid(*ground)), starts, math.inf if limit is None else limit, initial=totals)
        return Solved(reach, starts, totals, numbers, above)


@dataclass
class BorderSolve(ChunkTask):
    """Spread some totals through a chunk and its margin, and report those of its band that fell."""

    around: Ground  # The margin, in the order of `frame`.
    known: Floats  # The band's totals so far.
    is_first: bool

    def __call__(self, friction: Any, elevation: Any = None) -> Gains:
        _, shape, margin, rules = self.site
        ground = self._ground(friction, elevation)
        on_walls = self.source_numbers[are_walls(self.sources, *ground)]
        edge = ground.map(self._edge) if self.is_first else None
        heights = None if ground.heights is None else self._window(ground.heights, self.around.heights)
        ground = Ground(self._window(ground.costs, self.around.costs), heights)
        cells = band_cells(shape, rules.reach)[0]
        # No total above the band's greatest can lower any of it.
        limit = float(self.known.max(where=~are_walls(cells + margin, *ground), initial=0))
        solved = self._search(ground, margin, limit if rules.limit is None else min(limit, rules.limit))
        band = indices_of(np.add(cells, (solved.rows_above, margin)), solved.reach.engine.base.shape)
        totals = solved.reach.totals_at(band)
        places = np.flatnonzero(totals < self.known).astype(np.int32)
        return Gains(Totals(places, totals[places], solved.nearest_at(band[places])), edge, on_walls)

    def _edge(self, values: NDArray[Any]) -> NDArray[Any]:
        return np.concatenate([values[mesh].ravel() for mesh in frame(values.shape, self.site.margin)])

    def _window(self, inner: NDArray[Any], around: Any) -> NDArray[Any]:
        margin = self.site.margin
        window = np.empty(padded(inner.shape, margin), around.dtype)
        window[margin:-margin, margin:-margin] = inner
        for rows, cols in frame(window.shape, margin):
            part, around = np.split(around, [rows.size * cols.size])
            window[rows, cols] = part.reshape(rows.size, cols.size)
        return window


class FinalSolve(ChunkTask):
    """Fill a chunk from its sources and the final totals of its rim."""

    def __call__(self, friction: Any, elevation: Any = None) -> "Solved":
        return self._search(self._ground(friction, elevation), 0, self.site.rules.limit)


@dataclass
class Solved:
    """A finished search of one window."""

    reach: Reach
    starts: Indices
    initial: Floats
    numbers: Indices  # The source of each start.
    rows_above: int  # Of the chunk, in the window.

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
        return Stored, (self.distance(), self.nearest())


class Stored:
    """What is left of a `Solved` that was pickled."""

    def __init__(self, distance: Floats, nearest: Indices) -> None:
        self.arrays = distance, nearest

    def distance(self) -> Floats:
        return self.arrays[0]

    def nearest(self) -> Indices:
        return self.arrays[1]

    def __sizeof__(self) -> int:
        return sum(array.nbytes for array in self.arrays)
