"""A grid as the graph that a fleet moves on, and a fleet's task on that graph."""

import math
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from gridway._kernels.fleet.distances import fill_distances
from gridway.base.arrays import Floats, Indices, Ints
from gridway.base.errors import ArgumentError, LimitError
from gridway.base.limits import MAX_FLEET_DISTANCES, MAX_FLEET_STEPS
from gridway.fleet.problem import FAR, Problem
from gridway.model.cells import cells_at, indices_of
from gridway.model.moves import corner_guards, offsets_by_row
from gridway.model.terrain import Terrain


@dataclass(frozen=True, eq=False)
class Graph:
    """Nodes are the open cells, in array order."""

    cells: Ints  # By node.
    nodes: Indices  # By flat index, or -1 on a wall.
    successors: Indices  # By node and move, or -1. No two moves from a node lead to the same one.
    predecessors: Indices  # By node, filled up with -1.
    midpoints: Indices  # By node and move: a place in `midpoint_keys`, or -1.
    midpoint_keys: Ints  # Sorted.
    has_crossings: bool  # Whether steps that are no swap may share a midpoint.
    price: float  # Of any step.


_graphs: WeakKeyDictionary[Terrain, Graph] = WeakKeyDictionary()


def graph_of(terrain: Terrain, feature: str = "fleet") -> Graph:
    """Made once for each terrain. One whose steps differ in price is refused in the name of the feature."""
    if (graph := _graphs.get(terrain)) is None:
        graph = _graphs[terrain] = _build(terrain, feature)
    return graph


def problem_of(graph: Graph, starts: Indices, goals: Indices) -> Problem | None:
    """The task between flat indices of open cells, or None if some goal is out of its agent's reach."""
    if len(starts) * len(graph.cells) > MAX_FLEET_DISTANCES:
        raise LimitError(
            f"{len(starts):,} agents times {len(graph.cells):,} open cells is past the limit of {MAX_FLEET_DISTANCES:,}"
        )
    starts, goals = graph.nodes[starts], graph.nodes[goals]
    to_goal = np.empty((len(goals), len(graph.cells)), np.int32)
    fill_distances(graph.predecessors, goals, to_goal)
    if (to_goal[np.arange(len(starts)), starts] == FAR).any():
        return None
    return Problem(graph.successors, graph.midpoints, starts, goals, to_goal)


def midpoint_keys(terrain: Terrain, here: Ints, there: Ints) -> Ints:
    """A number for each step between two cells, shared by the steps that swap those cells or cross that diagonal.

    It names the two far corners of the box round a short step, and the two ends of a jump or a hex step.
    """
    shape, sizes = terrain.shape, np.array(terrain.shape)
    # On an axis of two cells both ways round are one step, which is taken to lie inside the grid.
    offsets = np.where(np.array(terrain.wrap) & (sizes > 2), (there - here + 1) % sizes - 1, there - here)
    is_boxed = (np.abs(offsets).max(axis=1) <= 1) & (not terrain.moves.row_shift)
    is_reversed = np.where(
        is_boxed[:, None], offsets < 0, (indices_of(there, shape) < indices_of(here, shape))[:, None]
    )
    low, high = np.where(is_reversed, there, here), np.where(is_reversed, here, there)
    return indices_of(low, shape).astype(np.int64) * terrain.walls.size + indices_of(high, shape)


def _build(terrain: Terrain, feature: str) -> Graph:
    is_open = ~terrain.blocked.ravel()
    places = np.flatnonzero(is_open)
    if len(places) * len(terrain.moves) > MAX_FLEET_STEPS:
        raise LimitError(
            f"{len(places):,} open cells times {len(terrain.moves):,} moves is past "
            f"the limit of {MAX_FLEET_STEPS:,} for {feature}"
        )
    nodes = np.where(is_open, np.cumsum(is_open) - 1, -1).astype(np.int32)
    cells = cells_at(places, terrain.shape)
    lengths = np.broadcast_to(terrain.moves.lengths, (len(cells), len(terrain.moves)))
    if terrain.move_costs is not None:
        lengths = terrain.move_costs.reshape(len(nodes), -1)[places]
    successors = _successors(terrain, nodes, cells, lengths)
    price = _one_price(terrain, lengths[successors >= 0], feature)
    _drop_repeats(successors)

    tails, moves = np.nonzero(successors >= 0)
    heads = successors[tails, moves]
    midpoints = np.full_like(successors, -1)
    keys, midpoints[tails, moves] = np.unique(midpoint_keys(terrain, cells[tails], cells[heads]), return_inverse=True)
    # A move leads to a node from at most one other.
    predecessors = np.full_like(successors, -1)
    predecessors[heads, moves] = tails
    ends = np.empty(len(keys), np.int64)
    ends[midpoints[tails, moves]] = lower_ends = np.minimum(tails, heads)
    has_crossings = bool((ends[midpoints[tails, moves]] != lower_ends).any())
    return Graph(cells, nodes, successors, predecessors, midpoints, keys, has_crossings, price)


def _successors(terrain: Terrain, nodes: Indices, cells: Ints, lengths: Floats) -> Indices:
    def reached(offsets: Ints) -> Indices:
        targets = np.where(terrain.wrap, (cells + offsets) % terrain.shape, cells + offsets)
        is_inside = np.asarray(((targets >= 0) & (targets < terrain.shape)).all(axis=1))
        return np.where(is_inside, nodes[indices_of(targets * is_inside[:, None], terrain.shape)], -1)

    successors = np.empty(lengths.shape, np.int32)
    by_row = offsets_by_row(terrain.moves)
    for move, offset in enumerate(terrain.moves.offsets):
        is_allowed = lengths[:, move] < math.inf
        for guard in corner_guards(terrain.moves, offset):
            is_allowed &= reached(np.array(guard)) >= 0
        successors[:, move] = np.where(is_allowed, reached(by_row[cells[:, 0] % 2, move]), -1)
    return successors


def _drop_repeats(successors: Indices) -> None:
    """Round a short wrapped axis, a move may end where it began, or where another does."""
    order = np.argsort(successors, axis=1, kind="stable")
    nodes, places = np.nonzero(np.diff(np.take_along_axis(successors, order, axis=1), axis=1) == 0)
    successors[nodes, order[nodes, places + 1]] = -1
    successors[successors == np.arange(len(successors))[:, None]] = -1


def _one_price(terrain: Terrain, lengths: Floats, feature: str) -> float:
    needs = f"{feature} needs a grid whose steps all cost the same"
    costs = np.ones(1) if terrain.costs is None else terrain.costs[~terrain.blocked]
    if len(terrain.portals.costs):
        raise ArgumentError(f"{feature} does not work on a grid with portals")
    if len(costs) and costs.min() < costs.max():
        raise ArgumentError(f"{needs}, but its costs run from {costs.min():g} to {costs.max():g}")
    if not len(lengths):
        return float(costs.max(initial=0))
    if lengths.min() < lengths.max():
        span = f"from {lengths.min():g} to {lengths.max():g}"
        if terrain.move_costs is not None:
            raise ArgumentError(f"{needs}, but its move_costs run {span}; use one value, and inf to forbid a move")
        if set(terrain.spacing) != {1} or terrain.moves.name == "king":
            raise ArgumentError(f"{needs}, but its spacing makes moves {span} long")
        advice = "; 'king' has diagonals of length 1" if terrain.moves.name == "octile" else ""
        raise ArgumentError(f"{needs}, but its {terrain.moves.name or 'own'} moves are {span} long{advice}")
    return float(lengths[0] * costs[0])
