from collections.abc import Callable

from gridway._kernels.common.searcher import Searcher
from gridway.search.views.bit_planes import Bytes

MOST_SIDE: int

class CanonicalAStar(Searcher):
    def __init__(self, floor: Bytes, shape: tuple[int, ...], make_scout: Callable[[], Searcher]) -> None: ...
