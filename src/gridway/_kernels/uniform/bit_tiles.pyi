from gridway._kernels.common.searcher import Searcher

class BitTileSearcher(Searcher):
    def __init__(self, floor: object, width: int) -> None: ...
