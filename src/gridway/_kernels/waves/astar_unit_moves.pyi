from gridway._kernels.common.cell_store import CellStore
from gridway._kernels.common.move_table import MoveTable
from gridway._kernels.common.searcher import Searcher

def suits_unit_moves(table: MoveTable, cells: CellStore) -> bool: ...

class UnitMoveAStar(Searcher):
    def __init__(self, table: MoveTable, cells: CellStore) -> None: ...
