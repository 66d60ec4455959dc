from numpy.typing import ArrayLike

from gridway._kernels.index.corners.corner_search import CornerSearch
from gridway.base.arrays import Indices
from gridway.search.index.landmarks import Landmarks
from gridway.search.views.bit_planes import CornerBits, Words

class LandmarkQuery(CornerSearch):
    def __init__(
        self,
        bits: CornerBits,
        shape: tuple[int, ...],
        ranks: tuple[Words, Indices],
        slanting: bool,
        index: Landmarks,
        firsts: ArrayLike,
        targets: ArrayLike,
        parts: Indices,
    ) -> None: ...
