from gridway._kernels.common.cell_store import CellStore
from gridway.base.arrays import Mask

def visible_among_thin_walls(cells: CellStore, eye: int, radius: float) -> Mask: ...
