from gridway._kernels.common.searcher import Searcher

MOST_SHORTCUTS: int

class LegAStar(Searcher): ...
