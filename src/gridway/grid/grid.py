"""Grid: the public face of a terrain and its engine."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gridway.base.arguments import amount
from gridway.base.arrays import Floats, Indices, Mask
from gridway.base.atomic_write import file_name, replacing
from gridway.base.errors import ArgumentError, CellError
from gridway.base.wording import shape_text, shown
from gridway.grid.field import Field
from gridway.grid.pickling import engine_state, restored_engine
from gridway.model.cells import Cells, cell_at, cell_indices, plain_index, stop_indices
from gridway.model.edits import edited
from gridway.model.moves import MoveName, Moves
from gridway.model.path import Path, route_to_path
from gridway.model.terrain import Portal, Terrain, read_terrain
from gridway.search.batches import distance_table, pair_distances, pair_paths
from gridway.search.clearance import inflated_walls
from gridway.search.detours import best_path
from gridway.search.engine import Engine
from gridway.search.regions import region_labels


class Grid:
    """A 2-D or 3-D grid to search. It copies its arrays, never changes, and may be shared between threads.

    A cell is `(row, col)`. A step costs the move's length times the cost of the cell entered.

    Args:
        walls: Nonzero where a cell cannot be entered.
        costs: The cost of entering each cell: 0 is free of charge and inf is a wall.
        moves: `"orthogonal"`, `"king"`, `"octile"`, `"knight"`, `"hex"` or a `Moves`.
        move_costs: The length of each move when leaving each cell, of shape `(*shape, len(moves))`.
            It replaces the moves' own lengths, and inf forbids a move.
        wrap: Whether opposite edges join: one bool, or one for each axis.
        portals: `(from_cell, to_cell, cost)` triples, each an optional one-way step at just that cost.

    Example:
        >>> Grid(costs=[[1, 9, 1], [1, 1, 1]]).path((0, 0), (0, 2))
        Path(cost=4, steps=4, from (0, 0) to (0, 2))
    """

    __slots__ = ("_engine",)

    def __init__(
        self,
        *,
        walls: ArrayLike | None = None,
        costs: ArrayLike | None = None,
        moves: MoveName | Moves = "orthogonal",
        move_costs: ArrayLike | None = None,
        wrap: bool | Sequence[bool] = False,
        portals: Iterable[Portal] | None = None,
    ) -> None:
        self._engine = Engine(read_terrain(walls, costs, moves, move_costs, wrap, portals))

    @property
    def shape(self) -> tuple[int, ...]:
        """The size of each axis."""
        return self._engine.terrain.shape

    @property
    def walls(self) -> Mask:
        """A read-only mask of the cells that cannot be entered, those of infinite cost included."""
        return self._engine.terrain.blocked.view()

    @property
    def costs(self) -> Floats | None:
        """The read-only costs, or None if none were given."""
        costs = self._engine.terrain.costs
        return None if costs is None else costs.view()

    @property
    def moves(self) -> Moves:
        """The move set."""
        return self._engine.terrain.moves

    @property
    def move_costs(self) -> Floats | None:
        """The read-only length of each move from each cell, or None if none were given."""
        move_costs = self._engine.terrain.move_costs
        return None if move_costs is None else move_costs.view()

    @property
    def wrap(self) -> tuple[bool, ...]:
        """Whether each axis wraps."""
        return self._engine.terrain.wrap

    @property
    def portals(self) -> tuple[tuple[tuple[int, ...], tuple[int, ...], float], ...]:
        """The `(from_cell, to_cell, cost)` triples."""
        return tuple(
            (cell_at(start, self.shape), cell_at(end, self.shape), float(cost))
            for start, end, cost in zip(*self._engine.terrain.portals, strict=True)
        )

    def path(
        self,
        start: Cells,
        goal: Cells,
        *,
        via: Iterable[Cells] | None = None,
        avoid: Cells | None = None,
        limit: float | None = None,
        closest: bool = False,
    ) -> Path | None:
        """The cheapest route, or None if there is none. Several starts or goals give the best pair.

        Args:
            start: One cell, a sequence or `(n, ndim)` array of cells, or a mask.
            goal: The same.
            via: Stops to make in order: `[a, b]` is a and then b, and `[[a, b]]` is either.
            avoid: Cells that are walls for this query alone.
            limit: The most that the route may cost. It also bounds the work.
            closest: If no goal can be reached, go to the reachable cell nearest one in a straight
                line, and mark the path as partial.

        Raises:
            CellError: A cell is outside the grid, or a start, stop or goal is on a wall.
        """
        engine = self._engine
        terrain = engine.terrain
        most = _read_limit(limit)
        if closest is not False and not isinstance(closest, bool | np.bool_):
            raise ArgumentError(f"closest must be True or False, not {shown(closest)}")
        if via is None and avoid is None and not closest:
            first, last = plain_index(start, terrain.blocked), plain_index(goal, terrain.blocked)
            if first >= 0 and last >= 0:
                cost, route = engine.route(first, last, most)
                return None if route is None else route_to_path(terrain, cost, route)

        starts, goals = self._open(start, "start"), self._open(goal, "goal")
        stops = stop_indices(via, terrain.blocked)
        avoided = self._avoided(avoid, {"start": starts, "goal": goals})
        return best_path(engine, starts, stops, goals, avoided, most, bool(closest))

    def distance(
        self,
        start: Cells,
        goal: Cells,
        *,
        via: Iterable[Cells] | None = None,
        avoid: Cells | None = None,
        limit: float | None = None,
    ) -> float:
        """The cost of the route that `path` finds, or inf if there is none."""
        blocked = self._engine.terrain.blocked
        first, last = plain_index(start, blocked), plain_index(goal, blocked)
        if first >= 0 and last >= 0 and via is None and avoid is None:
            return self._engine.distance(first, last, _read_limit(limit))
        path = self.path(start, goal, via=via, avoid=avoid, limit=limit)
        return math.inf if path is None else path.cost

    def distances(self, starts: Cells, goals: Cells, workers: int | None = None) -> Floats:
        """The distance from each start to the goal at the same position.

        Args:
            starts: A sequence or `(n, ndim)` array of cells, or one cell for every pair.
            goals: The same.
            workers: How many threads to use; by default one for each core.
        """
        return pair_distances(self._engine, *self._pairs(starts, goals), workers)

    def paths(self, starts: Cells, goals: Cells, workers: int | None = None) -> list[Path | None]:
        """As `distances`, but the whole route for each pair, or None."""
        return pair_paths(self._engine, *self._pairs(starts, goals), workers)

    def table(self, starts: Cells, goals: Cells, workers: int | None = None) -> Floats:
        """The distance from every start to every goal, with a row for each start. `workers` is as in `distances`.

        Example:
            >>> Grid(walls=[[0, 0, 0]]).table([(0, 0), (0, 1)], [(0, 1), (0, 2)])
            array([[1., 2.],
                   [0., 1.]])
        """
        return distance_table(self._engine, self._open(starts, "start"), self._open(goals, "goal"), workers)

    def field(self, sources: Cells | None = None, limit: float | None = None, *, toward: Cells | None = None) -> Field:
        """Every cell's best route from the nearest source or, with `toward`, to the nearest goal.

        The two differ where costs or moves are one-sided. Cells that cost more than `limit` stay unreached.
        """
        if (sources is None) == (toward is None):
            raise ArgumentError("a field needs either sources or toward=goals")
        ends = self._open(sources, "source") if toward is None else self._open(toward, "goal")
        return Field(self._engine, ends, _read_limit(limit), backward=toward is not None)

    def on_best_paths(self, start: Cells, goal: Cells) -> Mask:
        """A mask of every cell that lies on some cheapest route from the start to the goal."""
        starts, goals = self._open(start, "start"), self._open(goal, "goal")
        best, _ = self._engine.best_route(starts, goals, math.inf)
        if best == math.inf:
            return np.zeros(self.shape, bool)
        through = Field(self._engine, starts, best, False).distance + Field(self._engine, goals, best, True).distance
        return through <= self._engine.widened(best)

    def regions(self) -> Indices:
        """Each open cell's region, numbered from 1 in array order, and 0 for walls.

        No route leaves a region. Unless some moves are one-way, any two cells of one are joined by a route.
        """
        return region_labels(self._engine.terrain)

    def inflate(self, radius: float) -> Grid:
        """A new grid that walls off every cell whose centre is within `radius` cells of a wall's centre."""
        terrain = self._engine.terrain
        return grid_of(replace(terrain, walls=inflated_walls(terrain, amount(radius, "radius"))))

    def edit(
        self,
        *,
        block: Cells | None = None,
        clear: Cells | None = None,
        cost: tuple[Cells, ArrayLike] | None = None,
    ) -> Grid:
        """A new grid with some cells changed.

        Args:
            block: Cells that become walls.
            clear: Cells that become open. One of infinite cost then costs 1.
            cost: `(cells, values)`, with one value for all the cells or one for each.
        """
        return grid_of(edited(self._engine.terrain, block, clear, cost))

    def prepare(self, progress: Callable[[float], object] | None = None) -> Grid:
        """The same grid, indexed for many queries. Costs are the same, but tied routes may differ.

        The index serves queries from one cell to another on a 2-D orthogonal or octile grid whose open
        cells all cost the same. Any other grid, and one whose index would pass 200 bytes a cell, comes
        back as it is. Ctrl-C stops the work.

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
        return f"Grid({shape_text(self.shape)}, {moves} moves, {walls:,} wall{'' if walls == 1 else 's'}{prepared})"

    def _open(self, cells: object, role: str, masks: bool = True) -> Indices:
        blocked = self._engine.terrain.blocked
        if (index := plain_index(cells, blocked)) >= 0:
            return np.array([index], np.int32)
        return cell_indices(cells, blocked.shape, role, blocked, masks=masks)

    def _pairs(self, starts: Cells, goals: Cells) -> tuple[Indices, Indices]:
        firsts, lasts = self._open(starts, "start", masks=False), self._open(goals, "goal", masks=False)
        if len(firsts) == 1 and _is_one_cell(starts):
            firsts = np.repeat(firsts, len(lasts))
        elif len(lasts) == 1 and _is_one_cell(goals):
            lasts = np.repeat(lasts, len(firsts))
        if len(firsts) != len(lasts):
            raise ArgumentError(f"starts and goals are paired, but there are {len(firsts)} and {len(lasts)}")
        return firsts, lasts

    def _avoided(self, avoid: Cells | None, ends: dict[str, Indices]) -> Indices:
        if avoid is None:
            return np.empty(0, np.int32)
        avoided = cell_indices(avoid, self.shape, "a cell to avoid")
        for role, cells in ends.items():
            if len(covered := cells[np.isin(cells, avoided)]):
                raise CellError(f"{role} {cell_at(covered[0], self.shape)} is in avoid, so it is on a wall")
        return avoided


def _read_limit(limit: float | None) -> float:
    return math.inf if limit is None else amount(limit, "limit", endless=True)


def _is_one_cell(cells: Cells) -> bool:
    return isinstance(cells, Sequence | np.ndarray) and np.ndim(cells) == 1


def engine_of(grid: Grid) -> Engine:
    return grid._engine


def grid_of(terrain: Terrain) -> Grid:
    """A grid on a terrain that is already checked."""
    return _grid_with(Engine(terrain))


def _grid_with(engine: Engine) -> Grid:
    grid = Grid.__new__(Grid)
    grid._engine = engine
    return grid
