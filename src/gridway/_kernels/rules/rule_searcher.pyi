from typing import Any

from numpy.typing import NDArray

from gridway._kernels.common.searcher import Searcher
from gridway.base.arrays import Indices

WALL: int
PORTAL: int
MARKED: int
DEAD_END: int
BORDER: int
GOAL: int

class RuleSearcher(Searcher):
    max_states: int

def progress_along(automaton: Any, tables: Any, cells: Indices) -> NDArray[Any]: ...
