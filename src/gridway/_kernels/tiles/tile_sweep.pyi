from collections.abc import Sequence

from gridway._kernels.common.cell_store import CellStore
from gridway._kernels.common.move_table import MoveTable
from gridway._kernels.common.surface import Surface
from gridway._kernels.fields.field_searcher import FieldSearcher

class TileSweep(FieldSearcher):
    def __init__(
        self,
        table: MoveTable,
        cells: CellStore,
        lengths: Sequence[float],
        bounds: tuple[float, float, bool],
        is_backward: bool,
        is_crossed: bool,
        is_seeded: bool,
        surface: Surface | None,
        is_baseline: bool = False,
    ) -> None: ...
