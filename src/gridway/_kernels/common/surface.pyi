from gridway._kernels.common.move_table import MoveTable
from gridway.base.arrays import Costs, Floats, Indices

MIN_SLOPE_FACTOR: float

class Surface:
    def __init__(self, runs: Floats, is_by_row: bool, heights: Costs | None, max_slope: float | None) -> None: ...
    @property
    def greatest_factor(self) -> float: ...
    def multipliers(self, table: MoveTable, cells: Indices, columns: Indices) -> Floats: ...
