from gridway._kernels.common.searcher import Searcher, SearcherPool

class EditedQuery(Searcher):
    def __init__(
        self, indexed: SearcherPool, plain: SearcherPool, shape: tuple[int, ...], geometry: object, shortest_try: int
    ) -> None: ...
