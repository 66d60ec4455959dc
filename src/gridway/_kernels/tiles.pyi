import numpy as np
from numpy.typing import NDArray

from gridway._kernels.searcher import Searcher

class Tiles(Searcher):
    def __init__(self, floor: NDArray[np.uint64], width: int) -> None: ...
