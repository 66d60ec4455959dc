"""One more traveller, among routes that are already fixed."""

import threading
import weakref
from functools import partial

import numpy as np

from gridway._kernels.fleet.distances import fill_distances
from gridway._kernels.fleet.timetable import Timetable
from gridway.base.arguments import is_list
from gridway.base.arrays import Indices, Ints
from gridway.base.errors import ArgumentError
from gridway.base.wording import shown
from gridway.fleet.graph import Graph, graph_of, midpoint_keys
from gridway.fleet.problem import FAR
from gridway.model.cells import cell_indices, cells_at
from gridway.model.path import Event, Path, route_to_path
from gridway.model.plan import Plan
from gridway.model.strides import BY_WAIT
from gridway.model.terrain import Terrain


class Traffic:
    """Routes as a timetable on one graph. They may collide with one another, jump, and cross its walls."""

    def __init__(self, terrain: Terrain, graph: Graph, routes: list[Indices]) -> None:
        self.graph = graph
        self._lock = threading.Lock()
        self._to_goal = np.empty((1, len(graph.cells)), np.int32)
        # Merged visits do not tell who swaps with whom, so the table always looks at midpoints.
        self._table = Timetable(graph.successors, graph.midpoints, True)
        if routes:
            self._table.reserve(_visits(terrain, graph, routes))

    def route(self, start: int, goal: int, ticks: int) -> Indices | None:
        with self._lock:
            fill_distances(self.graph.predecessors, np.array([goal], np.int32), self._to_goal)
            return self._table.route(start, goal, self._to_goal[0], ticks)


# By a plan's id, for as long as it lives.
_traffic: dict[int, Traffic] = {}


def path_among(terrain: Terrain, start: int, goal: int, among: object, limit: float) -> Path | None:
    """The quickest route between flat indices of open cells, after which the traveller can stay for good."""
    graph = graph_of(terrain, "among")
    ticks = int(min(limit / graph.price + 1, FAR - 1)) if graph.price else FAR - 1
    nodes = _traffic_of(terrain, graph, among).route(graph.nodes[start], graph.nodes[goal], ticks)
    if nodes is None or (cost := graph.price * (len(nodes) - 1)) > limit * (1 + 1e-15):
        return None
    route = graph.cells[nodes]
    waits = np.flatnonzero(nodes[1:] == nodes[:-1]) + 1
    events = [
        Event(step, "wait", tuple(cell)) for step, cell in zip(waits.tolist(), route[waits].tolist(), strict=True)
    ]
    if not terrain.is_regular:
        moves = np.append(0, (graph.successors[nodes[:-1]] == nodes[1:, None]).argmax(axis=1))
        moves[waits] = BY_WAIT
        route = np.column_stack([route, moves])
    return route_to_path(terrain, cost, route, events, prices=partial(np.full, len(nodes) - 1, graph.price))


def _traffic_of(terrain: Terrain, graph: Graph, among: object) -> Traffic:
    if not isinstance(among, Plan):
        return Traffic(terrain, graph, _read_routes(among, terrain.shape))
    traffic = _traffic.get(id(among))
    if traffic is None:
        weakref.finalize(among, _traffic.pop, id(among), None)
    if traffic is None or traffic.graph is not graph:
        traffic = _traffic[id(among)] = Traffic(terrain, graph, _read_routes(among.cells, terrain.shape))
    return traffic


def _read_routes(among: object, shape: tuple[int, ...]) -> list[Indices]:
    advice = "among must be a Plan, or a list of routes that each are a Path or a cell for every tick"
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


def _visits(terrain: Terrain, graph: Graph, routes: list[Indices]) -> Indices:
    """Rows for `Timetable.reserve`: the stays on open cells, and the passings of the graph's midpoints."""
    cells = np.concatenate(routes)
    ticks = np.concatenate([np.arange(len(route)) for route in routes])
    arrivals = np.flatnonzero((ticks == 0) | (cells != np.roll(cells, 1)))
    cells, firsts = cells[arrivals], ticks[arrivals]
    lasts = np.where(np.roll(firsts, -1) == 0, FAR, np.roll(firsts, -1) - 1)
    stays = np.column_stack([graph.nodes[cells], firsts, lasts])

    steps = np.flatnonzero(firsts)
    keys = midpoint_keys(terrain, cells_at(cells[steps - 1], terrain.shape), cells_at(cells[steps], terrain.shape))
    midpoints = np.searchsorted(graph.midpoint_keys, keys)
    passings = np.column_stack([len(graph.cells) + midpoints, firsts[steps], firsts[steps]])
    is_known = np.append(graph.midpoint_keys, -1)[midpoints] == keys
    return _merged(np.concatenate([stays[stays[:, 0] >= 0], passings[is_known]]))


def _merged(visits: Ints) -> Indices:
    """Rows of place, first tick and last tick, with those that overlap or touch made one, and a column for the agent."""
    # On one line of time, with the places end to end, a single running maximum serves them all.
    span = 2 * FAR
    firsts, lasts = (visits[:, 0] * span + visits[:, 1:].T)[:, np.lexsort((visits[:, 1], visits[:, 0]))]
    lasts = np.maximum.accumulate(lasts)
    is_new = firsts > np.append(-2, lasts)[:-1] + 1
    firsts, lasts = firsts[is_new], lasts[np.roll(is_new, -1)]
    return np.column_stack([firsts // span, firsts % span, lasts % span, np.zeros_like(firsts)]).astype(np.int32)
