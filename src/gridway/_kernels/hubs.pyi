from gridway._kernels.assembly import Assembly
from gridway._kernels.waypoints import Waypoints
from gridway.core.bitmaps import CornerBits
from gridway.core.hierarchy import Hierarchy
from gridway.core.numbers import Indices

class Hubs(Waypoints):
    def __init__(
        self,
        bits: CornerBits,
        shape: tuple[int, ...],
        node_at: Indices,
        slanting: bool,
        index: Hierarchy,
        entries: Assembly,
    ) -> None: ...
