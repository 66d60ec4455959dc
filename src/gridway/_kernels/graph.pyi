from gridway._kernels.searcher import Searcher
from gridway.core.numbers import Floats, Indices

class Graph(Searcher):
    def __init__(self, nodes: int, ends: Indices, weights: Floats) -> None: ...
