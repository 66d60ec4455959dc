"""Routes one more agent among fixed routes, which are its moving obstacles."""

import itertools
import weakref
from dataclasses import replace
from functools import partial

import numpy as np

from gridway.base.arguments import is_list
from gridway.base.arrays import Indices, Ints, Mask
from gridway.base.errors import ArgumentError, LimitError
from gridway.base.wording import shown
from gridway.fleet.fixed_routes import FixedRoutes
from gridway.fleet.graph import FleetGraph, graph_of
from gridway.fleet.problem import FAR
from gridway.fleet.steps import chunks, neighbours, open_indices
from gridway.model.cells import cell_indices, cells_at
from gridway.model.path import Event, Path, route_to_path
from gridway.model.plan import Plan
from gridway.model.strides import BY_WAIT
from gridway.model.terrain import Terrain

# A cache by the id of a plan. An entry is removed when its plan is freed.
_fixed_routes: dict[int, FixedRoutes] = {}

NO_STEPS = np.empty((0, 2), np.int32)


def path_among(terrain: Terrain, start: int, goal: int, among: object, avoided: Indices, limit: float) -> Path | None:
    """Return the quickest route after which the agent can stay on its goal. `start` and `goal` are flat indices."""
    try:
        graph = graph_of(terrain, "among")
    except (ArgumentError, LimitError):
        if not len(avoided):
            raise
        # The avoided cells may be the only reason why the grid is unsuitable, for example its only expensive cells.
        terrain = replace(terrain, walls=_with_walls(terrain.walls, avoided))
        graph = graph_of(terrain, "among")
    closed = NO_STEPS
    if len(avoided):
        avoided = avoided[graph.open_nodes(avoided) >= 0]
        closed = _steps_past(terrain, graph, avoided)
    step_cost = graph.step_cost
    ticks = int(min(limit / step_cost + 1, FAR - 1)) if step_cost else FAR - 1
    indices = _fixed_routes_of(terrain, graph, among).route(start, goal, ticks, avoided, closed)
    if indices is None or (cost := step_cost * (len(indices) - 1)) > limit * (1 + 1e-15):
        return None
    route = graph.cells_of(graph.nodes.take(indices))
    events = partial(_waits, route)
    if not terrain.is_regular:
        route = np.column_stack([route, np.append(0, _moves_along(terrain, graph, indices, avoided))])
    return route_to_path(terrain, cost, route, events, step_costs=partial(np.full, len(indices) - 1, step_cost))


def _with_walls(walls: Mask, indices: Indices) -> Mask:
    walls = walls.copy()
    walls.ravel()[indices] = True
    return walls


def _steps_past(terrain: Terrain, graph: FleetGraph, avoided: Indices) -> Indices:
    """Rows of node and move, for the steps that would cut the corner of an avoided cell where that is forbidden."""
    if terrain.moves.cuts_corners:
        return NO_STEPS
    blocked, cells = _with_walls(terrain.blocked, avoided), cells_at(avoided, terrain.shape)
    offsets = itertools.product((-1, 0, 1), repeat=len(terrain.shape))
    beside = np.unique([open_indices(terrain, blocked, cells - offset) for offset in offsets])
    beside, closed = beside[beside >= 0], [NO_STEPS]
    for chunk in chunks(len(beside), graph.moves):
        tails = beside[chunk]
        shifts = graph.forward[graph.patterns[graph.nodes[tails]]]
        # On a short wrapped axis, another move may still lead to the same cell.
        is_kept = ((tails[:, None] + shifts)[:, :, None] == neighbours(terrain, blocked, tails)[:, None]).any(axis=2)
        rows, moves = np.nonzero((shifts != 0) & ~is_kept)
        closed.append(np.column_stack([graph.nodes[tails[rows]], moves]).astype(np.int32))
    return np.concatenate(closed)


def _moves_along(terrain: Terrain, graph: FleetGraph, indices: Indices | Ints, avoided: Indices) -> Ints:
    tails, heads = indices[:-1].astype(np.int32), indices[1:]
    if len(avoided) and not terrain.moves.cuts_corners:
        targets = neighbours(terrain, _with_walls(terrain.blocked, avoided), tails)
    else:
        targets = tails[:, None] + graph.forward[graph.patterns[graph.nodes[tails]]]
    return np.where(heads == tails, BY_WAIT, (targets == heads[:, None]).argmax(axis=1))


def _waits(cells: Ints) -> tuple[Event, ...]:
    steps = np.flatnonzero((cells[1:] == cells[:-1]).all(axis=1)) + 1
    return tuple(Event(step, "wait", tuple(cells[step].tolist())) for step in steps.tolist())


def _fixed_routes_of(terrain: Terrain, graph: FleetGraph, among: object) -> FixedRoutes:
    if not isinstance(among, Plan):
        return FixedRoutes(terrain, graph, _read_routes(among, terrain.shape))
    fixed = _fixed_routes.get(id(among))
    if fixed is None:
        weakref.finalize(among, _fixed_routes.pop, id(among), None)
    if fixed is None or fixed.graph is not graph:
        fixed = _fixed_routes[id(among)] = FixedRoutes(terrain, graph, _read_routes(among.cells, terrain.shape))
    return fixed


def _read_routes(among: object, shape: tuple[int, ...]) -> list[Indices]:
    advice = "among must be a Plan, or a list of routes, each a Path or a cell for every tick"
    if not is_list(among):
        raise ArgumentError(f"{advice}, not {shown(among)}")
    routes = []
    for number, route in enumerate(among):
        cells = route.cells if isinstance(route, Path) else route
        if is_list(cells) and not isinstance(cells, np.ndarray | set | frozenset):
            cells = list(cells)
        if not is_list(cells) or not is_list(next(iter(cells), None)):
            raise ArgumentError(f"{advice}, but item {number} is {shown(route)}")
        routes.append(cell_indices(cells, shape, f"route {number} of among", masks=False))
    return routes
