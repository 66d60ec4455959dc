from gridway._kernels.common.searcher import Searcher

DEAR: int
WALL: int

class TwoWayDijkstra(Searcher):
    ceiling: float
