"""The move and the cost of each step of a kernel's route.

A route has one row per cell. If the cells do not determine the moves, an extra column holds them.
"""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from gridway.base.arrays import Floats, Indices, Ints
from gridway.model.cells import indices_of
from gridway.model.moves import Moves, offsets_by_row
from gridway.model.terrain import Portals, Terrain

BY_PORTAL, BY_WAIT = -1, -2


def strides_of(moves: Moves, route: Ints) -> Ints:
    """Return one row per step, with its offset and then its move."""
    cells, taken = route[:, :-1], route[1:, -1]
    offsets = offsets_by_row(moves)[cells[:-1, -2] % 2, np.maximum(taken, 0)]
    jumps = np.flatnonzero(taken < 0)
    offsets[jumps] = cells[jumps + 1] - cells[jumps]
    return np.column_stack([offsets, taken])


def moves_along(moves: Moves, route: Ints) -> Ints:
    """Return, for each step, the index of a move with its offset, or BY_PORTAL or BY_WAIT."""
    if route.shape[1] > moves.ndim:
        return route[1:, moves.ndim]
    return np.asarray((np.diff(route, axis=0)[:, None] == moves.offsets).all(axis=2).argmax(axis=1))


def crossed_costs(terrain: Terrain, route: Ints, costs_along: Callable[[Ints], Floats]) -> Floats:
    """Return the mean cell cost under each step's line. `costs_along` gives the costs of all cells but the first."""

    def costs_at(cells: Ints) -> Floats:
        return costs_along(np.concatenate([route[:1, :ndim], cells]))

    ndim = len(terrain.shape)
    cells = route[:, :ndim]
    costs = costs_at(cells)
    ends = costs[:-1] + costs[1:]
    means = ends / 2
    if terrain.moves.name == "sixteen":
        offsets = np.diff(cells, axis=0)
        if route.shape[1] > ndim:
            offsets = np.array(terrain.moves.offsets)[np.maximum(route[1:, ndim], 0)] * (route[1:, [ndim]] >= 0)
        long = np.flatnonzero(np.abs(offsets).max(axis=1) > 1)
        nearer = (offsets[long] / 2).astype(np.int64)
        first, second = (costs_at((cells[long] + part) % terrain.shape) for part in (nearer, offsets[long] - nearer))
        means[long] = (ends[long] + (first + second)) / 4
    return means


def lazy_step_costs(terrain: Terrain, route: Ints, rates: Floats | float) -> Floats | Callable[[], Floats]:
    """Like `step_costs_along`, but return a function to call later if that keeps no large array alive."""
    moves, lengths = terrain.moves, terrain.level_lengths
    # Of two moves with one offset, only `move_costs` show which was allowed.
    can_defer = terrain.move_costs is None or (lengths is not None and len(set(moves.offsets)) == len(moves))
    if can_defer and not len(terrain.portals.costs):
        return partial(costs_from_lengths, moves, route, rates, lengths)
    return step_costs_along(terrain, route, rates)


def step_costs_along(terrain: Terrain, route: Ints, rates: Floats | float) -> Floats:
    """Return the cost of each step, given its cost per unit of length in `rates`. A wait gets 0."""
    ndim = len(terrain.shape)
    lengths = terrain.level_lengths if terrain.move_costs is None else terrain.move_costs[tuple(route[:-1, :ndim].T)]
    step_costs = costs_from_lengths(terrain.moves, route, rates, lengths)
    if len(terrain.portals.costs):
        moves = route[1:, ndim]
        step_costs[moves == BY_PORTAL] = terrain.portals.costs[
            portals_taken(terrain.portals, indices_of(route, terrain.shape), moves)
        ]
    return step_costs


def portals_taken(portals: Portals, cells: Indices, moves: Ints) -> Ints:
    """Return, for each step through a portal, the index of the cheapest portal that joins its cells."""
    steps = np.flatnonzero(moves == BY_PORTAL)
    near = np.flatnonzero(np.isin(portals.starts, cells[steps]))
    near = near[np.argsort(-portals.costs[near])]
    cheapest = dict(
        zip(zip(portals.starts[near].tolist(), portals.ends[near].tolist(), strict=True), near, strict=True)
    )
    return np.array(
        [cheapest[ends] for ends in zip(cells[steps].tolist(), cells[steps + 1].tolist(), strict=True)], np.int64
    )


def costs_from_lengths(moves: Moves, route: Ints, rates: Floats | float, lengths: ArrayLike | None = None) -> Floats:
    """Return each step's length times its rate. `lengths` overrides the moves' own: one row, or one per step."""
    steps = len(route) - 1
    lengths = np.broadcast_to(moves.lengths if lengths is None else lengths, (steps, len(moves)))
    if route.shape[1] > moves.ndim:
        taken = route[1:, moves.ndim]
        return np.asarray(np.where(taken < 0, 0, lengths[np.arange(steps), np.maximum(taken, 0)]) * rates)
    shortest, directions = np.full(steps, math.inf), np.diff(route, axis=0)
    for move, offset in enumerate(moves.offsets):
        np.minimum(shortest, lengths[:, move], out=shortest, where=(directions == offset).all(axis=1))
    return np.asarray(shortest * rates)
