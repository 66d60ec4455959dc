from gridway._kernels.planes import Planes
from gridway.core.bitmaps import Words
from gridway.core.numbers import Indices

class Sight(Planes):
    def __init__(self, planes: Words, shape: tuple[int, ...], node_at: Indices, slanting: bool) -> None: ...
    def edges(self, cells: Indices, most: int) -> Indices | None: ...
