from gridway._kernels.common.searcher import Searcher

MOST_CELLS: int

class TwoWayBfs(Searcher):
    def __init__(self, blocked: object) -> None: ...
