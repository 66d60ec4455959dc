"""Grid: creating, editing and storing one. Its base classes hold the queries."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gridway.base.arguments import amount
from gridway.base.atomic_write import file_name, replacing
from gridway.base.errors import ArgumentError
from gridway.base.wording import counted, shape_text
from gridway.grid.geometry_queries import GeometryQueries
from gridway.grid.pickling import engine_state, restored_engine
from gridway.grid.route_queries import RouteQueries
from gridway.model.cells import (
    Cells,
)
from gridway.model.moves import MoveName, Moves, default_corners
from gridway.model.terrain import Charge, Portal, Spacing, Terrain
from gridway.model.terrain_input import read_footprint, read_terrain
from gridway.model.thin_walls import CellPairs
from gridway.search.clearance import inflated_walls
from gridway.search.edits import edited, with_thin_walls
from gridway.search.engine import Engine
from gridway.search.family import Family
from gridway.search.footprints import for_footprint


class Grid(GeometryQueries, RouteQueries):
    """A 2-D or 3-D grid to search. It copies its arrays, is immutable, and may be shared between threads.

    A cell is `(row, col)`. A step costs the move's length times the cost of the cell entered, unless `charge` says
    otherwise.

    Args:
        walls: Nonzero where a cell cannot be entered.
        costs: The cost of entering each cell: 0 is free and inf is a wall. Under a wall, NaN or a negative
            number counts as inf.
        moves: `"orthogonal"`, `"king"`, `"octile"`, `"sixteen"`, `"knight"`, `"hex"` or a `Moves`.
        move_costs: The length of each move when leaving each cell, of shape `(*shape, len(moves))`.
            It replaces the moves' own lengths, and inf forbids a move.
        wrap: True joins opposite edges. Give one bool, or one per axis. Hex rows wrap only at an even height.
        portals: `(from_cell, to_cell, cost)` triples, each an optional one-way step whose whole cost is `cost`. A
            portal with an end on a wall is closed, unless a maze's `breaks` let the route onto that wall.
        charge: With `"crossed"`, a step pays for each cell under its line, by the length that lies in it. That is the
            default for sixteen moves, and `"entered"` for all others.
        spacing: A cell's size: one number, or one for each axis. Each move is then as long as its offset in those
            units, a king's diagonal too, and so is every straight-line distance. In 2-D, each of the two sizes may be
            an array with one size for each row.
        thin_walls: Pairs of cells that share a side, or an `(n, 2, ndim)` array. No move crosses that side, but a
            portal may. A diagonal step needs every way around the corner free of thin walls under
            `corners="never"`, and otherwise one way. A long move of `"sixteen"` needs the sides that its line crosses.
            Moves that jump are rejected. On a wrapped axis of two cells, a pair blocks both sides that they share.
        elevation: The height of each cell of a 2-D grid, in the units of `spacing`; NaN is a wall. A step's cost is
            multiplied by Tobler's factor, `exp(3.5 * (abs(slope + 0.05) - 0.05))`, which is 1 on flat ground.
        max_slope: A step whose rise over run is steeper than this, up or down, is forbidden.

    Example:
        >>> Grid(costs=[[1, 9, 1], [1, 1, 1]]).path((0, 0), (0, 2))
        Path(cost=4, steps=4, from (0, 0) to (0, 2))
    """

    __slots__ = ()

    def __init__(
        self,
        *,
        walls: ArrayLike | None = None,
        costs: ArrayLike | None = None,
        moves: MoveName | Moves = "orthogonal",
        move_costs: ArrayLike | None = None,
        wrap: bool | Sequence[bool] = False,
        portals: Iterable[Portal] | None = None,
        charge: Charge | None = None,
        spacing: Spacing | None = None,
        thin_walls: CellPairs | None = None,
        elevation: ArrayLike | None = None,
        max_slope: float | None = None,
    ) -> None:
        terrain = read_terrain(
            walls, costs, moves, move_costs, wrap, portals, charge, spacing, thin_walls, elevation, max_slope
        )
        self._engine = Engine(Family(terrain))

    def inflate(self, radius: float | None = None, *, footprint: ArrayLike | None = None) -> Grid:
        """Return a new grid for a unit that is larger than one cell. Give either `radius` or `footprint`.

        The result has no index, even if this grid is prepared.

        Args:
            radius: Every cell whose `clearance` is at most this becomes a wall.
            footprint: A mask of the unit's shape. A cell is open if the shape, with its `[0, 0]` on that cell,
                lies on open cells of the grid and across no thin wall. No step moves any part of it through one.
                The time grows with the shape's outline, not its area, up to that of a few Fourier transforms.
        """
        terrain = self._engine.terrain
        if (radius is None) == (footprint is None):
            raise ArgumentError("inflate needs either a radius or a footprint")
        if footprint is None:
            return grid_of(replace(terrain, walls=inflated_walls(terrain, amount(radius, "radius"))))
        return grid_of(for_footprint(terrain, read_footprint(footprint, terrain)))

    def edit(
        self,
        *,
        block: Cells | None = None,
        clear: Cells | None = None,
        cost: tuple[Cells, ArrayLike] | None = None,
        block_between: CellPairs | None = None,
        clear_between: CellPairs | None = None,
    ) -> Grid:
        """Return a new grid with some cells changed, in time proportional to their number. This grid is unchanged.

        Args:
            block: Cells that become walls.
            clear: Cells that become open. A cleared cell of infinite cost then costs 1.
            cost: `(cells, values)`, with one value for all the cells or one for each.
            block_between: Pairs of cells that get a thin wall between them.
            clear_between: Pairs of cells whose thin wall is removed.
        """
        engine = self._engine
        if block_between is not None or clear_between is not None:
            engine = with_thin_walls(engine, block_between, clear_between)
        return _grid_with(edited(engine, block, clear, cost))

    def prepare(self, progress: Callable[[float], object] | None = None) -> Grid:
        """Return the same grid with an index that speeds up queries from one cell to another.

        Costs are the same, but a different route may be chosen among ties. The index serves `path`, `distance`,
        `distances`, `paths`, `table`, legs between single stops, and a `Maze` with no other rules. Fields and queries
        with several starts or goals do not use it. Ctrl-C stops the work.

        A grid gets an index if it is 2-D, has no `move_costs`, wrap, portals or hex moves, and is one of these:

        - All open cells cost the same, the cells are square with no thin walls, and the moves are `"orthogonal"`, or
          `"octile"` with `corners="never"`. The index is a graph of the walls' corners. Most maps get a contraction
          hierarchy with hub labels. Octile maps of scattered walls or many small obstacles, where that would be too
          large or slow, get up to 32 landmarks for A*, which gain much less. Large 4-way maps of scattered walls get
          no index, since the plain search is faster there.
        - More than a few cells differ in cost, the moves reach only adjacent cells, and the most expensive step is at
          most 65,536 times the cheapest. The index is an overlay: distance tables for blocks of 32×32 cells, with up
          to 32 landmarks. Endpoints within 64 cells of each other use the plain search, and a narrow strip gets no
          index.

        Any other grid is returned as it is, and so is one whose index would exceed about 200 bytes per cell. The repr
        shows whether a grid is prepared. Each thread that queries it adds up to 32 bytes per corner or, with an
        overlay, up to 5 bytes per cell and the memory of the plain search.

        After `edit`, or with `avoid`, the indexed route is used if it misses every change and no cell that became
        cheaper is near enough to improve it. Otherwise the plain search is used, as it always is with thin walls or
        once more than 64 cells are cheaper. An edited grid is saved without an index; prepare it again for a new one.

        Args:
            progress: Called periodically with the fraction of the work that is done, from 0 to 1.
        """
        # The index and its kernels would add a sixth to the time of `import gridway`.
        from gridway.search.index.prepared_engine import prepared

        if progress is not None and not callable(progress):
            raise ArgumentError(f"progress must be a function of one number, not {type(progress).__name__}")
        return _grid_with(prepared(self._engine, progress or (lambda fraction: None)))

    def save(self, file: str | os.PathLike[str]) -> None:
        """Write the grid to a file, with its index if it is prepared. If that fails, an existing file is unchanged."""
        from gridway.grid.file_format import write_engine

        with replacing(file_name(file)) as stream:
            write_engine(self._engine, stream)

    @classmethod
    def load(cls, file: str | os.PathLike[str]) -> Grid:
        """Read a grid that `save` wrote.

        Raises:
            FormatError: The file is of another kind, damaged, truncated, inconsistent or of a newer version.
        """
        from gridway.grid.file_format import read_engine

        with open(file_name(file), "rb") as stream:
            return _grid_with(read_engine(stream))

    def __getstate__(self) -> dict[str, Any]:
        return engine_state(self._engine)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._engine = restored_engine(**state)

    def __repr__(self) -> str:
        walls = np.count_nonzero(self.walls)
        prepared = "" if self._engine.index is None else ", prepared"
        moves = self.moves.name or f"{len(self.moves)} custom"
        parts = [shape_text(self.shape), f"{moves} moves"]
        if self.moves.corners != default_corners(self.moves):
            parts.append(f"corners={self.moves.corners!r}")
        parts.append(counted(int(walls), "wall"))
        if (sides := self._engine.terrain.thin_walls) is not None:
            parts.append(counted(int(np.bitwise_count(sides).sum()) // 2, "thin wall"))
        return f"Grid({', '.join(parts)}{prepared})"


def engine_of(grid: Grid) -> Engine:
    return grid._engine


def grid_of(terrain: Terrain) -> Grid:
    """Make a grid from a terrain that is already checked."""
    return _grid_with(Engine(Family(terrain)))


def _grid_with(engine: Engine) -> Grid:
    grid = Grid.__new__(Grid)
    grid._engine = engine
    return grid
