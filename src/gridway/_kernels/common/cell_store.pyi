from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridway.base.arrays import Floats, Ints, Mask

CLOSED: int

class CellStore:
    count: int
    has_thin_walls: bool
    edited_cells: int
    least_written: float
    most_written: float
    has_fraction: bool
    has_opened: bool
    def __init__(
        self,
        walls: Mask,
        costs: NDArray[np.floating[Any]] | None = None,
        sides: NDArray[np.uint8] | None = None,
        move_costs: Floats | None = None,
    ) -> None: ...
    def with_sides(self, cells: Iterable[int], bits: Iterable[int], is_walled: bool) -> CellStore: ...
    def edited(
        self, block: Iterable[int], clear: Iterable[int], reweighted: Iterable[int], new_costs: Sequence[float] | Floats
    ) -> CellStore: ...
    def write_edits(self, walls: NDArray[np.uint8], costs: Floats, sides: NDArray[np.uint8]) -> None: ...
    def blocked_at(self, cells: NDArray[Any]) -> Mask: ...
    def indices(self, cells: object, must_be_open: bool = False) -> list[int] | None: ...
    def open_index(self, cell: object) -> int: ...
    def costs_along(self, route: Ints) -> Floats: ...
