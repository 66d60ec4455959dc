"""Chooses how to solve a maze: by the grid's own searches, cell by cell, or between its points of interest."""

import math
from contextlib import suppress

from gridway._kernels.errors import SparseLayersError, TooManyStatesError, UnsupportedCostError
from gridway._kernels.rules.astar_tour import TourAStar
from gridway._kernels.rules.rule_searcher import RuleSearcher
from gridway.base.arrays import Indices, Ints
from gridway.base.errors import LimitError, Mention, argument
from gridway.model.path import Path
from gridway.puzzle.rules import NOWHERE, Rules
from gridway.puzzle.solving.compile import RuleTables, compile_rules
from gridway.puzzle.solving.events import path_by_rules, path_of_journey
from gridway.puzzle.solving.no_route import obstacle
from gridway.puzzle.solving.tour import STATE_WEIGHT, TourLegs, points_of_interest, tour_problem
from gridway.search.choice.rules import general_searcher, integer_cost_searcher, opens_searcher
from gridway.search.engine import Engine
from gridway.search.stops import best_journey

# The kernel numbers its states with 32 bits.
MAX_KERNEL_STATES = 2**32 - 64
# With more flags than this, proving that there is no route is worth doing before the search.
FEW_FLAGS = 10
# From this many cells, A* is tried first with a share of the states. With few obstacles, that is enough.
LARGE_GRID = 2**19
FIRST_TRY_SHARE = 1 / 16
# Finding the legs of a tour for one state takes as long as this many states of each search cell by cell.
LAYER_STATES_PER_LEG_STATE = 4
GENERAL_STATES_PER_LEG_STATE = 1 / 2
# Setting up a tour takes about as long as this many states.
TOUR_SET_UP = 4096


def best_path(engine: Engine, rules: Rules, max_states: int, ground: object = None) -> Path | None:
    assert rules.starts is not None
    if not all(cells is None or len(cells) for cells in (rules.starts, *rules.stops, rules.exits)):
        return None
    if rules.has_only_stops:
        goals = [rules.starts, *rules.stops][-1] if rules.exits is None else rules.exits
        journey = best_journey(engine, rules.starts, rules.stops, goals)
        return journey and path_of_journey(engine, rules, journey, ground)
    if len(rules.collect) + len(rules.doors) > FEW_FLAGS and obstacle(engine, rules, max_states):
        return None
    tables = compile_rules(engine.terrain, rules)
    try:
        cost, route = _search(engine, rules, tables, min(max_states, MAX_KERNEL_STATES))
    except TooManyStatesError:
        raise state_limit_error(engine, rules, tables, max_states) from None
    return None if route is None else path_by_rules(engine, rules, tables, engine.rounding.exact(cost), route, ground)


def _search(engine: Engine, rules: Rules, tables: RuleTables, max_states: int) -> tuple[float, Ints | None]:
    """Try the searches in turn, each for about as long as the next would take to set up."""
    terrain, automaton = engine.terrain, tables.automaton
    cells = terrain.walls.size
    if rules.exits is not None and (timed := opens_searcher(terrain, *tables[:2])):
        return _cell_by_cell(timed, rules, max_states)
    fast = integer_cost_searcher(terrain, *tables[:2])
    if fast is not None and cells >= LARGE_GRID:
        with suppress(TooManyStatesError):
            return _cell_by_cell(general_searcher(*tables[:2]), rules, min(max_states, int(cells * FIRST_TRY_SHARE)))

    if fast is not None and rules.is_dynamic:
        with suppress(TooManyStatesError, SparseLayersError, UnsupportedCostError):
            return _cell_by_cell(fast, rules, max_states)
        fast = None

    points = points_of_interest(terrain, rules, automaton)
    if points is None:
        if fast is not None:
            with suppress(SparseLayersError):
                return _cell_by_cell(fast, rules, max_states)
        del fast
        return _cell_by_cell(general_searcher(*tables[:2]), rules, max_states)
    leg_states = len(points) * cells * max(1, len(automaton.turns)) ** 2 * (automaton.budget + 1)
    trial = int(leg_states * (LAYER_STATES_PER_LEG_STATE if fast else GENERAL_STATES_PER_LEG_STATE)) + TOUR_SET_UP
    with suppress(TooManyStatesError, SparseLayersError):
        return _cell_by_cell(fast or general_searcher(*tables[:2]), rules, min(max_states, trial))
    del fast
    return _point_to_point(tables, rules, points, max_states)


def _point_to_point(tables: RuleTables, rules: Rules, points: Indices, max_states: int) -> tuple[float, Ints | None]:
    legs = TourLegs(tables, rules, points, max_states)
    searcher = TourAStar(tour_problem(legs, tables.automaton))
    searcher.max_states = max_states // STATE_WEIGHT
    cost, chosen = searcher.best_legs()
    return cost, None if chosen is None else legs.joined(chosen)


def _cell_by_cell(searcher: RuleSearcher, rules: Rules, max_states: int) -> tuple[float, Ints | None]:
    assert rules.starts is not None
    searcher.max_states = max_states
    return searcher.best_route(rules.starts, NOWHERE if rules.exits is None else rules.exits, math.inf)


def state_limit_error(engine: Engine, rules: Rules, tables: RuleTables, max_states: int) -> LimitError:
    """Return the error for a search that needs too many states. It names the rules that multiply them most."""
    cells, moves = engine.terrain.walls.size, len(engine.terrain.moves)
    factors: list[tuple[int, str | Mention, str]] = [
        (2 ** len(rules.collect), "collect", f"{len(rules.collect)} cells in any order"),
        (2 ** len(rules.doors), "keys and doors", f"{len(rules.doors)} kinds"),
        (rules.breaks + 1, "breaks", f"{rules.breaks:,}"),
        (moves if rules.turn_cost else 1, argument("turn_cost"), f"{moves} headings"),
        (len(rules.stops) + 1, "via", f"{len(rules.stops):,} stops"),
    ]
    if rules.hazards is not None:
        factors.append((len(rules.hazards), "hazards", f"a period of {len(rules.hazards):,}"))
    if rules.slides is not None:
        factors.append((moves, "slides", f"{moves} directions"))
    if caller := tables.caller:
        factors.append(
            (
                len(caller.states),
                "rule",
                f"{len(caller.states):,} states, possibly infinitely many, the last in {caller.last_call}",
            )
        )
    large = sorted((factor for factor in factors if factor[0] > 1), key=lambda factor: -factor[0])
    named = [part for _, rule, size in large for part in (", then ", rule, f" ({size})")]
    cause = (
        [*named[1:], " made it large"]
        if large
        else [f"{'deadlines' if rules.opens is None else 'opening times'} need a state for each cell"]
    )
    return LimitError(
        [f"the search of these {cells:,} cells needs more than {max_states:,} states: ", *cause],
        advice=["relax that rule, or raise ", argument("max_states"), " if you have 20 bytes of memory per state"],
    )
