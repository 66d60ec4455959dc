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
        """The shortest curve between two cells or points, or None. It may touch walls, but not pass between two.

        It needs a 2-D grid whose open cells all cost the same, with no wrap, portals, thin walls or `move_costs`.

        Example:
            >>> from gridway import Grid
            >>> Grid(walls=[[0, 1, 0], [0, 0, 0]]).any_angle((0, 0), (0, 2)).points.tolist()
            [[0.0, 0.0], [0.5, 0.5], [0.5, 1.5], [0.0, 2.0]]
        """
        return shortest_curve(self._engine, start, goal)

    def smooth(self, path: Path) -> Polyline:
        """A path with fewer waypoints, which need not be the shortest curve. It keeps its stops and keys.

        No new line goes through a wall, or costs more than the steps it replaces, by the length in each cell.
        It also keeps out of whatever the path had to: avoided cells, locked doors, hazards, fire, slippery cells, and
        the walls of the grid that the path was found on.

        Raises:
            ArgumentError: The path depends on more than where it goes, as with a portal, a wait, a `Rule` or `among`.
        """
        return smooth(self._engine, path)

    def sees(self, a: Cells, b: Cells) -> bool | Mask:
        """Whether the line between two cells' centres is clear, with those two taken as open. Pairs give an array."""
        ones, others = self._pairs(a, b, from_walls=True, to_walls=True, roles=("a", "b"))
        seen = sees(self._engine, ones, others)
        return bool(seen[0]) if len(seen) == 1 and is_one_cell(a) and is_one_cell(b) else seen

    def visible(self, cell: Cell, radius: float | None = None) -> Mask:
        """A mask of the open cells that a cell `sees`, and the walls on which its rays end, within `radius` cells."""
        index = self._engine.cells.open_index(cell)
        return visible(
            self._engine, one_index(cell, self.shape, "the cell") if index < 0 else index, read_limit(radius, "radius")
        )

    def regions(self) -> Indices:
        """Each open cell's region, numbered from 1 in array order, and 0 for walls.

        No route leaves a region. Unless some moves are one-way, any two cells of one are joined by a route.
        """
        return region_labels(self._engine.terrain)

    def chokepoints(self, start: Cells, goal: Cells) -> Mask:
        """A mask of the cells, ends aside, that every route from the start to the goal passes. No route gives none."""
        return chokepoints(self._engine, self._engine.cells_of(start, "start"), self._engine.cells_of(goal, "goal"))

    def nearest_open(self, cells: Cells) -> Ints:
        """For each cell, the nearest open one in a straight line: itself if it is open, and -1s if none is.

        One cell gives one, and several an `(n, ndim)` array.
        """
        found = nearest_open(self._engine, self._engine.cells_of(cells, "a cell", walls=True))
        nearest = np.where(found[:, None] < 0, -1, cells_at(np.maximum(found, 0), self.shape))
        return nearest[0] if len(found) == 1 and is_one_cell(cells) else nearest

    def clearance(self) -> Floats:
        """Each cell's straight-line distance to the centre of the nearest wall or thin wall, or inf.

        The grid's edge is no wall.
        """
        return np.sqrt(squared_clearance(self._engine.terrain), order="C")
