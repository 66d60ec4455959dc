from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridway.base.arrays import Floats, Mask

class CellStore:
    edited_cells: int
    least_written: float
    most_written: float
    has_fraction: bool
    has_opened: bool
    def __init__(self, walls: Mask, costs: Floats | None) -> None: ...
    def edited(
        self, block: Iterable[int], clear: Iterable[int], priced: Iterable[int], prices: Sequence[float] | Floats
    ) -> CellStore: ...
    def write_edits(self, walls: NDArray[np.uint8], costs: Floats) -> None: ...
    def blocked_at(self, cells: NDArray[Any]) -> Mask: ...
    def indices(self, cells: object, must_be_open: bool = False) -> list[int] | None: ...
    def open_index(self, cell: object) -> int: ...
