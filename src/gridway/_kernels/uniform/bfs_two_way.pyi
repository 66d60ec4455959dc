from gridway._kernels.common.searcher import Searcher

MOST_CELLS: int

class TwoWayBfs(Searcher): ...
