from gridway._kernels.assembly import Assembly
from gridway._kernels.sight import Sight
from gridway.core.bitmaps import Words
from gridway.core.index import Index
from gridway.core.numbers import Indices

class Hubs(Sight):
    def __init__(
        self, planes: Words, shape: tuple[int, ...], node_at: Indices, slanting: bool, index: Index, entries: Assembly
    ) -> None: ...
