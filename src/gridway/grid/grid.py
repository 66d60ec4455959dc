"""Grid: how one is made, edited and stored. Its base classes hold the queries."""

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
    """A 2-D or 3-D grid to search. It copies its arrays, never changes, and may be shared between threads.

    A cell is `(row, col)`. A step costs the move's length times the cost of the cell entered, unless `charge` says
    otherwise.

    Args:
        walls: Nonzero where a cell cannot be entered.
        costs: The cost of entering each cell: 0 is free of charge and inf is a wall. Under a wall, NaN or a negative
            number counts as inf.
        moves: `"orthogonal"`, `"king"`, `"octile"`, `"sixteen"`, `"knight"`, `"hex"` or a `Moves`.
        move_costs: The length of each move when leaving each cell, of shape `(*shape, len(moves))`.
            It replaces the moves' own lengths, and inf forbids a move.
        wrap: Whether opposite edges join: one bool, or one for each axis.
        portals: `(from_cell, to_cell, cost)` triples, each an optional one-way step at just that cost.
        charge: With `"crossed"`, a step pays for each cell under its line, by the length that lies in it. That is the
            default for sixteen moves, and `"entered"` for all others.
        spacing: A cell's size: one number, or one for each axis. Each move is then as long as its offset in those
            units, a king's diagonal too, and so is every straight-line distance. In 2-D, each of the two sizes may be
            an array with one size for each row.
        thin_walls: Pairs of cells that share a side, or an `(n, 2, ndim)` array. No move crosses that side.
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
        """A new grid for a unit that is larger than a cell, given one of:

        Args:
            radius: Every cell whose centre is within this of a wall's centre, or a thin wall's, becomes a wall.
            footprint: A mask of the unit's shape. A cell is open if the shape, with its `[0, 0]` on that cell,
                lies on open cells of the grid and across no thin wall. No step takes any part of it through one.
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
        """A new grid with some cells changed, in time that follows those cells. This one stays as it is.

        Args:
            block: Cells that become walls.
            clear: Cells that become open. One of infinite cost then costs 1.
            cost: `(cells, values)`, with one value for all the cells or one for each.
            block_between: Pairs of cells that get a thin wall between them.
            clear_between: Pairs of cells that lose theirs.
        """
        engine = self._engine
        if block_between is not None or clear_between is not None:
            engine = with_thin_walls(engine, block_between, clear_between)
        return _grid_with(edited(engine, block, clear, cost))

    def prepare(self, progress: Callable[[float], object] | None = None) -> Grid:
        """The same grid, indexed for many queries. Costs are the same, but tied routes may differ.

        The index serves queries from one cell to another on a 2-D orthogonal or octile grid whose open
        cells all cost the same, and on most 2-D grids whose costs vary. Any other grid, and one whose index
        would pass about 200 bytes a cell, comes back as it is. Edited versions use the index where it still
        holds. Ctrl-C stops the work.

        Args:
            progress: Called now and then with the share of the work that is done, from 0 to 1.
        """
        # The index and its kernels would add a sixth to the time of `import gridway`.
        from gridway.search.index.prepared_engine import prepared

        if progress is not None and not callable(progress):
            raise ArgumentError(f"progress must be a function of one number, not {type(progress).__name__}")
        return _grid_with(prepared(self._engine, progress or (lambda share: None)))

    def save(self, file: str | os.PathLike[str]) -> None:
        """Write the grid, and its index if it is prepared. If that fails, an older file is left as it was."""
        from gridway.grid.file_format import write_engine

        with replacing(file_name(file)) as stream:
            write_engine(self._engine, stream)

    @classmethod
    def load(cls, file: str | os.PathLike[str]) -> Grid:
        """Read a grid that `save` wrote.

        Raises:
            FormatError: The file is of another kind, damaged, cut short, inconsistent or of a newer version.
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
        told = [shape_text(self.shape), f"{moves} moves"]
        if self.moves.corners != default_corners(self.moves):
            told.append(f"corners={self.moves.corners!r}")
        told.append(counted(int(walls), "wall"))
        if (sides := self._engine.terrain.thin_walls) is not None:
            told.append(counted(int(np.bitwise_count(sides).sum()) // 2, "thin wall"))
        return f"Grid({', '.join(told)}{prepared})"


def engine_of(grid: Grid) -> Engine:
    return grid._engine


def grid_of(terrain: Terrain) -> Grid:
    """A grid on a terrain that is already checked."""
    return _grid_with(Engine(Family(terrain)))


def _grid_with(engine: Engine) -> Grid:
    grid = Grid.__new__(Grid)
    grid._engine = engine
    return grid
