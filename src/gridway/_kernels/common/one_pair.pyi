from typing import TypeVar

from gridway._kernels.common.cell_store import CellStore
from gridway._kernels.common.searcher import SearcherPool

_Path = TypeVar("_Path", bound=PathFields)

def held(ground: object, cells: int) -> object: ...

class PathFields: ...

class PairQueries:
    cells: CellStore
    pair_pool: SearcherPool | None
    bare_moves: object
    bare_obstacles: object
    straight: float
    diagonal: float
    def pair_distance(self, start: object, goal: object, limit: float) -> float: ...
    def pair_path(self, start: object, goal: object, limit: float, path_type: type[_Path]) -> _Path | None: ...
