"""Routes through stops in order.

A stop of one cell cuts the journey into legs that do not depend on each other, and each goes to
the fastest kernel. Only a leg with a choice of cells on its way needs layers.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from gridway._kernels.general import General
from gridway.core.automaton import mark_cells
from gridway.core.board import build_board
from gridway.core.cells import cell_at, indices_of
from gridway.core.engine import Engine
from gridway.core.errors import LimitError
from gridway.core.limits import MAX_STATES
from gridway.core.numbers import Floats, Indices, Ints, Mask
from gridway.core.path import Event


def journey_route(
    engine: Engine, starts: Indices, stops: Sequence[Indices], goals: Indices, limit: float = math.inf
) -> tuple[float, Ints | None]:
    """The best route from a start, through each stop, to a goal."""
    if not all(len(cells) for cells in (starts, *stops, goals)):
        return math.inf, None
    total = 0.0
    routes: list[Ints] = []
    for leg_starts, choices, leg_goals in _legs(starts, stops, goals):
        left = max(engine.widened(limit) - total, 0) if total else limit
        if choices:
            cost, route = _layered(engine, choices).best_route(leg_starts, leg_goals, engine.widened(left))
        else:
            cost, route = engine.best_route(leg_starts, leg_goals, left)
        if route is None:
            return math.inf, None
        total += cost
        routes.append(route[1:] if routes else route)
    columns = len(engine.terrain.shape) + (not engine.terrain.is_regular)
    joined = routes[0] if len(routes) == 1 else np.concatenate([route[:, :columns] for route in routes])
    return engine.exact(total), joined


def distances_past(engine: Engine, starts: Indices, stops: Sequence[Indices], limit: float) -> Floats:
    """Each cell's flat distance from the starts by way of the stops."""
    if not stops:
        return engine.field(starts, limit, backward=False, linked=False)[0]
    distance, unwanted = np.full(engine.terrain.walls.size, math.inf), np.empty(0, np.int32)
    searcher = _layered(engine, stops)
    searcher.explore(starts, engine.widened(limit))
    searcher.read_field(distance, unwanted, unwanted)
    return distance


def stop_events(route: Ints, stops: Sequence[Indices], shape: tuple[int, ...]) -> Iterator[Event]:
    """When a route that serves every stop first reaches each in turn."""
    if not stops:
        return
    cells = indices_of(route[:, : len(shape)], shape)
    step = 0
    for number, stop in enumerate(stops, 1):
        # A window that doubles keeps the whole scan linear, however many stops there are.
        window = 256
        while not (hits := _among(cells[step : step + window], stop)).any():
            step, window = step + window, 2 * window
            assert step < len(cells)
        step += int(hits.argmax())
        yield Event(step, "stop", cell_at(int(cells[step]), shape), str(number))


def _among(cells: Indices, stop: Indices) -> Mask:
    return np.equal(cells, stop[0]) if len(stop) == 1 else np.isin(cells, stop)


def _legs(
    starts: Indices, stops: Sequence[Indices], goals: Indices
) -> Iterator[tuple[Indices, list[Indices], Indices]]:
    choices: list[Indices] = []
    for stop in stops:
        if len(stop) == 1:
            yield starts, choices, stop
            starts, choices = stop, []
        else:
            choices.append(stop)
    yield starts, choices, goals


def _layered(engine: Engine, stops: Sequence[Indices]) -> General:
    cells = engine.terrain.walls.size
    if (len(stops) + 1) * cells > max(4 * MAX_STATES, min(4 * cells, 2**31)):
        raise LimitError(
            f"{len(stops)} stops in a row that each offer a choice of cells are too many for a grid of {cells:,} cells"
        )
    board = build_board(engine.terrain)
    return General(board, mark_cells(board, stops))
