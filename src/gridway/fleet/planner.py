"""Plans for a fleet: checks the arguments, finds a first plan with LaCAM, and then improves it."""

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
from gridway.fleet.joint import JointSolver, is_tiny
from gridway.fleet.problem import FleetProblem, problem_of
from gridway.model.cells import cell_at
from gridway.model.plan import Plan
from gridway.model.terrain import Terrain

# In moves tried: about a millisecond between checks of the clock.
WORK_PER_SLICE = 40_000
JOINT_STEPS_PER_SLICE = 8

Report: TypeAlias = Callable[[int | None, int], object]

# The command's progress callback. It is called often, on the caller's thread, with the cost so far and the lower bound.
# The cost is None until there is a first plan.
progress: ContextVar[Report] = ContextVar("progress", default=lambda cost, bound: None)


class PastHorizonError(Exception):
    """An agent has been pushed outside the area that its table of distances covers."""


def plan_fleet(
    terrain: Terrain, starts: Indices, goals: Indices, improve: float, timeout: float, seed: int
) -> Plan | None:
    """Implement `Grid.fleet`. Starts and goals are the flat indices of open cells."""
    began, report = time.monotonic(), progress.get()
    improve, timeout = amount(improve, "improve", endless=True), amount(timeout, "timeout", endless=True)
    seed = count(seed, "seed") % 2**63
    refuse_shared(starts, terrain.shape, "start")
    refuse_shared(goals, terrain.shape, "goal")
    if not len(starts):
        if count_nodes(terrain):
            graph_of(terrain)  # An unsuitable grid is still refused.
        return Plan(np.empty((0, 1, len(terrain.shape)), np.int64), 0)
    try:
        first = _first_plan(terrain, starts, goals, seed, began + timeout, report)
    except TimeoutError:
        raise LimitError(
            f"no plan was found in {timeout:g} s, though one may exist",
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
) -> tuple[FleetProblem, Indices, int] | None:
    """Return the problem, routes and a lower bound, or None for no plan. Raises TimeoutError after the deadline."""

    def attempt(has_horizon: bool) -> tuple[FleetProblem, Indices, int] | None:
        if (problem := problem_of(terrain, starts, goals, deadline, has_horizon)) is None:
            return None
        bound = int(problem.to_goal[np.arange(len(starts)), problem.starts].sum())
        routes = first_routes(problem, seed, deadline, lambda: report(None, bound))
        return None if routes is None else (problem, routes, bound)

    with suppress(PastHorizonError):
        return attempt(has_horizon=True)
    return attempt(has_horizon=False)


def first_routes(problem: FleetProblem, seed: int, deadline: float, report: Callable[[], object]) -> Indices | None:
    """Return a first plan's routes, or None if there is none. They depend on the seed, and never on timing."""
    search = Lacam(problem, seed)
    # LaCAM generates each successor many times, so it is slow to prove that there is no plan.
    joint = JointSolver(problem) if is_tiny(problem) else None
    while True:
        search.advance(1 + WORK_PER_SLICE // (len(problem.starts) * problem.graph.moves))
        if search.is_done:
            return search.routes()
        if search.is_past_horizon:
            raise PastHorizonError
        if joint is not None:
            for _ in range(JOINT_STEPS_PER_SLICE):
                joint.step()
            if joint.is_done:
                return joint.routes
        if search.memory > MAX_FLEET_MEMORY:
            raise LimitError(
                f"no plan was found within the limit of {MAX_FLEET_MEMORY // 10**6} MB, though one may exist",
                advice=["try fewer agents or another ", argument("seed")],
            )
        if time.monotonic() >= deadline:
            raise TimeoutError
        report()
