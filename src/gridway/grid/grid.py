"""Grid: the public face of a terrain and its engine."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gridway.base.arguments import amount
from gridway.base.arrays import Floats, Indices, Ints, Mask
from gridway.base.atomic_write import file_name, replacing
from gridway.base.errors import ArgumentError, CellError
from gridway.base.wording import shape_text, shown
from gridway.grid.field import Field, initial_from_dict, read_initial
from gridway.grid.pickling import engine_state, restored_engine
from gridway.model.cells import (
    Cell,
    Cells,
    Point,
    cell_at,
    cells_at,
    is_one_cell,
    one_index,
    stop_indices,
)
from gridway.model.moves import MoveName, Moves
from gridway.model.obstacles import closed_cells
from gridway.model.path import Path, keep_out, refuse_smoothing
from gridway.model.plan import Plan
from gridway.model.polyline import Polyline
from gridway.model.terrain import Charge, Portal, Spacing, Terrain, read_footprint, read_terrain
from gridway.model.thin_walls import CellPairs, pairs_of
from gridway.search.batches import distance_table, pair_distances, pair_paths
from gridway.search.bottleneck import bottleneck_path
from gridway.search.clearance import inflated_walls, nearest_open, squared_gaps
from gridway.search.detours import best_path
from gridway.search.edits import edited, walled, with_thin_walls
from gridway.search.engine import Engine
from gridway.search.family import Family
from gridway.search.footprints import misfits
from gridway.search.lines.any_angle import shortest_curve
from gridway.search.lines.sight import sees, visible
from gridway.search.lines.smoothing import smooth
from gridway.search.regions import chokepoints, region_labels


class Grid:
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
            units, a king's diagonal too, and so is every straight-line distance.
        thin_walls: Pairs of cells that share a side, or an `(n, 2, ndim)` array. No move crosses that side.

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
        charge: Charge | None = None,
        spacing: Spacing | None = None,
        thin_walls: CellPairs | None = None,
    ) -> None:
        terrain = read_terrain(walls, costs, moves, move_costs, wrap, portals, charge, spacing, thin_walls)
        self._engine = Engine(Family(terrain))

    @property
    def shape(self) -> tuple[int, ...]:
        """The size of each axis."""
        return self._engine.base.shape

    @property
    def walls(self) -> Mask:
        """A read-only mask of the cells that cannot be entered, those of infinite cost included."""
        return self._engine.terrain.blocked.view()

    @property
    def thin_walls(self) -> Ints:
        """The two cells beside each thin wall, in an array of shape `(n, 2, ndim)`."""
        return pairs_of(self._engine.terrain.thin_walls, self.moves, self.wrap)

    @property
    def costs(self) -> Floats | None:
        """The read-only costs, or None if none were given."""
        costs = self._engine.terrain.wide_costs
        return None if costs is None else costs.view()

    @property
    def moves(self) -> Moves:
        """The move set."""
        return self._engine.base.moves

    @property
    def move_costs(self) -> Floats | None:
        """The read-only length of each move from each cell, or None if none were given."""
        move_costs = self._engine.base.move_costs
        return None if move_costs is None else move_costs.view()

    @property
    def charge(self) -> Charge:
        """Which cells a step pays for: `"entered"` or `"crossed"`."""
        return self._engine.base.charge

    @property
    def spacing(self) -> tuple[float, ...]:
        """A cell's size along each axis: ones, if none was given."""
        return self._engine.base.spacing

    @property
    def wrap(self) -> tuple[bool, ...]:
        """Whether each axis wraps."""
        return self._engine.base.wrap

    @property
    def portals(self) -> tuple[tuple[tuple[int, ...], tuple[int, ...], float], ...]:
        """The `(from_cell, to_cell, cost)` triples."""
        *ends, costs = self._engine.base.portals
        starts, exits = (map(tuple, cells_at(cells, self.shape).tolist()) for cells in ends)
        return tuple(zip(starts, exits, costs.tolist(), strict=True))

    def path(
        self,
        start: Cells,
        goal: Cells,
        *,
        via: Iterable[Cells] | None = None,
        avoid: Cells | None = None,
        limit: float | None = None,
        closest: bool = False,
        among: Plan | Iterable[Path | Cells] | None = None,
    ) -> Path | None:
        """The cheapest route, or None if there is none. Several starts or goals give the best pair.

        Args:
            start: One cell, a sequence or `(n, ndim)` array of cells, or a mask.
            goal: The same.
            via: Stops to make in order: `[a, b]` is a and then b, and `[[a, b]]` is either.
            avoid: Cells that are walls for this query alone. A start is never one.
            limit: The most that the route may cost. It also bounds the work.
            closest: If no goal can be reached, go to the reachable cell nearest one in a straight
                line, and mark the path as partial. A goal may then be a wall.
            among: A `Plan`, or routes with a cell for every tick, to keep clear of as in `fleet`. The path joins
                one start to one goal, where it can then stay for good. It may wait, at the price of a step.

        Raises:
            CellError: A cell is outside the grid, or a start, stop or goal is on a wall.
        """
        engine, most = self._engine, math.inf if limit is None else _read_limit(limit)
        if among is not None:
            if via is not None or _read_closest(closest):
                raise ArgumentError(f"among cannot be combined with {'closest' if via is None else 'via'}")
            found = self._path_among(start, goal, among, avoid, most)
            return found and refuse_smoothing(found, "found with among, since a line would change its timing")
        is_plain = via is None and avoid is None and closest is False
        if is_plain and (found := engine.pair_path(start, goal, most, Path)) is not NotImplemented:
            return found

        closest = _read_closest(closest)
        starts, goals = self._engine.cells_of(start, "start"), self._engine.cells_of(goal, "goal", walls=closest)
        stops = stop_indices(via, self.shape, engine.cells.blocked_at)
        avoided = self._avoided(avoid, starts)
        searched = engine if avoided is None else walled(engine, avoided.tolist())
        if searched is not engine and not closest and (covered := searched.cells.blocked_at(goals)).any():
            cell = cell_at(goals[covered.argmax()], self.shape)
            raise CellError(f"goal {cell} is in avoid, so it is on a wall; with closest=True it may be")
        found = best_path(searched, starts, stops, goals, most, closest, engine)
        if found is None or avoided is None:
            return found
        return keep_out(found, closed_cells(avoided, found.cells, self.shape))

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
        if via is None and avoid is None:
            cost = self._engine.pair_distance(start, goal, math.inf if limit is None else _read_limit(limit))
            if cost is not NotImplemented:
                return cost
        path = self.path(start, goal, via=via, avoid=avoid, limit=limit)
        return math.inf if path is None else path.cost

    def bottleneck(self, start: Cells, goal: Cells) -> Path | None:
        """The route whose dearest step is cheapest and, of those, the cheapest. None if there is no route.

        Example:
            >>> Grid(costs=[[1, 4, 1], [3, 3, 3]]).bottleneck((0, 0), (0, 2)).prices
            array([3., 3., 3., 1.])
        """
        return bottleneck_path(self._engine, self._engine.cells_of(start, "start"), self._engine.cells_of(goal, "goal"))

    def distances(
        self, starts: Cells, goals: Cells, workers: int | None = None, *, limit: float | None = None
    ) -> Floats:
        """The distance from each start to the goal at the same position.

        Args:
            starts: A sequence or `(n, ndim)` array of cells, or one cell for every pair.
            goals: The same.
            workers: How many threads to use; by default one for each core.
            limit: The most that a route may cost.
        """
        return pair_distances(self._engine, *self._pairs(starts, goals), workers, _read_limit(limit))

    def paths(
        self,
        starts: Cells,
        goals: Cells,
        workers: int | None = None,
        *,
        limit: float | None = None,
        closest: bool = False,
    ) -> list[Path | None]:
        """As `distances`, but the whole route for each pair, or None. `closest` is as in `path`."""
        engine, most, closest = self._engine, _read_limit(limit), _read_closest(closest)
        firsts, lasts = self._pairs(starts, goals, closest)
        if not closest:
            return pair_paths(engine, firsts, lasts, workers, most)
        is_open = ~engine.cells.blocked_at(lasts)
        found = iter(pair_paths(engine, firsts[is_open], lasts[is_open], workers, most))
        return [
            (next(found) if searched else None) or best_path(engine, first, [], last, most, True, engine)
            for first, last, searched in zip(firsts[:, None], lasts[:, None], is_open, strict=True)
        ]

    def table(self, starts: Cells, goals: Cells, workers: int | None = None) -> Floats:
        """The distance from every start to every goal, with a row for each start. `workers` is as in `distances`.

        Example:
            >>> Grid(walls=[[0, 0, 0]]).table([(0, 0), (0, 1)], [(0, 1), (0, 2)])
            array([[1., 2.],
                   [0., 1.]])
        """
        return distance_table(
            self._engine, self._engine.cells_of(starts, "start"), self._engine.cells_of(goals, "goal"), workers
        )

    def fleet(
        self, starts: Cells, goals: Cells, *, improve: float = 1.0, timeout: float = 60, seed: int = 0
    ) -> Plan | None:
        """Routes for many agents who never collide, which need not be the best; None if it is proved that none exist.

        Each move or wait takes a tick, so all steps must cost the same. No two agents share a cell, swap cells or
        cross diagonals, but one may follow another. An agent stays at its goal.

        Args:
            starts: A sequence or `(n, ndim)` array of cells, one for each agent.
            goals: The same.
            improve: The most seconds to spend, on all cores, on bettering the first plan and raising its lower bound.
                With 0, the plan depends on the seed alone.
            timeout: The most seconds to spend on finding a first plan.
            seed: Decides the ties.

        Raises:
            LimitError: No plan was found, nor ruled out, within the timeout or the limit of memory.
        """
        from gridway.fleet.planner import plan_fleet

        return plan_fleet(self._engine.terrain, *self._pairs(starts, goals), improve, timeout, seed)

    def field(
        self,
        sources: Cells | None = None,
        limit: float | None = None,
        *,
        toward: Cells | None = None,
        initial: ArrayLike | None = None,
        avoid: Cells | None = None,
    ) -> Field:
        """Every cell's best route from the nearest source or, with `toward`, to the nearest goal.

        The two differ where costs or moves are one-sided.

        Args:
            sources: One cell, a sequence or `(n, ndim)` array of cells, a mask, or a dict of each cell's `initial`.
            limit: Cells whose total, `initial` included, is more than this stay unreached. It also bounds the work.
            toward: Goals, in place of sources.
            initial: The total that each source or goal starts with, which may be negative: one number each, or an
                array of the grid's shape that is read at those cells.
            avoid: Cells that are walls for this field alone. A source is never one, but a goal may be.
        """
        if (sources is None) == (toward is None):
            raise ArgumentError("a field needs either sources or toward=goals")
        given, role = (sources, "source") if toward is None else (toward, "goal")
        ends = self._engine.cells_of(given, role)
        if isinstance(given, Mapping) and initial is None:
            initial = initial_from_dict(given, role)
        totals = None if initial is None else read_initial(initial, ends, self.shape, role)
        most = _read_limit(limit) if initial is None else _read_signed_limit(limit)
        engine = self._avoiding(avoid, ends if toward is None else ends[:0])
        if engine is not self._engine and (covered := engine.cells.blocked_at(ends)).any():
            totals = np.where(covered, math.inf, 0 if totals is None else totals)
        return Field(engine, ends, most, toward is not None, totals)

    def on_best_paths(self, start: Cells, goal: Cells) -> Mask:
        """A mask of every cell that lies on some cheapest route from the start to the goal."""
        starts, goals = self._engine.cells_of(start, "start"), self._engine.cells_of(goal, "goal")
        best, _ = self._engine.best_route(starts, goals, math.inf)
        if best == math.inf:
            return np.zeros(self.shape, bool)
        through = Field(self._engine, starts, best, False).distance + Field(self._engine, goals, best, True).distance
        return through <= self._engine.widened(best)

    def any_angle(self, start: Point, goal: Point) -> Polyline | None:
        """The shortest curve between two cells or points, or None. It may touch walls, but not pass between two.

        It needs a 2-D grid whose open cells all cost the same, with no wrap, portals or `move_costs`.

        Example:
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
            self._engine, one_index(cell, self.shape, "the cell") if index < 0 else index, _read_limit(radius, "radius")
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
        """Each cell's straight-line distance to the nearest wall's centre, or inf. The grid's edge is no wall."""
        return np.sqrt(squared_gaps(self._engine.terrain, self.walls), order="C")

    def inflate(self, radius: float | None = None, *, footprint: ArrayLike | None = None) -> Grid:
        """A new grid for a unit that is larger than a cell, given one of:

        Args:
            radius: Every cell whose centre is within this of a wall's centre becomes a wall.
            footprint: A mask of the unit's shape. A cell is open if the shape, with its `[0, 0]` on that cell,
                lies on open cells of the grid.
        """
        terrain = self._engine.terrain
        if (radius is None) == (footprint is None):
            raise ArgumentError("inflate needs either a radius or a footprint")
        if footprint is None:
            return grid_of(replace(terrain, walls=inflated_walls(terrain, amount(radius, "radius"))))
        return grid_of(replace(terrain, walls=misfits(terrain, read_footprint(footprint, terrain))))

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
        return f"Grid({shape_text(self.shape)}, {moves} moves, {walls:,} wall{'' if walls == 1 else 's'}{prepared})"

    def _pairs(
        self,
        starts: Cells,
        goals: Cells,
        to_walls: bool = False,
        from_walls: bool = False,
        roles: tuple[str, str] = ("start", "goal"),
    ) -> tuple[Indices, Indices]:
        firsts = self._engine.cells_of(starts, roles[0], walls=from_walls, masks=False)
        lasts = self._engine.cells_of(goals, roles[1], walls=to_walls, masks=False)
        if len(firsts) == 1 and is_one_cell(starts):
            firsts = np.repeat(firsts, len(lasts))
        elif len(lasts) == 1 and is_one_cell(goals):
            lasts = np.repeat(lasts, len(firsts))
        if len(firsts) != len(lasts):
            both = " and ".join(f"{role}s" if len(role) > 1 else role for role in roles)
            raise ArgumentError(f"{both} are paired, but there are {len(firsts)} and {len(lasts)}")
        return firsts, lasts

    def _path_among(self, start: Cells, goal: Cells, among: object, avoid: Cells | None, limit: float) -> Path | None:
        from gridway.fleet.among import path_among

        store = self._engine.cells
        first, last = store.open_index(start), store.open_index(goal)
        if first < 0 or last < 0:
            first = one_index(start, self.shape, "with among, the start", store.blocked_at)
            last = one_index(goal, self.shape, "with among, the goal", store.blocked_at)
        avoided = np.empty(0, np.int32)
        if avoid is not None:
            avoided = self._engine.cells_of(avoid, "a cell to avoid", walls=True)
            if last in (avoided := avoided[avoided != first]):
                raise CellError(f"goal {cell_at(last, self.shape)} is in avoid, so it is on a wall")
        return path_among(self._engine.terrain, first, last, among, avoided, limit)

    def _avoiding(self, avoid: Cells | None, spared: Indices) -> Engine:
        avoided = self._avoided(avoid, spared)
        return self._engine if avoided is None else walled(self._engine, avoided.tolist())

    def _avoided(self, avoid: Cells | None, spared: Indices) -> Indices | None:
        if avoid is None:
            return None
        avoided = self._engine.cells_of(avoid, "a cell to avoid", walls=True)
        is_spared = avoided == spared[0] if len(spared) == 1 else np.isin(avoided, spared)
        return avoided[~is_spared]


def _read_closest(closest: object) -> bool:
    if not isinstance(closest, bool | np.bool_):
        raise ArgumentError(f"closest must be True or False, not {shown(closest)}")
    return bool(closest)


def _read_signed_limit(limit: float | None) -> float:
    if isinstance(limit, Real) and limit < 0:
        return -amount(-limit, "limit", endless=True)
    return _read_limit(limit)


def _read_limit(limit: float | None, name: str = "limit") -> float:
    if type(limit) is int and 0 <= limit < 2**53:
        return float(limit)
    return math.inf if limit is None else amount(limit, name, endless=True)


def engine_of(grid: Grid) -> Engine:
    return grid._engine


def grid_of(terrain: Terrain) -> Grid:
    """A grid on a terrain that is already checked."""
    return _grid_with(Engine(Family(terrain)))


def _grid_with(engine: Engine) -> Grid:
    grid = Grid.__new__(Grid)
    grid._engine = engine
    return grid
