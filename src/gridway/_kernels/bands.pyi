import numpy as np
from numpy.typing import NDArray

from gridway._kernels.spreader import Spreader
from gridway.core.board import Board
from gridway.core.padding import Layout

RING: int

class Bands(Spreader):
    def __init__(
        self, layout: Layout, floor: NDArray[np.uint8], board: Board, band_width: float, slack: float
    ) -> None: ...
