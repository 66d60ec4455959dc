import numpy as np
from numpy.typing import NDArray

from gridway._kernels.searcher import Searcher
from gridway.core.padding import Layout

class Dial(Searcher):
    def __init__(self, layout: Layout, prices: NDArray[np.uint8]) -> None: ...
