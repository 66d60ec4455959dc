from gridway._kernels.common.searcher import Searcher, SearcherPool

class EditedQuery(Searcher):
    def __init__(
        self, indexed: SearcherPool, unindexed: SearcherPool, shape: tuple[int, ...], geometry: object, min_span: int
    ) -> None: ...
