"""From starts and goals to a plan: the checks, a first plan, and then its improvement."""

import time
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from typing import TypeAlias

import numpy as np

from gridway._kernels.fleet.lacam import Lacam
from gridway.base.arguments import amount, count
from gridway.base.arrays import Indices
from gridway.base.errors import ArgumentError, LimitError, argument
from gridway.base.limits import MAX_FLEET_MEMORY
from gridway.fleet.graph import count_nodes, graph_of
from gridway.fleet.improve import Improvement
from gridway.fleet.problem import Problem, problem_of
from gridway.fleet.puzzle import Puzzle, is_tiny
from gridway.model.cells import cell_at
from gridway.model.plan import Plan
from gridway.model.terrain import Terrain

# In moves tried: about a millisecond between looks at the clock.
WORK_PER_TURN = 40_000
PUZZLE_STEPS_PER_TURN = 8

Report: TypeAlias = Callable[[int | None, int], object]

# For the command. It is called many times a second, on the caller's thread, with the cost so far and the lower bound.
# The cost is None until there is a first plan.
progress: ContextVar[Report] = ContextVar("progress", default=lambda cost, bound: None)


class PastHorizonError(Exception):
    """An agent has been pushed beyond the distances that were found for it."""


def plan_fleet(
    terrain: Terrain, starts: Indices, goals: Indices, improve: float, timeout: float, seed: int
) -> Plan | None:
    """As `Grid.fleet`, between the flat indices of open cells."""
    began, report = time.monotonic(), progress.get()
    improve, timeout = amount(improve, "improve", endless=True), amount(timeout, "timeout", endless=True)
    seed = count(seed, "seed") % 2**63
    refuse_shared(starts, terrain.shape, "start")
    refuse_shared(goals, terrain.shape, "goal")
    if not len(starts):
        if count_nodes(terrain):
            graph_of(terrain)  # An unsuitable grid is refused all the same.
        return Plan(np.empty((0, 1, len(terrain.shape)), np.int64), 0)
    try:
        first = _first_plan(terrain, starts, goals, seed, began + timeout, report)
    except TimeoutError:
        raise LimitError(
            f"no plan was found, nor ruled out, in {timeout:g} s",
            advice=["try fewer agents or a longer ", argument("timeout")],
        ) from None
    if first is None:
        return None
    problem, routes, bound = first
    routes, bound = Improvement(problem, routes, bound, seed).run(improve, report)
    return Plan(problem.graph.cells_of(routes), bound)


def refuse_shared(cells: Indices, shape: tuple[int, ...], role: str) -> None:
    owners: dict[int, int] = {}
    for agent, cell in enumerate(cells.tolist()):
        if (owner := owners.setdefault(cell, agent)) != agent:
            raise ArgumentError(f"agents {owner} and {agent} have the same {role}, {cell_at(cell, shape)}")


def _first_plan(
    terrain: Terrain, starts: Indices, goals: Indices, seed: int, deadline: float, report: Report
) -> tuple[Problem, Indices, int] | None:
    """The problem, routes for it and a lower bound on their cost. Raises TimeoutError past the deadline."""

    def attempt(has_horizon: bool) -> tuple[Problem, Indices, int] | None:
        if (problem := problem_of(terrain, starts, goals, deadline, has_horizon)) is None:
            return None
        bound = int(problem.to_goal[np.arange(len(starts)), problem.starts].sum())
        routes = first_routes(problem, seed, deadline, lambda: report(None, bound))
        return None if routes is None else (problem, routes, bound)

    with suppress(PastHorizonError):
        return attempt(has_horizon=True)
    return attempt(has_horizon=False)


def first_routes(problem: Problem, seed: int, deadline: float, report: Callable[[], object]) -> Indices | None:
    """The clock only ever ends this, so that the routes depend on the seed alone."""
    search = Lacam(problem, seed)
    # LaCAM meets each successor many times over, so it is slow to prove that there is no plan.
    puzzle = Puzzle(problem) if is_tiny(problem) else None
    while True:
        search.advance(1 + WORK_PER_TURN // (len(problem.starts) * problem.graph.moves))
        if search.is_done:
            return search.routes()
        if search.is_past_horizon:
            raise PastHorizonError
        if puzzle is not None:
            for _ in range(PUZZLE_STEPS_PER_TURN):
                puzzle.step()
            if puzzle.is_done:
                return puzzle.routes
        if search.memory > MAX_FLEET_MEMORY:
            raise LimitError(
                f"no plan was found, nor ruled out, within the limit of {MAX_FLEET_MEMORY // 10**6} MB",
                advice=["try fewer agents or another ", argument("seed")],
            )
        if time.monotonic() > deadline:
            raise TimeoutError
        report()
