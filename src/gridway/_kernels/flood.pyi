import numpy as np
from numpy.typing import NDArray

from gridway._kernels.searcher import Searcher
from gridway.core.numbers import Floats, Indices
from gridway.core.padding import Layout

class Flood(Searcher):
    def __init__(self, layout: Layout, prices: NDArray[np.uint8]) -> None: ...
    def field(self, sources: Indices, limit: float, backward: bool, distance: Floats) -> None: ...
    def parents(self, parents: Indices) -> None: ...
