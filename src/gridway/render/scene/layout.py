"""CellMark each cell in a picture of limited size."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridway.base.arrays import Floats, Ints, Mask
from gridway.grid.grid import Grid
from gridway.model.path import Path
from gridway.render.thin_walls import has_barriers

DEFAULT_SIDE = 880
LARGEST_CELL = 48
MAX_PLANES = 64
SMALLEST_HEXAGON = 6  # Below this, hexagons are drawn as bricks.
ROW_PITCH = math.sqrt(3) / 2


class PanelLayout:
    """Panels side by side, one for each plane that is shown. A 2-D grid has one plane.

    Attributes:
        planes: The planes that are shown, in order.
        shrink: How many cells across make one tile. It is 1 unless the grid has more cells than there are pixels.
        zoom: The pixels across a tile.
        cell: The pixels across a cell.
        unit: The factor by which text and marks are enlarged, so that they are readable in a large picture.
        corners: The top left of each panel.
    """

    def __init__(
        self, grid: Grid, path: Path | None, longest_side: int, *, bare: bool = False, preferred_zoom: int = 1
    ) -> None:
        """A `bare` layout, for drawing over a picture, has no margin and zooms only enough to fill the default size."""
        *depth, self.rows, self.columns = grid.shape
        self.bare, self.is_3d, self.is_hex = bare, bool(depth), grid.moves.row_shift > 0
        self.depth = depth[0] if depth else 1
        self.planes = _shown_planes(self.depth, path)
        count = len(self.planes)
        across = min(range(1, count + 1), key=lambda n: max(n * self.columns, 1.4 * -(-count // n) * self.rows))
        down = -(-count // across)
        span = max(across * self.columns, down * self.rows)

        self.shrink = -(-span // longest_side)
        # Walls between cells need pixels of their own.
        min_zoom = 4 if has_barriers(grid) else 2 if span <= DEFAULT_SIDE and not bare else 1
        fitting = min(max(min(DEFAULT_SIDE, longest_side) // span, 1), LARGEST_CELL)
        self.zoom = max(fitting, min(max(min_zoom, preferred_zoom), longest_side // span))
        self.cell = self.zoom / self.shrink
        self.unit = max(1.0, span * self.cell / 1100)
        self.has_hexagons = self.is_hex and self.cell >= SMALLEST_HEXAGON

        width, height = (-(-size // self.shrink) * self.zoom for size in (self.columns, self.rows))
        if self.is_hex:
            width += self.zoom // 2
        if self.has_hexagons:
            height = math.ceil(((self.rows - 1) * ROW_PITCH + 1 / ROW_PITCH) * self.cell)
        self.panel = width, height

        self.margin = 0 if bare else round(18 * self.unit)
        ruler = 0 if bare else round((8 + 6.5 * len(str(self.rows - 1))) * self.unit)
        heading = 0 if bare else round((24 if self.is_3d else 12) * self.unit)
        pitch = np.array([max(width, 56 * self.unit * self.is_3d) + self.margin, height + heading + self.margin // 2])
        slots = np.arange(count)
        self.corners = np.column_stack([slots % across, slots // across]) * pitch.astype(int)
        self.corners += [self.margin + ruler * (not self.is_3d), self.margin + heading]
        self.width, self.height = (self.corners.max(axis=0) + self.panel + self.margin).tolist()
        if self.is_3d:
            self.width += int(pitch[0]) - self.margin - width

    def shows(self, cells: Ints) -> Mask:
        """Return a mask of the cells whose plane is shown."""
        return np.isin(cells[:, 0], self.planes) if len(self.planes) < self.depth else np.ones(len(cells), bool)

    def centres(self, cells: Ints | Floats) -> Floats:
        """Return the pixel position of each cell's centre. A cell that is not shown gets an arbitrary position."""
        rows, x = cells[:, -2], cells[:, -1] + 0.5
        if self.is_hex:
            x = x + rows % 2 / 2
        y = rows * ROW_PITCH + 0.5 / ROW_PITCH if self.has_hexagons else rows + 0.5
        panels = np.searchsorted(self.planes, cells[:, 0]).clip(max=len(self.planes) - 1) if self.is_3d else 0
        places: Floats = np.column_stack([x, y]) * self.cell + self.corners[panels]
        return places

    def tile_of(self, cells: Ints) -> tuple[Ints, Ints, Ints]:
        """Return an index into the result of `pooled`, for cells that are shown."""
        panels = np.searchsorted(self.planes, cells[:, 0]) if self.is_3d else np.zeros(len(cells), np.int64)
        return panels, cells[:, -2] // self.shrink, cells[:, -1] // self.shrink

    def cells_of(self, tiles: Mask) -> Ints:
        """Return the first cell of each tile in the mask."""
        panels, rows, columns = np.nonzero(tiles)
        cells = np.column_stack([self.planes[panels], rows * self.shrink, columns * self.shrink])
        return cells if self.is_3d else cells[:, 1:]

    def pooled(self, array: NDArray[Any], combine: np.ufunc = np.minimum, dtype: Any = None) -> NDArray[Any]:
        """Combine the values of the cells into one value per tile of each panel. The result may be a view."""
        array = array.reshape(self.depth, self.rows, self.columns, *array.shape[2 + self.is_3d :])
        if len(self.planes) < self.depth:
            array = array[self.planes]
        for _ in range(2 if self.shrink > 1 else 0):
            pool = array[:, :: self.shrink].astype(dtype or array.dtype)
            for offset in range(1, min(self.shrink, array.shape[1])):
                more = array[:, offset :: self.shrink]
                combine(pool[:, : more.shape[1]], more, out=pool[:, : more.shape[1]])
            array = pool.swapaxes(1, 2)
        return array

    def mean(self, array: NDArray[Any]) -> NDArray[np.float32]:
        """Like `pooled`, but take the mean."""
        sums = self.pooled(array, np.add, np.float32).astype(np.float32)
        for axis, size in ((1, self.rows), (2, self.columns)):
            counts = np.minimum(size - np.arange(0, size, self.shrink), self.shrink)
            np.moveaxis(sums, axis, -1)[...] /= counts
        return sums


def _shown_planes(depth: int, path: Path | None) -> Ints:
    """Return all planes or, if there are too many, an even sample of those that the route visits."""
    if depth <= MAX_PLANES:
        return np.arange(depth)
    if path is None:
        return np.linspace(0, depth - 1, MAX_PLANES).round().astype(np.int64)
    visited = np.unique(path.cells[:, 0])
    sample = visited[np.linspace(0, len(visited) - 1, MAX_PLANES - 2).round().astype(np.int64)]
    return np.union1d(sample, path.cells[[0, -1], 0])
