from gridway._kernels.common.searcher import Searcher
from gridway.base.arrays import Floats, Indices, Ints

class LinkingSearcher(Searcher):
    # Each kernel has its own.
    def field(
        self, sources: Indices, initial: Floats | None, limit: float
    ) -> tuple[Indices | None, Floats, Indices, Indices]: ...
    def parents_at(self, listed: Indices | None, values: Floats, cells: Indices) -> Indices: ...
    def link_all(self, values: Floats, parents: Indices | None, cells: Ints | None) -> None: ...
