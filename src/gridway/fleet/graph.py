"""Converts a grid to the graph that a fleet moves on."""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

import numpy as np

from gridway._kernels.fleet.patterns import number_anchors
from gridway.base.arrays import Indices, Ints, Mask
from gridway.base.errors import ArgumentError, LimitError
from gridway.base.limits import MAX_FLEET_PATTERN_STEPS, MAX_FLEET_STEPS
from gridway.fleet.patterns import Patterns, find_patterns, is_symmetric
from gridway.fleet.steps import anchors_and_spans, chunks, drop_repeats, neighbours
from gridway.model.cells import cells_at
from gridway.model.terrain import Terrain

# A graph with at most this many steps also lists them by node, which saves the searches two loads per step.
MAX_LISTED_STEPS = 2**19
# Nodes and midpoints are numbered together, in 32 bits.
MAX_PLACES = 2**31 - 1


def _no_table() -> Indices:
    return np.empty(0, np.int32)


@dataclass(frozen=True, eq=False)
class FleetGraph:
    """The open cells of a grid as nodes, in array order, and the steps between them.

    Steps are stored once for each pattern (see patterns.py), as shifts of the flat index. Two steps have an edge
    conflict if they share a midpoint. A step's midpoint is the number of its anchor times the number of spans, plus
    the number of its span (see `anchors_and_spans`).

    It takes 12 bytes per cell, plus a row of moves per pattern. A first plan takes about 12 more bytes per open cell,
    and 4 for each agent and open cell.
    """

    shape: tuple[int, ...]
    indices: Indices  # By node: its flat index.
    nodes: Indices  # By flat index. A wall has -1 or, if it is an anchor, a number after those of the nodes.
    patterns: Indices  # By node.
    forward: Indices  # By pattern and move, or 0 if it is forbidden. No two moves from a node lead to the same one.
    backward: Indices  # Like `forward`, but the shift to the cell that the move comes from.
    anchors: Indices  # By pattern and move: the shift to the step's anchor.
    span_numbers: Indices  # By pattern and move: a position in `spans`.
    spans: Indices  # Sorted.
    midpoint_count: int
    has_crossings: bool  # Whether steps that are not a swap may share a midpoint.
    step_cost: float
    successors: Indices = field(default_factory=_no_table)  # By node and move, or -1. A large graph lists none.
    predecessors: Indices = field(default_factory=_no_table)
    midpoints: Indices = field(default_factory=_no_table)
    cells: Ints | None = None  # By node.

    @property
    def node_count(self) -> int:
        return len(self.indices)

    @property
    def moves(self) -> int:
        return int(self.forward.shape[1])

    def cells_of(self, nodes: Indices) -> Ints:
        return cells_at(self.indices.take(nodes), self.shape) if self.cells is None else self.cells.take(nodes, axis=0)

    def open_nodes(self, indices: Indices) -> Indices:
        """The node at each flat index, or -1 on a wall."""
        nodes = self.nodes[indices]
        return np.where(nodes < self.node_count, nodes, -1)


_graphs: WeakKeyDictionary[Terrain, FleetGraph] = WeakKeyDictionary()


def count_nodes(terrain: Terrain) -> int:
    return terrain.blocked.size - int(np.count_nonzero(terrain.blocked))


def graph_of(terrain: Terrain, feature: str = "fleet", deadline: float = math.inf) -> FleetGraph:
    """Return the terrain's graph, which is cached. If steps differ in cost, raise ArgumentError naming `feature`.

    Raises TimeoutError after the deadline, which is a value of `time.monotonic`.
    """
    if (graph := _graphs.get(terrain)) is None:
        graph = _build(terrain, feature, deadline)
        if graph.node_count * graph.moves <= MAX_LISTED_STEPS:
            graph = with_step_tables(graph)
        _graphs[terrain] = graph
    return graph


