from gridway._kernels.index.corner_search import CornerSearch
from gridway._kernels.index.hub_assembly import HubAssembly
from gridway.base.arrays import Indices
from gridway.search.index.hierarchy import Hierarchy
from gridway.search.views.bit_planes import CornerBits

class HubQuery(CornerSearch):
    def __init__(
        self,
        bits: CornerBits,
        shape: tuple[int, ...],
        node_at: Indices,
        slanting: bool,
        index: Hierarchy,
        entries: HubAssembly,
    ) -> None: ...
