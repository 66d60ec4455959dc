from gridway._kernels.common.cell_store import CellStore
from gridway.base.arrays import Indices, Mask

def cut_steps(
    tables: object, cells: CellStore, blocked: Mask, route: Indices, starts: Indices, goals: Indices
) -> Mask: ...
