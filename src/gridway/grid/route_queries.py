"""The methods of Grid that find routes, distances and fields."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from gridway.base.arrays import Floats, Indices, Mask
from gridway.base.errors import ArgumentError, CellError
from gridway.base.wording import shown
from gridway.grid.field import Field, initial_from_dict, read_initial
from gridway.grid.grid_base import GridBase, read_limit
from gridway.model.cells import (
    Cells,
    cell_at,
    one_index,
    stop_indices,
)
from gridway.model.letters import Preference, read_preference
from gridway.model.obstacles import closed_cells
from gridway.model.path import Path, keep_out, refuse_smoothing
from gridway.model.plan import Plan
from gridway.search.batches import Pairs, distance_table, pair_distances, pair_paths
from gridway.search.bottleneck import bottleneck_path
from gridway.search.detours import best_path, closest_paths
from gridway.search.edits import walled
from gridway.search.engine import Engine
from gridway.search.routes import best_route
from gridway.search.ties import count_journeys

if TYPE_CHECKING:
    from gridway.fleet.traffic import Traffic


class RouteQueries(GridBase):
    __slots__ = ()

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
        prefer: Preference | None = None,
    ) -> Path | None:
        """Return the cheapest route from the start to the goal, or None if there is none.

        With several starts or goals, the result is the best route between any pair. Among tied routes, the same call
        always gives the same one.

        Args:
            start: One cell, a sequence or `(n, ndim)` array of cells, or a mask.
            goal: The same forms as `start`.
            via: Stops to make in order: `[a, b]` is a and then b, and `[[a, b]]` is either.
            avoid: Cells that are walls for this query only. A start is never avoided.
            limit: The maximum cost of the route. The search stops there.
            closest: If no goal can be reached, go to the reachable cell nearest one in a straight
                line, and mark the path as partial. A goal may then be a wall.
            among: A `Plan`, or routes with a cell for every tick, to avoid colliding with, as in `fleet`. The path
                joins one start to one goal, where it can then stay forever. It may wait, at the cost of a step.
            prefer: Every move once, as letters of `URDL`, `NESW` or `^>v<`, or as a list of offsets. The result is
                the cheapest route whose moves come lexicographically first in that order. Portals come after the
                moves, in the order of their destinations, and a wait comes last. Among starts with the same moves,
                the first is used. It cannot be combined with `closest` or `among`.

        Raises:
            CellError: A cell is outside the grid, or a start, stop or goal is on a wall.
            ArgumentError: The order in `prefer` leads around a zero-cost cycle.
        """
        engine, max_cost = self._engine, math.inf if limit is None else read_limit(limit)
        if prefer is not None and (among is not None or _read_closest(closest)):
            raise ArgumentError(f"prefer cannot be combined with {'closest' if among is None else 'among'}")
        if among is not None:
            if via is not None or _read_closest(closest):
                raise ArgumentError(f"among cannot be combined with {'closest' if via is None else 'via'}")
            found = self._path_among(start, goal, among, avoid, max_cost)
            return found and refuse_smoothing(found, "found with among, since a line would change its timing")
        has_no_options = via is None and avoid is None and closest is False and prefer is None
        if has_no_options and (found := engine.pair_path(start, goal, max_cost, Path)) is not NotImplemented:
            return found

        closest = _read_closest(closest)
        ranks = None if prefer is None else read_preference(prefer, self.moves)
        searched, starts, stops, goals, avoided = self._query(start, goal, via, avoid, closest)
        found = best_path(searched, starts, stops, goals, max_cost, closest, engine, ranks)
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
        """Return the cost of the route that `path` finds, or inf if there is none."""
        if via is None and avoid is None:
            cost = self._engine.pair_distance(start, goal, math.inf if limit is None else read_limit(limit))
            if cost is not NotImplemented:
                return cost
        path = self.path(start, goal, via=via, avoid=avoid, limit=limit)
        return math.inf if path is None else path.cost

    def count_paths(
        self,
        start: Cells,
        goal: Cells,
        *,
        via: Iterable[Cells] | None = None,
        avoid: Cells | None = None,
        limit: float | None = None,
    ) -> int:
        """Return the exact number of cheapest routes, or 0 if there is none. The arguments are as in `path`.

        A route is its sequence of cells, so two moves that join the same cells count once. It ends at the first goal
        that it reaches after its stops. Totals that differ only by rounding, such as 1 + √2 and √2 + 1, are tied.

        Raises:
            ArgumentError: A cheapest route can go around a zero-cost cycle, so there are infinitely many.

        Example:
            >>> from gridway import Grid
            >>> Grid(walls=[[0, 0, 0]] * 3).count_paths((0, 0), (2, 2))
            6
        """
        searched, starts, stops, goals, _ = self._query(start, goal, via, avoid, False)
        return count_journeys(searched, starts, stops, goals, read_limit(limit))

    def bottleneck(self, start: Cells, goal: Cells) -> Path | None:
        """Return the route whose most expensive step is cheapest (a minimax path), or None if there is none.

        Among such routes, it is the one with the lowest total cost. `path.prices.max(initial=0)` gives the cost of its
        most expensive step.

        Example:
            >>> from gridway import Grid
            >>> Grid(costs=[[1, 4, 1], [3, 3, 3]]).bottleneck((0, 0), (0, 2)).prices
            array([3., 3., 3., 1.])
        """
        return bottleneck_path(self._engine, self._engine.cells_of(start, "start"), self._engine.cells_of(goal, "goal"))

    def distances(
        self,
        starts: Cells,
        goals: Cells,
        workers: int | None = None,
        *,
        avoid: Cells | None = None,
        limit: float | None = None,
    ) -> Floats:
        """Return an array of the distance from each start to the goal at the same index, using all cores.

        Masks and sets are rejected, since order matters. Ctrl-C stops the batch, and the grid stays usable.

        Args:
            starts: A sequence or `(n, ndim)` array of cells, or one cell for every pair.
            goals: The same forms as `starts`.
            workers: The number of threads, by default one per core. Each has its own scratch memory, which the grid
                keeps for later queries.
            avoid: Cells that are walls for this query only. A start is never avoided for its own pair. A goal in
                `avoid` is an error.
            limit: The maximum cost of a route. A greater distance is inf.
        """
        return pair_distances(self._batch(starts, goals, avoid, False), workers, read_limit(limit))

    def paths(
        self,
        starts: Cells,
        goals: Cells,
        workers: int | None = None,
        *,
        avoid: Cells | None = None,
        limit: float | None = None,
        closest: bool = False,
    ) -> list[Path | None]:
        """Like `distances`, but return a list with a `Path` or None for each pair. `closest` is as in `path`."""
        max_cost, closest = read_limit(limit), _read_closest(closest)
        return (closest_paths if closest else pair_paths)(self._batch(starts, goals, avoid, closest), workers, max_cost)

    def table(self, starts: Cells, goals: Cells, workers: int | None = None, *, limit: float | None = None) -> Floats:
        """Return the distance from every start to every goal, with one row per start.

        `workers` and `limit` are as in `distances`. It searches pair by pair or, if that is faster, from each cell of
        the shorter list. Without a `limit`, one unreachable cell then makes each search cover its whole region.

        Example:
            >>> from gridway import Grid
            >>> Grid(walls=[[0, 0, 0]]).table([(0, 0), (0, 1)], [(0, 1), (0, 2)])
            array([[1., 2.],
                   [0., 1.]])
        """
        engine, max_cost = self._engine, read_limit(limit)
        return distance_table(
            engine, engine.cells_of(starts, "start"), engine.cells_of(goals, "goal"), workers, max_cost
        )

    def fleet(
        self, starts: Cells, goals: Cells, *, improve: float = 1.0, timeout: float = 60, seed: int = 0
    ) -> Plan | None:
        """Return a plan of collision-free routes for many agents, or None if it is proven that none exists.

        The plan need not be optimal. Each move or wait takes one tick (time step), so all steps must cost the same. No
        two agents share a cell, swap cells or cross diagonals, but one may follow another. An agent stays at its goal.

        Args:
            starts: A sequence or `(n, ndim)` array of cells, one for each agent.
            goals: The same forms as `starts`.
            improve: The maximum number of seconds to spend, on all cores, improving the first plan and its lower bound.
                With 0, the plan depends only on the seed.
            timeout: The maximum number of seconds to spend finding a first plan.
            seed: The random seed, which breaks ties.

        Raises:
            LimitError: No plan was found or ruled out within the timeout or the memory limit.
        """
        from gridway.fleet.planner import plan_fleet

        return plan_fleet(self._engine.terrain, *self._pairs(starts, goals), improve, timeout, seed)

    def traffic(self, starts: Cells, seed: int = 0) -> Traffic:
        """Return a `Traffic`, which moves agents one tick at a time toward goals that may keep changing.

        The routes need not be optimal. It works on the same grids as `fleet`, and avoids the same collisions. The same
        seed and goals give the same moves.

        Args:
            starts: A sequence or `(n, ndim)` array of cells, one for each agent.
            seed: The random seed, which breaks ties.
        """
        from gridway.fleet.traffic import Traffic

        return Traffic(self._engine, starts, seed)

    def field(
        self,
        sources: Cells | None = None,
        limit: float | None = None,
        *,
        toward: Cells | None = None,
        initial: ArrayLike | None = None,
        avoid: Cells | None = None,
    ) -> Field:
        """Return a `Field`: every cell's cheapest route from the nearest source or, with `toward`, to the nearest goal.

        The two directions differ when costs vary, since the cell entered is paid for, and when steps are one-way.

        Args:
            sources: One cell, a sequence or `(n, ndim)` array of cells, a mask, or a dict of each cell's `initial`.
            limit: Cells whose total, `initial` included, is more than this stay unreached. The search stops there.
            toward: Goals, in place of sources.
            initial: The total that each source or goal starts with, which may be negative: one number each, or an
                array of the grid's shape that is read at those cells. inf leaves a cell out.
            avoid: Cells that are walls for this field only. A source is never avoided, but an avoided goal is left out.
        """
        if (sources is None) == (toward is None):
            raise ArgumentError("a field needs either sources or toward=goals")
        given, role = (sources, "source") if toward is None else (toward, "goal")
        ends = self._engine.cells_of(given, role)
        if initial is None and type(given) is not tuple and isinstance(given, Mapping):
            initial = initial_from_dict(given, role)
        totals = None if initial is None else read_initial(initial, ends, self.shape, role)
        max_cost = read_limit(limit) if initial is None else _read_signed_limit(limit)
        engine = self._engine if avoid is None else self._avoiding(avoid, ends if toward is None else ends[:0])
        if engine is not self._engine and (covered := engine.cells.blocked_at(ends)).any():
            totals = np.where(covered, math.inf, 0 if totals is None else totals)
        return Field(engine, ends, max_cost, toward is not None, totals)

    def on_best_paths(self, start: Cells, goal: Cells) -> Mask:
        """Return a mask of every cell that lies on some cheapest route from the start to the goal."""
        starts, goals = self._engine.cells_of(start, "start"), self._engine.cells_of(goal, "goal")
        best, _ = best_route(self._engine, starts, goals, math.inf)
        if best == math.inf:
            return np.zeros(self.shape, bool)
        through = Field(self._engine, starts, best, False).distance + Field(self._engine, goals, best, True).distance
        return through <= self._engine.rounding.widened(best)

    def _query(
        self, start: Cells, goal: Cells, via: Iterable[Cells] | None, avoid: Cells | None, closest: bool
    ) -> tuple[Engine, Indices, list[Indices], Indices, Indices | None]:
        """Return the engine to search, the starts, the open cells of each stop, the goals, and the avoided cells."""
        engine = self._engine
        starts, goals = engine.cells_of(start, "start"), engine.cells_of(goal, "goal", walls=closest)
        stops = stop_indices(via, self.shape, engine.cells.blocked_at)
        avoided = self._avoided(avoid, starts)
        searched = engine if avoided is None else walled(engine, avoided.tolist())
        if searched is not engine and not closest and (covered := searched.cells.blocked_at(goals)).any():
            raise _avoided_goal(cell_at(goals[covered.argmax()], self.shape))
        return searched, starts, [stop[~searched.cells.blocked_at(stop)] for stop in stops], goals, avoided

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

    def _batch(self, starts: Cells, goals: Cells, avoid: Cells | None, closest: bool) -> Pairs:
        firsts, lasts = self._pairs(starts, goals, closest)
        pairs = Pairs(self._engine, firsts, lasts, self._avoided(avoid, firsts[:0]))
        if avoid is not None and not closest and (covered := pairs.has_closed_goal()).any():
            raise _avoided_goal(cell_at(lasts[covered.argmax()], self.shape))
        return pairs

    def _avoiding(self, avoid: Cells | None, exempt: Indices) -> Engine:
        avoided = self._avoided(avoid, exempt)
        return self._engine if avoided is None else walled(self._engine, avoided.tolist())

    def _avoided(self, avoid: Cells | None, exempt: Indices) -> Indices | None:
        if avoid is None:
            return None
        avoided = self._engine.cells_of(avoid, "a cell to avoid", walls=True)
        is_exempt = avoided == exempt[0] if len(exempt) == 1 else np.isin(avoided, exempt)
        return avoided[~is_exempt]


def _avoided_goal(cell: tuple[int, ...]) -> CellError:
    return CellError(f"goal {cell} is in avoid, so it counts as a wall; pass closest=True to get near it")


def _read_closest(closest: object) -> bool:
    if not isinstance(closest, bool | np.bool_):
        raise ArgumentError(f"closest must be True or False, not {shown(closest)}")
    return bool(closest)


def _read_signed_limit(limit: float | None) -> float:
    if isinstance(limit, Real) and limit < 0:
        return -read_limit(-limit)
    return read_limit(limit)
