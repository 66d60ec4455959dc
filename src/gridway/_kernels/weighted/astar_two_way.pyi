from gridway._kernels.common.searcher import Searcher

MOST_MOVES: int

class TwoWayAStar(Searcher):
    ceiling: float
