"""Conflict-based search (CBS): raises the lower bound until it meets a known plan's cost, or finds an optimal plan."""

import math

from gridway._kernels.fleet.proof.constraint_tree import ConstraintTree
from gridway.base.arrays import Indices
from gridway.fleet.problem import FAR, FleetProblem

TREE_BYTES = 224 * 2**20  # The queues take about a tenth more, and decision diagrams up to 64 MB.


class CbsSolver:
    """A conflict-based search that runs in time slices, without the GIL."""

    def __init__(self, problem: FleetProblem) -> None:
        self.routes: Indices | None = None  # An optimal plan's nodes, by agent and tick.
        self.is_exhausted = False  # Its memory is used up, so the bound will rise no further.
        self._tree = ConstraintTree(problem, TREE_BYTES)

    @property
    def lower_bound(self) -> int:
        """No plan costs less. It is FAR once it is proved that there is no plan."""
        return self._tree.lower_bound

    def advance(self, seconds: float, upper_bound: float = math.inf) -> None:
        """Continue the search, among the plans that cost less than `upper_bound`, the cost of a known one."""
        if self.is_exhausted:
            return
        try:
            self._tree.advance(seconds, int(min(upper_bound, FAR)))
        except TimeoutError:
            return
        except MemoryError:
            self.is_exhausted = True
        if self._tree.is_solved:
            self.routes = self._tree.routes()

    def cancel(self) -> None:
        """Stop the current call of `advance` and all later ones. Any thread may call this."""
        self._tree.cancel()
