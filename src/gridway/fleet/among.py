"""One more traveller, among routes that are already fixed."""

import weakref
from functools import partial

import numpy as np

from gridway.base.arguments import is_list
from gridway.base.arrays import Indices, Ints
from gridway.base.errors import ArgumentError
from gridway.base.wording import shown
from gridway.fleet.graph import Graph, graph_of
from gridway.fleet.problem import FAR
from gridway.fleet.traffic import Traffic
from gridway.model.cells import cell_indices
from gridway.model.path import Event, Path, route_to_path
from gridway.model.plan import Plan
from gridway.model.strides import BY_WAIT
from gridway.model.terrain import Terrain

# By a plan's id, for as long as it lives.
_traffic: dict[int, Traffic] = {}


def path_among(terrain: Terrain, start: int, goal: int, among: object, limit: float) -> Path | None:
    """The quickest route between flat indices of open cells, after which the traveller can stay for good."""
    graph = graph_of(terrain, "among")
    ticks = int(min(limit / graph.price + 1, FAR - 1)) if graph.price else FAR - 1
    nodes = _traffic_of(terrain, graph, among).route(start, goal, ticks)
    if nodes is None or (cost := graph.price * (len(nodes) - 1)) > limit * (1 + 1e-15):
        return None
    route = graph.cells.take(nodes, axis=0)
    events = partial(_waits, route)
    if not terrain.is_regular:
        moves = (graph.successors[nodes[:-1]] == nodes[1:, None]).argmax(axis=1)
        route = np.column_stack([route, np.append(0, np.where(nodes[1:] == nodes[:-1], BY_WAIT, moves))])
    return route_to_path(terrain, cost, route, events, prices=partial(np.full, len(nodes) - 1, graph.price))


def _waits(cells: Ints) -> tuple[Event, ...]:
    steps = np.flatnonzero((cells[1:] == cells[:-1]).all(axis=1)) + 1
    return tuple(Event(step, "wait", tuple(cells[step].tolist())) for step in steps.tolist())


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
