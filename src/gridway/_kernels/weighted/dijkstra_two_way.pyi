import numpy as np
from numpy.typing import NDArray

from gridway._kernels.common.searcher import Searcher
from gridway.search.views.padded import Layout

class TwoWayDijkstra(Searcher):
    def __init__(self, layout: Layout, prices: NDArray[np.uint8]) -> None: ...
