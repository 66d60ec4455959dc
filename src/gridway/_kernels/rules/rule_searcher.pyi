from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridway._kernels.common.searcher import Searcher
from gridway.base.arrays import Floats, Indices

WALL: int
PORTAL: int
MARKED: int
DEAD_END: int
BORDER: int
GOAL: int
SLIPPERY: int

class RuleSearcher(Searcher):
    max_states: int

def situations_along(
    automaton: Any, tables: Any, cells: Indices, actions: Indices, rests: NDArray[np.uint8]
) -> tuple[NDArray[Any], Floats]: ...
