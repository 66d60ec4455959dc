"""Counts a maze's optimal routes, and finds the first in an order of moves."""

import math

from gridway.base.arrays import Indices
from gridway.base.errors import ArgumentError, argument
from gridway.model.letters import read_preference
from gridway.model.path import Path
from gridway.puzzle.rules import NOWHERE, Rules
from gridway.puzzle.solving.compile import RuleTables, compile_rules
from gridway.puzzle.solving.events import path_by_rules, path_of_journey
from gridway.puzzle.solving.fields import searching
from gridway.puzzle.solving.strategy import best_path
from gridway.search.engine import Engine
from gridway.search.ties import StateRoutes, count_journeys, first_journey


def count_paths(engine: Engine, rules: Rules, max_states: int) -> int:
    _refuse_opens(rules, "count_paths")
    if rules.has_only_stops and rules.wait != 0:
        return count_journeys(engine, *_waypoints(rules), math.inf)
    if (best := best_path(engine, rules, max_states)) is None:
        return 0
    tables = compile_rules(engine.terrain, rules)
    if rules.wait == 0:  # Without hazards or a rule, a free wait never helps, but it creates ties.
        tables = tables._replace(automaton=tables.automaton._replace(wait=0))
    return _routes(engine, rules, tables, max_states, best).count_paths()


def preferred_path(engine: Engine, rules: Rules, max_states: int, prefer: object, ground: object) -> Path | None:
    _refuse_opens(rules, "prefer")
    moves = engine.base.moves
    ranks = read_preference(prefer, moves)
    if rules.slides is not None and engine.base.move_costs is not None and len(set(moves.offsets)) < len(moves):
        raise ArgumentError([argument("prefer"), " cannot order slides by two moves that have the same offset"])
    if rules.has_only_stops:
        journey = first_journey(engine, *_waypoints(rules), math.inf, ranks)
        if journey and rules.exits is None and rules.stops:
            journey.stop_steps.append(len(journey.route) - 1)
        return journey and path_of_journey(engine, rules, journey, ground)
    if (best := best_path(engine, rules, max_states)) is None:
        return None
    tables = compile_rules(engine.terrain, rules)
    route = _routes(engine, rules, tables, max_states, best).first_route(ranks)
    return path_by_rules(engine, rules, tables, best.cost, route, ground)


def _refuse_opens(rules: Rules, query: str) -> None:
    if rules.opens is not None:
        raise ArgumentError(f"{query} does not work with opens, since every detour made in place of a wait would tie")


def _waypoints(rules: Rules) -> tuple[Indices, list[Indices], Indices]:
    """The starts, stops and goals. With no exits, the last stop is the goal."""
    assert rules.starts is not None
    if rules.exits is not None:
        return rules.starts, rules.stops, rules.exits
    return rules.starts, rules.stops[:-1], [rules.starts, *rules.stops][-1]


def _routes(engine: Engine, rules: Rules, tables: RuleTables, max_states: int, best: Path) -> StateRoutes:
    assert rules.starts is not None
    goals = NOWHERE if rules.exits is None else rules.exits
    with searching(engine, rules, tables, max_states) as searcher:
        return StateRoutes(engine, searcher, rules.starts, goals, best.cost, best.steps)
