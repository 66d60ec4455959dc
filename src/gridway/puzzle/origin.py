"""Where a maze came from, as far as that changes how its answer is told or drawn."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Frame(NamedTuple):
    """Where a robot's map lies in the world."""

    metres_a_cell: float
    origin: tuple[float, float, float]  # The x, y and yaw of the lower left corner.


class Setting(NamedTuple):
    name: str | None = None  # Of the file.
    picture: NDArray[np.uint8] | None = None  # The original, a pixel a cell, in grey or RGB, to draw over.
    frame: Frame | None = None
    no_ends: str | None = None  # If the start or exits could not be told: what was found instead.
