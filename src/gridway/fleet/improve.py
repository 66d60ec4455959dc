"""Closing the gap between a plan's cost and its lower bound, from both sides and on all cores."""

import time
from collections.abc import Callable

from gridway._kernels.fleet.lns import Improver, SharedPlan
from gridway.base.arrays import Indices
from gridway.fleet.problem import Problem


def attempts_per_turn(problem: Problem) -> int:
    return 1 + 100_000 // (len(problem.starts) * problem.successors.shape[1])


class Improvement:
    def __init__(self, problem: Problem, has_crossings: bool, routes: Indices, bound: int, seed: int) -> None:
        self.plan = SharedPlan(routes)
        self.improver = Improver(problem, self.plan, has_crossings, seed)
        self.bound = bound

    def run(self, seconds: float, report: Callable[[int, int], object]) -> tuple[Indices, int]:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline and self.plan.cost > self.bound:
            self.improver.advance(100_000, 0)
            report(self.plan.cost, self.bound)
        return self.plan.routes(), self.bound
