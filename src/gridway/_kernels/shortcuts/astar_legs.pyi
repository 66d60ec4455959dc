from gridway._kernels.common.searcher import Searcher

MAX_SHORTCUTS: int

class LegAStar(Searcher): ...
