from gridway._kernels.common.searcher import Searcher
from gridway._kernels.index.cell_arcs import CellArcs

class CellQuery(Searcher):
    def __init__(self, arcs: CellArcs, width: int) -> None: ...
