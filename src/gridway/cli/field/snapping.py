"""Find the nearest open cell by real-world distance, in a map that is read one tile at a time."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from gridway.base.arrays import Floats, Ints, Mask
from gridway.formats.geo.windows import Window

CACHED_CELLS = 2**25


class OpenCells:
    """The open cells of a 2-D map. `read` returns their mask for one square tile of `side` cells across."""

    def __init__(
        self, read: Callable[[Window], Mask], shape: tuple[int, ...], side: int, spacing: Any, wrap: tuple[bool, ...]
    ) -> None:
        self._read, self._shape, self._side, self._wrap = read, shape, side, wrap
        self._heights, self._widths = (np.broadcast_to(size, shape[0]) for size in np.broadcast_arrays(*spacing))
        self._row_centres = np.cumsum(self._heights) - self._heights / 2
        self._tile = lru_cache(max(CACHED_CELLS // side**2, 1))(self._read_tile)

    def contain(self, cells: Ints) -> Mask:
        """Return a mask of the given cells that are open. All must be inside the map."""
        is_open = np.zeros(len(cells), bool)
        tiles, within = np.divmod(cells, self._side)
        for index in np.lexsort(tiles.T[::-1]).tolist():
            is_open[index] = self._tile(*tiles[index].tolist())[tuple(within[index])]
        return is_open

    def nearest(self, point: Floats) -> tuple[tuple[int, int], float] | None:
        """Return the open cell nearest to a `(row, col)` point, and its distance. Skip tiles that are too far away."""
        (height, width), side = self._shape, self._side
        row = int(np.clip(np.rint(point[0]), 0, height - 1))
        down = _distances(
            self._row_centres, self._row_centres[row] + (point[0] - row) * self._heights[row], self._period(0)
        )
        across = _distances(np.arange(width), point[1], self._period(1))
        # As in a step's length, the east-west distance uses the mean cell width of the two rows.
        widths = (self._widths + self._widths[row]) / 2
        min_down, min_width, min_across = (
            np.minimum.reduceat(each, np.arange(0, len(each), side)) for each in (down, widths, across)
        )
        bounds = np.hypot(min_down[:, None], min_width[:, None] * min_across)
        best, found = math.inf, None
        while bounds.min() < best:
            tile_row, tile_col = divmod(int(bounds.argmin()), bounds.shape[1])
            bounds[tile_row, tile_col] = math.inf
            rows, cols = np.nonzero(self._tile(tile_row, tile_col))
            rows, cols = rows + tile_row * side, cols + tile_col * side
            distances = np.hypot(down[rows], widths[rows] * across[cols])
            if len(distances) and distances[nearest := distances.argmin()] < best:
                best, found = float(distances[nearest]), (int(rows[nearest]), int(cols[nearest]))
        return found and (found, best)

    def _period(self, axis: int) -> float | None:
        return (self._heights.sum(), self._shape[1])[axis] if self._wrap[axis] else None

    def _read_tile(self, row: int, col: int) -> Mask:
        (height, width), side = self._shape, self._side
        rows, cols = slice(row * side, min((row + 1) * side, height)), slice(col * side, min((col + 1) * side, width))
        return self._read((rows, cols))


def _distances(places: Any, origin: float, period: float | None) -> Floats:
    gaps: Floats = abs(places - origin)
    return gaps if period is None else np.minimum(gaps % period, period - gaps % period)
