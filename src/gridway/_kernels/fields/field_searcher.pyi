from gridway._kernels.common.searcher import Searcher
from gridway._kernels.fields.field_tree import FieldTree
from gridway.base.arrays import Floats, Indices

class FieldSearcher(Searcher):
    def table_rows(self, sources: Indices, goals: Indices, limit: float) -> Floats: ...
    def field(self, sources: Indices, initial: Floats | None, limit: float) -> FieldTree: ...
