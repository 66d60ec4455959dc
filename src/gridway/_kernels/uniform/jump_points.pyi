import numpy as np
from numpy.typing import NDArray

from gridway._kernels.common.searcher import Searcher

class JumpPointSearch(Searcher):
    def __init__(self, planes: NDArray[np.uint64], shape: tuple[int, ...], bucket_width: float) -> None: ...
