import numpy as np
from numpy.typing import NDArray

from gridway._kernels.common.cell_store import CellStore
from gridway.base.arrays import Mask

class WallSnapshot:
    has_thin_walls: bool
    shape: tuple[int, ...]
    def __init__(
        self, bits: NDArray[np.uint8], shape: tuple[int, ...], cells: CellStore, sides: NDArray[np.uint8] | None
    ) -> None: ...
    def is_of(self, cells: CellStore) -> bool: ...
    def within(self, box: tuple[slice, ...], with_edits: bool = True) -> Mask: ...
    def thin_walls_within(self, box: tuple[slice, ...]) -> NDArray[np.uint8]: ...
