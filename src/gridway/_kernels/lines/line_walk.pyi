from collections.abc import Sequence

from gridway._kernels.common.cell_store import CellStore
from gridway.base.arrays import Floats, Ints, Mask

def are_in_sight(cells: CellStore, starts: Ints, ends: Ints) -> Mask: ...
def is_on_open_cells(cells: CellStore, route: Ints) -> bool: ...
def smoothed(
    cells: CellStore, route: Ints, pinned: Sequence[int], spacing: Sequence[float], uses_costs: bool
) -> tuple[Floats, float]: ...
