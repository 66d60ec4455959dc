from numpy.typing import ArrayLike

from gridway._kernels.index.corner_search import CornerSearch
from gridway.base.arrays import Indices
from gridway.search.index.landmarks import Landmarks
from gridway.search.views.bit_planes import CornerBits

class LandmarkQuery(CornerSearch):
    def __init__(
        self,
        bits: CornerBits,
        shape: tuple[int, ...],
        node_at: Indices,
        slanting: bool,
        index: Landmarks,
        firsts: ArrayLike,
        targets: ArrayLike,
        parts: Indices,
    ) -> None: ...
