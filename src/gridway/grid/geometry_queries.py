"""The methods of Grid for straight lines, sight, regions and clearance."""

from __future__ import annotations

import numpy as np

from gridway.base.arrays import Floats, Indices, Ints, Mask
from gridway.grid.grid_base import GridBase, read_limit
from gridway.model.cells import (
    Cell,
    Cells,
    Point,
    cells_at,
    is_one_cell,
    one_index,
)
from gridway.model.path import Path
from gridway.model.polyline import Polyline
from gridway.search.clearance import nearest_open, squared_clearance
from gridway.search.lines.any_angle import shortest_curve
from gridway.search.lines.sight import sees, visible
from gridway.search.lines.smoothing import smooth
from gridway.search.regions import chokepoints, region_labels


class GeometryQueries(GridBase):
    __slots__ = ()

    def any_angle(self, start: Point, goal: Point) -> Polyline | None:
        """Return the shortest route at any angle between two cells or points, or None if there is none.

        The route may touch walls, but cannot pass between two that touch. An endpoint may lie on a wall's edge if it
        touches an open cell. The grid must be 2-D, with square cells that all cost the same, and no wrap, portals,
        thin walls or `move_costs`.

        At worst, the time is roughly proportional to the number of cells. A prepared grid is faster, once its first
        call has computed landmark distances for the walls' corners, at 64 bytes per corner.

        Example:
            >>> from gridway import Grid
            >>> Grid(walls=[[0, 1, 0], [0, 0, 0]]).any_angle((0, 0), (0, 2)).points.tolist()
            [[0.0, 0.0], [0.5, 0.5], [0.5, 1.5], [0.0, 2.0]]
        """
        return shortest_curve(self._engine, start, goal)

    def smooth(self, path: Path) -> Polyline:
        """Return a path as straight lines with fewer waypoints. The result need not be the shortest.

        No new line crosses a wall or costs more than the steps that it replaces, where both are charged by their
        length in each cell. So with `charge="crossed"` and moves of Euclidean length, the result costs at most
        `path.cost`. Stops, keys and a king's step between two walls stay as waypoints.

        New lines also avoid the following. Where the path itself is on such a cell, its own steps are kept.

        - The walls and thin walls of this grid, and of the grid that the path was found on.
        - The cells in `avoid`.
        - For a `bottleneck` path, cells that cost more than any that it enters.
        - Each door, until the path has its key.
        - Slippery cells, cells that are hazards at any step, and cells that open late.
        - Cells whose deadline has passed when the path ends.

        For this, the paths of a grid share a copy of its walls, at one bit per cell, and keep its thin walls and edits
        alive. A pickled path holds only a checksum of the walls near it, with the thin walls and closed cells there. It
        can be smoothed on its own grid, a copy of that, or the grid that was edited to make it.

        Raises:
            ArgumentError: The path has a portal, break, wait or slide, or follows a `Rule`. Or it depends on timing:
                it was found with `among`, or enters a cell that opens late or is a hazard at another step. Or its
                grid has wrap, `move_costs`, hex moves or jumps. Or it was pickled on a grid with other walls.
        """
        return smooth(self._engine, path)

    def sees(self, a: Cells, b: Cells) -> bool | Mask:
        """Return True if no wall blocks the line between the centres of two cells.

        The two cells themselves count as open, so the result is symmetric. Lists of cells are paired as in
        `distances`, and give an array. In 3-D, a line may pass an edge or a corner only if open cells that share sides
        lead around it.
        """
        ones, others = self._pairs(a, b, from_walls=True, to_walls=True, roles=("a", "b"))
        seen = sees(self._engine, ones, others)
        return bool(seen[0]) if len(seen) == 1 and is_one_cell(a) and is_one_cell(b) else seen

    def visible(self, cell: Cell, radius: float | None = None) -> Mask:
        """Return a mask of the open cells that `cell` sees, and of the walls hit by rays from its centre.

        With `radius`, only cells whose centres are within that many cells are included. On a grid with thin walls,
        give a radius to make this fast.
        """
        index = self._engine.cells.open_index(cell)
        return visible(
            self._engine, one_index(cell, self.shape, "the cell") if index < 0 else index, read_limit(radius, "radius")
        )

    def regions(self) -> Indices:
        """Return an array of each open cell's connected region, numbered from 1 in array order, with 0 for walls.

        No route leaves a region. Unless some moves are one-way, any two cells of one are joined by a route.
        """
        return region_labels(self._engine.terrain)

    def chokepoints(self, start: Cells, goal: Cells) -> Mask:
        """Return a mask of the cells that every route from the start to the goal passes through.

        The start and the goal are not included. If there is no route, the mask is all False.
        """
        return chokepoints(self._engine, self._engine.cells_of(start, "start"), self._engine.cells_of(goal, "goal"))

    def nearest_open(self, cells: Cells) -> Ints:
        """Return the nearest open cell to each given cell, by straight-line distance.

        An open cell gives itself. If no cell is open, the result is -1 on every axis. One cell gives one cell, and
        several give an `(n, ndim)` array.
        """
        found = nearest_open(self._engine, self._engine.cells_of(cells, "a cell", walls=True))
        nearest = np.where(found[:, None] < 0, -1, cells_at(np.maximum(found, 0), self.shape))
        return nearest[0] if len(found) == 1 and is_one_cell(cells) else nearest

    def clearance(self) -> Floats:
        """Return each cell's straight-line distance to the centre of the nearest wall, or inf if there is none.

        The edge of the grid is not a wall. The centre of a thin wall is the middle of the side that it lies on.
        """
        return np.sqrt(squared_clearance(self._engine.terrain), order="C")
