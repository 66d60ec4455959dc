"""The result of `cost_distance`."""

from typing import Any

from gridway.base.arrays import Ints, frozen
from gridway.base.wording import shape_text


class CostDistance:
    """The result of `cost_distance`. Its rasters are the same kind of array as the friction."""

    def __init__(self, distance: Any, nearest: Any, solves: Ints) -> None:
        self._distance, self._nearest, self._solves = distance, nearest, frozen(solves)

    @property
    def distance(self) -> Any:
        """Each cell's minimum total cost from a source, with inf for walls and cells that were not reached."""
        return self._distance

    @property
    def nearest(self) -> Any:
        """For each cell, the index of a nearest source, or -1 if no source reaches it.

        The cells of a mask count in the order of `np.argwhere`.
        """
        return self._nearest

    @property
    def solves(self) -> Ints:
        """How many times each chunk was solved, as an array with an item per chunk. In memory it is `[[1]]`.

        Computing a lazy result solves each chunk that was reached once more.
        """
        return self._solves

    def __getstate__(self) -> dict[str, Any]:
        return {"distance": self.distance, "nearest": self.nearest, "solves": self.solves}

    def __setstate__(self, state: dict[str, Any]) -> None:
        CostDistance.__init__(self, **state)

    def __repr__(self) -> str:
        return f"CostDistance({shape_text(self._distance.shape)})"
