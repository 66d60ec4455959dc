from gridway._kernels.graph import Graph
from gridway.core.numbers import Indices

class Labelling(Graph):
    hubs: int
    entries: int
    def add_hubs(self, entries: int) -> None: ...
    def trees(self) -> tuple[Indices, Indices, Indices]: ...
