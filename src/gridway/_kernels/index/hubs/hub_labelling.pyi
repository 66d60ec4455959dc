from gridway._kernels.index.corners.mutable_graph import MutableGraph
from gridway.base.arrays import Indices

class HubLabelling(MutableGraph):
    hubs: int
    entries: int
    def add_hubs(self, entries: int) -> None: ...
    def trees(self) -> tuple[Indices, Indices, Indices]: ...
