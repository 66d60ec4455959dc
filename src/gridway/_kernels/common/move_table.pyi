from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gridway._kernels.common.cell_store import CellStore

class MoveTable:
    count: int
    shear: float
    has_exits: bool
    columns: tuple[int, ...]
    def __init__(
        self, size: Sequence[int], wraps: Sequence[bool], ndim: int, shear: float, steps: Sequence[object]
    ) -> None: ...
    def targets(
        self,
        cells: CellStore,
        origins: NDArray[np.int32],
        moves: Sequence[int] | slice,
        backward: bool = False,
        onto_walls: bool = False,
    ) -> NDArray[np.int32]: ...
    def exits(self, cells: CellStore, backward: bool = False) -> NDArray[np.uint8]: ...
