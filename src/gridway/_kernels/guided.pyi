from numpy.typing import ArrayLike

from gridway._kernels.waypoints import Waypoints
from gridway.core.bitmaps import CornerBits
from gridway.core.landmarks import Landmarks
from gridway.core.numbers import Indices

class Guided(Waypoints):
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
