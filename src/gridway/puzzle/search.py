"""Solving a maze: by the fast paths, cell by cell, or between its points of interest."""

import math
from contextlib import suppress

from gridway._kernels.general import General
from gridway._kernels.ruled import Ruled
from gridway.core.engine import Engine
from gridway.core.errors import LimitError
from gridway.core.journey import journey_route
from gridway.core.kernels import whole_price_searcher
from gridway.core.numbers import Ints
from gridway.core.path import Path, route_to_path
from gridway.puzzle.reasons import obstacle
from gridway.puzzle.rules import NOWHERE, Rules
from gridway.puzzle.story import events_along
from gridway.puzzle.tables import compile_rules
from gridway.puzzle.tour import best_tour, points_of_interest

# The kernel numbers its states with 32 bits.
MOST_STATES = 2**32 - 64
# With more flags than this, proving that there is no route is worth doing before the search.
FEW_FLAGS = 10
LARGE_GRID = 2**19


def best_path(engine: Engine, rules: Rules, max_states: int) -> Path | None:
    assert rules.starts is not None
    if not all(cells is None or len(cells) for cells in (rules.starts, *rules.stops, rules.exits)):
        return None
    if rules.has_only_stops:
        goals = [rules.starts, *rules.stops][-1] if rules.exits is None else rules.exits
        cost, route = journey_route(engine, rules.starts, rules.stops, goals)
    elif len(rules.collect) + len(rules.doors) > FEW_FLAGS and obstacle(engine, rules, max_states):
        return None
    else:
        try:
            cost, route = _search(engine, rules, min(max_states, MOST_STATES))
        except OverflowError:
            raise _too_large(engine, rules, max_states) from None
    if route is None:
        return None
    events = events_along(engine.terrain, rules, route)
    if rules.exits is None:
        # Legs that are free of charge may have gone on after the last thing was done.
        last = max((event.step for event in events if event.kind in ("stop", "collect")), default=0)
        route, events = route[: last + 1], [event for event in events if event.step <= last]
    return route_to_path(engine.terrain, engine.exact(cost), route, events)


def _search(engine: Engine, rules: Rules, max_states: int) -> tuple[float, Ints | None]:
    """Try the searches in turn, each for about as long as the next would take to get going."""
    terrain, tables = engine.terrain, compile_rules(engine.terrain, rules)
    cells = terrain.walls.size
    fast = whole_price_searcher(terrain, *tables)
    if fast is not None and cells >= LARGE_GRID:
        # Where the way is fairly clear, A* needs only a sliver of the grid.
        with suppress(OverflowError):
            return _cell_by_cell(General(*tables), rules, min(max_states, cells // 16))

    points = points_of_interest(terrain, rules, tables.automaton)
    if points is None:
        return _cell_by_cell(fast or General(*tables), rules, max_states)
    legs_work = len(points) * cells * max(1, len(tables.automaton.turns)) ** 2 * (tables.automaton.budget + 1)
    with suppress(OverflowError):
        trial = min(max_states, (4 * legs_work if fast else legs_work // 2) + 4096)
        return _cell_by_cell(fast or General(*tables), rules, trial)
    del fast
    return best_tour(tables, rules, points, max_states)


def _cell_by_cell(searcher: Ruled, rules: Rules, max_states: int) -> tuple[float, Ints | None]:
    assert rules.starts is not None
    searcher.max_states = max_states
    return searcher.best_route(rules.starts, NOWHERE if rules.exits is None else rules.exits, math.inf)


def _too_large(engine: Engine, rules: Rules, max_states: int) -> LimitError:
    cells, moves = engine.terrain.walls.size, len(engine.terrain.moves)
    factors = {
        f"collect ({len(rules.collect)} cells in any order)": 2 ** len(rules.collect),
        f"keys and doors ({len(rules.doors)} kinds)": 2 ** len(rules.doors),
        f"breaks ({rules.breaks:,})": rules.breaks + 1,
        f"turn_cost ({moves} headings)": moves if rules.turn_cost else 1,
        f"via ({len(rules.stops):,} stops)": len(rules.stops) + 1,
    }
    large = sorted((rule for rule in factors if factors[rule] > 1), key=lambda rule: -factors[rule])
    cause = f"{', then '.join(large)} made it large" if large else "deadlines need a state for each cell"
    return LimitError(
        f"the search of these {cells:,} cells needs more than {max_states:,} states: {cause}; "
        "ease that rule, or raise max_states if there is 20 bytes of memory for each"
    )
