from gridway._kernels.common.cell_store import CellStore
from gridway._kernels.common.move_table import MoveTable
from gridway._kernels.common.searcher import Searcher

class JumpScanner(Searcher): ...

def sample_clutter(table: MoveTable, cells: CellStore) -> tuple[float, float]: ...
