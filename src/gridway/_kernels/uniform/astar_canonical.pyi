from gridway._kernels.common.searcher import Searcher

MOST_SIDE: int

class CanonicalAStar(Searcher): ...
