"""Joint A* for very small, crowded problems, where each conflict leads to another and CBS is slow."""

import math
import time

from gridway._kernels.fleet.joint import JointSearch
from gridway.base.arrays import Indices
from gridway.fleet.problem import FleetProblem

MAX_CONFIGURATIONS = 20_000_000
MAX_AGENTS = 10
MAX_BYTES = 150_000_000
WORK_PER_STEP = 10_000


def is_tiny(problem: FleetProblem) -> bool:
    agents = len(problem.starts)
    has_goals = bool((problem.goals >= 0).all())
    return has_goals and agents <= MAX_AGENTS and math.perm(problem.graph.node_count, agents) <= MAX_CONFIGURATIONS


class JointSolver:
    """An optimal search over all configurations. Like `CbsSolver`, it runs in time slices."""

    def __init__(self, problem: FleetProblem) -> None:
        self.routes: Indices | None = None  # An optimal plan's nodes, by agent and tick.
        self._search = JointSearch(problem)

    @property
    def lower_bound(self) -> int:
        return self._search.lower_bound

    @property
    def is_done(self) -> bool:
        """Whether it has found routes or proved that there are none."""
        return self._search.is_done

    @property
    def is_exhausted(self) -> bool:
        return self._search.memory > MAX_BYTES

    def step(self) -> None:
        """Do a fixed amount of work, which does not depend on timing."""
        if not self.is_exhausted:
            self._search.advance(WORK_PER_STEP)
            self.routes = self._search.routes()

    def advance(self, seconds: float, upper_bound: int) -> None:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline and self.lower_bound < upper_bound:
            if self.is_done or self.is_exhausted:
                return
            self.step()
