"""The routes of a fleet."""

import numpy as np

from gridway.base.arrays import Ints, frozen


class Plan:
    """Collision-free routes for several agents. `Grid.fleet` returns a plan, and it is immutable.

    Example:
        >>> import gridway as gw
        >>> plan = gw.Grid(walls=[[0, 0, 0], [1, 0, 1]]).fleet([(0, 0), (0, 2)], [(0, 2), (0, 0)])
        >>> plan
        Plan(2 agents, cost=7, makespan=4, optimal)
        >>> plan.cells[:, -1].tolist()
        [[0, 2], [0, 0]]
    """

    __slots__ = ("__weakref__", "_cells", "_cost", "_lower_bound")

    def __init__(self, cells: Ints, lower_bound: int) -> None:
        self._cells = frozen(cells)
        has_moved = (cells[:, 1:] != cells[:, :-1]).any(axis=2)
        self._cost = int((has_moved * np.arange(1, cells.shape[1])).max(axis=1, initial=0).sum())
        self._lower_bound = lower_bound

    @property
    def cells(self) -> Ints:
        """An `(agents, makespan + 1, ndim)` array of each agent's cell at each tick (time step)."""
        return self._cells.view()

    @property
    def cost(self) -> int:
        """The sum of the ticks at which the agents last arrive at their goals."""
        return self._cost

    @property
    def makespan(self) -> int:
        """The tick at which the last agent arrives."""
        return int(self._cells.shape[1]) - 1

    @property
    def lower_bound(self) -> int:
        """A proven lower bound: no plan costs less than this."""
        return self._lower_bound

    @property
    def optimal(self) -> bool:
        """True if the plan is proven optimal, which means that its cost equals its lower bound."""
        return self._cost == self._lower_bound

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Plan):
            return NotImplemented
        return self._lower_bound == other._lower_bound and np.array_equal(self._cells, other._cells)

    def __hash__(self) -> int:
        return hash((self._cells.shape, self._cost, self._lower_bound))

    def __reduce__(self) -> tuple[type["Plan"], tuple[Ints, int]]:
        return Plan, (self._cells, self._lower_bound)

    def __repr__(self) -> str:
        agents = f"{len(self._cells):,} agent{'' if len(self._cells) == 1 else 's'}"
        bound = "optimal" if self.optimal else f"lower_bound={self._lower_bound}"
        return f"Plan({agents}, cost={self._cost}, makespan={self.makespan}, {bound})"
