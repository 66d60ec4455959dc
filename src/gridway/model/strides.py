"""What each step of a kernel's route was, and what it cost. Its moves are a column, if its cells do not tell."""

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
    """A row a step, of its offset and then its move."""
    cells, taken = route[:, :-1], route[1:, -1]
    offsets = offsets_by_row(moves)[cells[:-1, -2] % 2, np.maximum(taken, 0)]
    jumps = np.flatnonzero(taken < 0)
    offsets[jumps] = cells[jumps + 1] - cells[jumps]
    return np.column_stack([offsets, taken])


def moves_along(moves: Moves, route: Ints) -> Ints:
    """For each step, a move with its offset, or BY_PORTAL or BY_WAIT."""
    if route.shape[1] > moves.ndim:
        return route[1:, moves.ndim]
    return np.asarray((np.diff(route, axis=0)[:, None] == moves.offsets).all(axis=2).argmax(axis=1))


def crossed_costs(terrain: Terrain, route: Ints, costs_along: Callable[[Ints], Floats]) -> Floats:
    """The mean cost under each step's line. `costs_along` gives the cost of each cell of a list but the first."""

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


def prices_of(terrain: Terrain, route: Ints, rates: Floats | float) -> Floats | Callable[[], Floats]:
    """As `step_prices`, but put off until it is asked for wherever that keeps no large array alive."""
    moves, lengths = terrain.moves, terrain.level_lengths
    # Of two moves with one offset, only `move_costs` tell which was allowed.
    is_told = terrain.move_costs is None or (lengths is not None and len(set(moves.offsets)) == len(moves))
    if is_told and not len(terrain.portals.costs):
        return partial(plain_prices, moves, route, rates, lengths)
    return step_prices(terrain, route, rates)


def step_prices(terrain: Terrain, route: Ints, rates: Floats | float) -> Floats:
    """From the cost that each step pays for a unit of its length. A wait is left at 0."""
    ndim = len(terrain.shape)
    lengths = terrain.level_lengths if terrain.move_costs is None else terrain.move_costs[tuple(route[:-1, :ndim].T)]
    prices = plain_prices(terrain.moves, route, rates, lengths)
    if len(terrain.portals.costs):
        moves = route[1:, ndim]
        prices[moves == BY_PORTAL] = terrain.portals.costs[
            portals_taken(terrain.portals, indices_of(route, terrain.shape), moves)
        ]
    return prices


def portals_taken(portals: Portals, cells: Indices, moves: Ints) -> Ints:
    """For each step through a portal, the place of the cheapest that joins its cells."""
    steps = np.flatnonzero(moves == BY_PORTAL)
    near = np.flatnonzero(np.isin(portals.starts, cells[steps]))
    near = near[np.argsort(-portals.costs[near])]
    cheapest = dict(
        zip(zip(portals.starts[near].tolist(), portals.ends[near].tolist(), strict=True), near, strict=True)
    )
    return np.array(
        [cheapest[ends] for ends in zip(cells[steps].tolist(), cells[steps + 1].tolist(), strict=True)], np.int64
    )


def plain_prices(moves: Moves, route: Ints, rates: Floats | float, lengths: ArrayLike | None = None) -> Floats:
    """`lengths` replaces the moves' own, with one row for all steps or one for each."""
    steps = len(route) - 1
    lengths = np.broadcast_to(moves.lengths if lengths is None else lengths, (steps, len(moves)))
    if route.shape[1] > moves.ndim:
        taken = route[1:, moves.ndim]
        return np.asarray(np.where(taken < 0, 0, lengths[np.arange(steps), np.maximum(taken, 0)]) * rates)
    least, directions = np.full(steps, math.inf), np.diff(route, axis=0)
    for move, offset in enumerate(moves.offsets):
        np.minimum(least, lengths[:, move], out=least, where=(directions == offset).all(axis=1))
    return np.asarray(least * rates)
