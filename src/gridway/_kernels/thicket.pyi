from collections.abc import Callable

from gridway._kernels.searcher import Searcher
from gridway.core.bitmaps import Bytes

MOST_SIDE: int

class Thicket(Searcher):
    def __init__(self, floor: Bytes, shape: tuple[int, ...], make_scout: Callable[[], Searcher]) -> None: ...
