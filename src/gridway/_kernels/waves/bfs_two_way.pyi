from gridway._kernels.common.cell_store import CellStore
from gridway._kernels.common.move_table import MoveTable
from gridway._kernels.common.searcher import Searcher

MAX_CELLS: int

def suits_two_ways(table: MoveTable) -> bool: ...

class TwoWayBfs(Searcher):
    def __init__(self, table: MoveTable, cells: CellStore) -> None: ...
