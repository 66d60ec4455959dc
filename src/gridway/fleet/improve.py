"""Narrows the gap between a plan's cost and its lower bound, from both sides and on all cores.

The calling thread alternates between improving the plan (LNS) and raising the bound with an optimal solver (CBS, or
joint A* for a very small problem). Every other core improves the plan.
"""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from gridway._kernels.fleet.lns import Improver, SharedPlan
from gridway.base.arrays import Indices
from gridway.fleet.cbs import CbsSolver
from gridway.fleet.joint import JointSolver, is_tiny
from gridway.fleet.problem import FleetProblem
from gridway.search.batches import usable_cores

# Time slices start short, so that an easy fleet is done at once, and stay short enough for Ctrl-C and a progress bar.
FIRST_SLICE, MAX_SLICE = 0.0005, 0.05
WORK_PER_CLOCK_CHECK = 5000
# Threads take longer to start than many problems take to solve optimally.
SECONDS_BEFORE_THREADS = 0.01
# CBS seldom closes a gap of more than this many ticks. For a wider gap, improving the plan gains more.
PROVABLE_GAP = 60
# The solvers' share of the calling thread: large if the gap is provable or the plan has stopped improving.
LARGE_SHARE, SMALL_SHARE = 0.9, 0.1
# The mean number of ticks by which a change may worsen the plan. It falls to 0 as the time runs out.
TEMPERATURE = 1.0
# The memory for all threads' reservation tables, and one table's bytes per tick of the plan's cost and per step.
RESERVATION_BYTES, BYTES_PER_ITEM = 200_000_000, 64


class Improvement:
    """One run that improves a plan and its lower bound."""

    def __init__(self, problem: FleetProblem, routes: Indices, bound: int, seed: int) -> None:
        self._problem, self._seed = problem, seed
        self._plan, self._bound = SharedPlan(routes), bound
        self._improvers: list[Improver] = []
        self._began = self._seconds = 0.0
        self._is_over = False

    def run(self, seconds: float, report: Callable[[int, int], object]) -> tuple[Indices, int]:
        """Return the best routes and lower bound after `seconds`, or as soon as the cost equals the bound."""
        self._began, self._seconds = time.monotonic(), seconds
        report(self._plan.cost, self._bound)
        optimal = None
        if self._should_continue():
            with ThreadPoolExecutor(usable_cores()) as pool:
                try:
                    optimal = self._run_main(pool, report)
                finally:
                    self._is_over = True
                    for improver in self._improvers:
                        improver.cancel()
        return self._plan.routes() if optimal is None else optimal, self._bound

    def _run_main(self, pool: ThreadPoolExecutor, report: Callable[[int, int], object]) -> Indices | None:
        """Do the calling thread's work. Returns routes only if an optimal solver found them."""
        solvers: list[CbsSolver | JointSolver] = [CbsSolver(self._problem)]
        if is_tiny(self._problem):
            solvers.append(JointSolver(self._problem))
        improver, time_slice, share = self._new_improver(), FIRST_SLICE, LARGE_SHARE
        workers: list[Future[None]] | None = None
        cost, improved_at = self._plan.cost, 0.0
        while self._should_continue():
            self._improve(improver, self._elapsed() + time_slice * (1 - share))
            for solver in solvers:
                if self._should_continue():
                    solver.advance(
                        min(time_slice * share / len(solvers), self._seconds - self._elapsed()), self._plan.cost
                    )
                    self._bound = max(self._bound, solver.lower_bound)
                if solver.routes is not None:
                    report(self._bound, self._bound)
                    return solver.routes
            report(self._plan.cost, self._bound)
            if workers is None and self._elapsed() > SECONDS_BEFORE_THREADS:
                workers = [pool.submit(self._run_worker, self._new_improver()) for _ in range(self._threads() - 1)]
            for worker in workers or []:
                if worker.done():
                    worker.result()
            if self._plan.cost < cost:
                cost, improved_at = self._plan.cost, self._elapsed()
            solvers = [solver for solver in solvers if not solver.is_exhausted]
            is_promising = cost - self._bound <= PROVABLE_GAP or self._elapsed() > 2 * improved_at
            share = 0 if not solvers else LARGE_SHARE if is_promising else SMALL_SHARE
            time_slice = min(2 * time_slice, MAX_SLICE)
        return None

    def _run_worker(self, improver: Improver) -> None:
        self._improve(improver, self._seconds)

    def _improve(self, improver: Improver, until: float) -> None:
        while self._should_continue():
            improver.advance(WORK_PER_CLOCK_CHECK, TEMPERATURE * max(0, 1 - self._elapsed() / self._seconds))
            if self._elapsed() >= until:
                return

    def _new_improver(self) -> Improver:
        seed = self._seed + len(self._improvers)
        self._improvers.append(Improver(self._problem, self._plan, seed))
        return self._improvers[-1]

    def _threads(self) -> int:
        each = BYTES_PER_ITEM * (self._plan.cost + self._problem.graph.node_count * self._problem.graph.moves)
        return min(usable_cores(), RESERVATION_BYTES // each)

    def _elapsed(self) -> float:
        return time.monotonic() - self._began

    def _should_continue(self) -> bool:
        return not self._is_over and self._plan.cost > self._bound and self._elapsed() < self._seconds
