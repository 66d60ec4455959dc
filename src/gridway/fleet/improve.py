"""Closing the gap between a plan's cost and its lower bound, from both sides and on all cores.

The calling thread takes turns at improving the plan and at raising the bound. Every other core improves the plan.
"""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from gridway._kernels.fleet.lns import Improver, SharedPlan
from gridway.base.arrays import Indices
from gridway.fleet.problem import Problem
from gridway.fleet.prove import Prover
from gridway.fleet.puzzle import Puzzle, is_tiny
from gridway.search.batches import usable_cores

# Turns start short, so that an easy fleet is done at once, and stay short enough for Ctrl-C and a progress bar.
FIRST_TURN, LONGEST_TURN = 0.0005, 0.05
WORK_BETWEEN_CLOCKS = 5000
# Threads take longer to start than many fleets take to prove.
SECONDS_ALONE = 0.01
# A proof seldom closes more than this many ticks, and a wider gap is better narrowed from above.
PROVABLE_GAP = 60
# The prover's share of the calling thread, when the gap is provable or the plan has stopped improving, and otherwise.
LARGE_SHARE, SMALL_SHARE = 0.9, 0.1
# The mean number of ticks by which a change may worsen the plan. It falls to 0 as the time runs out.
TEMPERATURE = 1.0
# For all the threads' reservation tables, and what one takes for each tick of the plan's cost and each move.
RESERVATION_BYTES, BYTES_PER_ITEM = 200_000_000, 64


class Improvement:
    def __init__(self, problem: Problem, routes: Indices, bound: int, seed: int) -> None:
        self._problem, self._seed = problem, seed
        self._plan, self._bound = SharedPlan(routes), bound
        self._improvers: list[Improver] = []
        self._began = self._seconds = 0.0
        self._is_over = False

    def run(self, seconds: float, report: Callable[[int, int], object]) -> tuple[Indices, int]:
        """The best routes and bound after this long, or as soon as they meet."""
        self._began, self._seconds = time.monotonic(), seconds
        report(self._plan.cost, self._bound)
        proved = None
        if self._should_continue():
            with ThreadPoolExecutor(usable_cores()) as pool:
                try:
                    proved = self._lead(pool, report)
                finally:
                    self._is_over = True
                    for improver in self._improvers:
                        improver.cancel()
        return self._plan.routes() if proved is None else proved, self._bound

    def _lead(self, pool: ThreadPoolExecutor, report: Callable[[int, int], object]) -> Indices | None:
        """Returns routes only if a prover found them."""
        provers: list[Prover | Puzzle] = [Prover(self._problem)]
        if is_tiny(self._problem):
            provers.append(Puzzle(self._problem))
        improver, turn, share = self._new_improver(), FIRST_TURN, LARGE_SHARE
        helpers: list[Future[None]] | None = None
        cost, improved_at = self._plan.cost, 0.0
        while self._should_continue():
            self._improve(improver, self._elapsed() + turn * (1 - share))
            for prover in provers:
                if self._should_continue():
                    prover.advance(min(turn * share / len(provers), self._seconds - self._elapsed()), self._plan.cost)
                    self._bound = max(self._bound, prover.lower_bound)
                if prover.routes is not None:
                    report(self._bound, self._bound)
                    return prover.routes
            report(self._plan.cost, self._bound)
            if helpers is None and self._elapsed() > SECONDS_ALONE:
                helpers = [pool.submit(self._help, self._new_improver()) for _ in range(self._threads() - 1)]
            for helper in helpers or []:
                if helper.done():
                    helper.result()
            if self._plan.cost < cost:
                cost, improved_at = self._plan.cost, self._elapsed()
            provers = [prover for prover in provers if not prover.is_exhausted]
            is_promising = cost - self._bound <= PROVABLE_GAP or self._elapsed() > 2 * improved_at
            share = 0 if not provers else LARGE_SHARE if is_promising else SMALL_SHARE
            turn = min(2 * turn, LONGEST_TURN)
        return None

    def _help(self, improver: Improver) -> None:
        self._improve(improver, self._seconds)

    def _improve(self, improver: Improver, until: float) -> None:
        while self._should_continue():
            improver.advance(WORK_BETWEEN_CLOCKS, TEMPERATURE * max(0, 1 - self._elapsed() / self._seconds))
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
