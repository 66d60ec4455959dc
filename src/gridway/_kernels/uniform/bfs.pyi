import numpy as np
from numpy.typing import NDArray

from gridway._kernels.common.searcher import FieldSearcher
from gridway.search.views.padded import Layout

class Bfs(FieldSearcher):
    def __init__(self, layout: Layout, floor: NDArray[np.uint8]) -> None: ...