def _build(terrain: Terrain, feature: str, deadline: float) -> FleetGraph:
    node_count, moves = count_nodes(terrain), len(terrain.moves)
    _check_steps(node_count, "open cells", moves, MAX_FLEET_STEPS, feature)
    cell_cost = _cell_cost(terrain, feature)
    found = find_patterns(terrain, node_count, deadline)
    _check_steps(len(found.examples), "patterns of walls around a cell", moves, MAX_FLEET_PATTERN_STEPS, feature)

    forward, anchors, span_numbers = (np.zeros((len(found.examples), moves), np.int32) for _ in range(3))
    backward = forward if is_symmetric(terrain) else np.zeros_like(forward)
    is_allowed = np.empty(forward.shape, bool)
    # For each distinct kind of step: its span in the upper half, and the shift from its anchor to its lower end.
    kinds = np.empty(0, np.int64)
    for chunk in _chunks_until(len(found.examples), moves, deadline):
        examples = found.examples[chunk]
        targets = neighbours(terrain, terrain.blocked, examples)
        is_allowed[chunk] = targets >= 0
        drop_repeats(targets, examples)
        steps = np.nonzero(targets >= 0)
        tails, heads = examples[steps[0]], targets[steps]
        corners, spans = anchors_and_spans(terrain, tails, heads)
        forward[chunk][steps], anchors[chunk][steps], span_numbers[chunk][steps] = heads - tails, corners - tails, spans
        kinds = np.union1d(kinds, (spans.astype(np.int64) << 32) + 2**31 + (np.minimum(tails, heads) - corners))
        if backward is not forward:
            sources = neighbours(terrain, terrain.blocked, examples, backward=True)
            backward[chunk] = np.where(sources >= 0, sources - examples[:, None], 0)
    step_cost = cell_cost * _step_length(terrain, found, is_allowed, feature, deadline)

    spans = np.unique(kinds >> 32).astype(np.int32)
    for chunk in _chunks_until(len(found.examples), moves, deadline):
        span_numbers[chunk] = np.searchsorted(spans, span_numbers[chunk]) * (forward[chunk] != 0)
    anchor_count = node_count
    if node_count < terrain.walls.size and ((anchors != 0) & (anchors != forward)).any():
        anchor_count = number_anchors(found.nodes, found.indices, found.patterns, anchors)
    midpoint_count = anchor_count * max(len(spans), 1)
    _check_steps(anchor_count, "cells", len(spans) + 1, MAX_PLACES, feature)
    tables = found.indices, found.nodes, found.patterns, forward, backward, anchors, span_numbers, spans
    return FleetGraph(terrain.shape, *tables, midpoint_count, len(kinds) > len(spans), step_cost)


def with_step_tables(graph: FleetGraph) -> FleetGraph:
    """Return a copy of the graph that also lists its steps and cells by node."""

    def reached(shifts: Indices) -> Indices:
        return graph.nodes.take(graph.indices[:, None] + shifts.take(graph.patterns, axis=0))

    def neighbour_table(shifts: Indices) -> Indices:
        return np.where(shifts.take(graph.patterns, axis=0), reached(shifts), -1)

    successors = neighbour_table(graph.forward)
    predecessors = successors if graph.backward is graph.forward else neighbour_table(graph.backward)
    midpoints = reached(graph.anchors) * len(graph.spans) + graph.span_numbers.take(graph.patterns, axis=0)
    cells = cells_at(graph.indices, graph.shape)
    return replace(graph, successors=successors, predecessors=predecessors, midpoints=midpoints, cells=cells)


def _chunks_until(count: int, moves: int, deadline: float) -> Iterator[slice]:
    for chunk in chunks(count, moves):
        if chunk.start and time.monotonic() >= deadline:
            raise TimeoutError
        yield chunk


def _check_steps(count: int, what: str, moves: int, limit: int, feature: str) -> None:
    if count * moves > limit:
        raise LimitError(f"{count:,} {what} times {moves:,} moves is past the limit of {limit:,} for {feature}")


def _cell_cost(terrain: Terrain, feature: str) -> float:
    if len(terrain.portals.costs):
        raise ArgumentError(f"{feature} does not work on a grid with portals")
    if terrain.has_surface:
        raise _unequal_steps(feature, f"it has {terrain.surface_name}")
    if terrain.costs is None:
        return 1.0
    costs = terrain.costs[~terrain.blocked]
    if costs.min() < costs.max():
        raise _unequal_steps(feature, f"its costs run from {costs.min():g} to {costs.max():g}")
    return float(costs[0])


def _step_length(terrain: Terrain, found: Patterns, is_allowed: Mask, feature: str, deadline: float) -> float:
    """Return the length that all allowed moves share, or raise ArgumentError. `is_allowed` is by pattern and move."""
    if not is_allowed.any():
        return 1.0
    if terrain.move_costs is None:
        lengths = np.array(terrain.moves.lengths)[is_allowed.any(axis=0)]
        shortest, longest = lengths.min(), lengths.max()
    else:
        by_cell, shortest, longest = terrain.move_costs.reshape(-1, len(terrain.moves)), math.inf, 0.0
        for chunk in _chunks_until(len(found.indices), len(terrain.moves), deadline):
            lengths = by_cell.take(found.indices[chunk], axis=0)[is_allowed.take(found.patterns[chunk], axis=0)]
            shortest, longest = lengths.min(initial=shortest), lengths.max(initial=longest)
    if shortest == longest:
        return float(shortest)
    span = f"from {shortest:g} to {longest:g}"
    if terrain.move_costs is not None:
        raise _unequal_steps(feature, f"its move_costs run {span}; use one value, and inf to forbid a move")
    if set(terrain.spacing) != {1} or terrain.moves.name == "king":
        raise _unequal_steps(feature, f"its spacing makes moves {span} long")
    advice = "; 'king' has diagonals of length 1" if terrain.moves.name == "octile" else ""
    raise _unequal_steps(feature, f"its {terrain.moves.name or 'own'} moves are {span} long{advice}")


def _unequal_steps(feature: str, reason: str) -> ArgumentError:
    return ArgumentError(f"{feature} needs a grid whose steps all cost the same, but {reason}")
