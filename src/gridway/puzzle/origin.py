"""Where a maze came from, as far as that changes how it is rebuilt, and how its answer is told or drawn."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridway.puzzle.text.characters import Characters
from gridway.puzzle.text.legend import Legend


class Frame(NamedTuple):
    """Where a robot's map lies in the world."""

    metres_a_cell: float
    origin: tuple[float, float, float]  # The x, y and yaw of the lower left corner.


class Origin(NamedTuple):
    name: str | None = None  # Of the file.
    picture: NDArray[np.uint8] | None = None  # The original, a pixel a cell, in grey or RGB, to draw over.
    frame: Frame | None = None
    no_ends: str | None = None  # If the start or exits could not be told: what was found instead.
    characters: Characters | None = None  # The text that it was read from.
    legend: Legend = Legend()
    overridden: frozenset[str] = frozenset()  # The arguments that did not come from the text.

    def text_gives(self, argument: str) -> bool:
        return self.characters is not None and argument not in self.overridden

    def has_lever(self, stops: int) -> bool:
        """A stop in the text beyond those that its legend lists is the lever."""
        return self.text_gives("via") and stops > len(self.legend.via)
