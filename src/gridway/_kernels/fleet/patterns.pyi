from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gridway.base.arrays import Indices, Ints

class PatternClassifier:
    def __init__(self, masks: NDArray[np.uint8], probes: Ints, cells: int, open_cells: int) -> None: ...
    def classify(
        self, offsets: Sequence[Ints], zones: Sequence[Indices], deadline: float
    ) -> tuple[Indices, Indices, Indices, Indices]: ...

def number_anchors(nodes: Indices, indices: Indices, patterns: Indices, anchors: Indices) -> int: ...
