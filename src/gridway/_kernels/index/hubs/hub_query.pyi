from gridway._kernels.index.corners.corner_search import CornerSearch
from gridway._kernels.index.hubs.hub_gates import HubGates
from gridway.base.arrays import Indices
from gridway.search.views.bit_planes import CornerBits, Words

class HubQuery(CornerSearch):
    def __init__(
        self,
        bits: CornerBits,
        shape: tuple[int, ...],
        ranks: tuple[Words, Indices],
        slanting: bool,
        gates: HubGates,
    ) -> None: ...
