import numpy as np
from numpy.typing import NDArray

from gridway._kernels.spreader import Spreader
from gridway.core.padding import Layout

class Flood(Spreader):
    def __init__(self, layout: Layout, floor: NDArray[np.uint8]) -> None: ...
