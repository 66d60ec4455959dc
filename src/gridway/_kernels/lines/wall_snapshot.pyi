import numpy as np
from numpy.typing import NDArray

from gridway._kernels.common.cell_store import CellStore
from gridway.base.arrays import Mask

class WallSnapshot:
    shape: tuple[int, ...]
    def __init__(self, bits: NDArray[np.uint8], shape: tuple[int, ...], cells: CellStore) -> None: ...
    def is_of(self, cells: CellStore) -> bool: ...
    def within(self, box: tuple[slice, ...], with_edits: bool = True) -> Mask: ...
