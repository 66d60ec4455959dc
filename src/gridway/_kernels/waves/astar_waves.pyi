from gridway._kernels.common.cell_store import CellStore
from gridway._kernels.common.move_table import MoveTable
from gridway._kernels.common.searcher import Searcher

def suits_waves(table: MoveTable) -> bool: ...

class WaveAStar(Searcher):
    def __init__(self, table: MoveTable, cells: CellStore, is_baseline: bool = False) -> None: ...
