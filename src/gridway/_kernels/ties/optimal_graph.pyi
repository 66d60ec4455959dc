import numpy as np
from numpy.typing import NDArray

from gridway._kernels.common.cell_store import CellStore
from gridway.base.arrays import Floats, Indices
from gridway.search.views.step_tables import StepTables

class ZeroCostCycle(Exception): ...

class OptimalGraph:
    def count_paths(self) -> int: ...
    def first_path(self, ranks: Indices) -> Indices: ...

class ListedGraph(OptimalGraph):
    def __init__(self, starts: Indices, is_end: NDArray[np.uint8], arcs: Indices, cells: Indices) -> None: ...

class FieldGraph(OptimalGraph):
    def __init__(
        self,
        starts: Indices,
        is_end: NDArray[np.uint8],
        tables: StepTables,
        cells: CellStore,
        distance: Floats,
        tolerance: float,
    ) -> None: ...
