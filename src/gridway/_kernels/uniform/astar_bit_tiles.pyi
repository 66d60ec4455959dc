import numpy as np
from numpy.typing import NDArray

from gridway._kernels.common.searcher import Searcher

class BitTileAStar(Searcher):
    def __init__(self, floor: NDArray[np.uint64], width: int) -> None: ...
