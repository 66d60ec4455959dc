import numpy as np
from numpy.typing import NDArray

from gridway._kernels.common.cell_store import CellStore
from gridway._kernels.common.move_table import MoveTable

class PieceSearch:
    buffer_words: int
    @property
    def state_count(self) -> int: ...
    def __init__(
        self,
        table: MoveTable,
        cells: CellStore,
        starts: list[int],
        goals: list[int],
        fatal: list[list[int]],
        boxes: list[int],
        targets: list[int],
        together: bool,
        slide: bool,
        holes: bool,
        push_cost: float,
    ) -> None: ...
    def solve(
        self, limit: float, max_states: int, offsets: tuple[tuple[int, ...], ...]
    ) -> tuple[int, tuple[tuple[int | None, tuple[int, ...]], ...], NDArray[np.int64]] | None: ...
