"""When totals are exact, and how limits allow for rounding when they are not."""

import math
from typing import NamedTuple

from gridway._kernels.common.cell_store import CellStore
from gridway.base.arrays import Floats
from gridway.base.errors import LimitError
from gridway.base.limits import EXACT_BELOW
from gridway.model.terrain import Terrain

# A real total that is over a limit by no more than rounding counts as within it.
LIMIT_SLACK = 5e-10


class Rounding(NamedTuple):
    """The rounding rules for one version of a grid."""

    base: Terrain
    cells: CellStore
    given_integers: bool  # If so, having to round a total is an error.

    @property
    def is_whole(self) -> bool:
        return self.base.is_whole and not self.cells.has_fraction

    def widened(self, limit: float) -> float:
        """Return a limit, raised by the rounding error that totals on this grid may have."""
        is_exact = limit == math.inf or (limit < EXACT_BELOW and self.is_whole)
        return limit if is_exact else limit * (1 + LIMIT_SLACK)

    def exact(self, cost: float) -> float:
        """Return the cost.

        Raise LimitError if it is a sum of integers that is too large for a float to hold exactly.
        """
        if EXACT_BELOW <= cost < math.inf and self.given_integers and self.is_whole:
            raise LimitError(
                f"a total cost of about {cost:.3g} is past 2**53, where whole numbers stop being exact; "
                "scale the numbers down, or pass the grid's costs as floats to accept rounding"
            )
        return cost

    def check_exact(self, costs: Floats) -> None:
        base = self.base
        if base.has_surface:
            return
        most = max(base.cost_range[1], self.cells.most_written) * max(base.fixed_lengths or base.length_range[1])
        if len(base.portals.costs):
            most = max(most, base.portals.costs.max())
        if most * self.cells.count >= EXACT_BELOW:
            self.exact(float(costs.max(where=costs < math.inf, initial=0)))
