import numpy as np
from numpy.typing import NDArray

from gridway.base.arrays import Indices

class CellContraction:
    ranks: Indices
    left: int
    shortcuts: int
    def __init__(self, steps: object, slack: float) -> None: ...
    def sweep(self, core: int) -> None: ...
    def lists(self) -> tuple[NDArray[np.uint8], Indices, Indices, Indices]: ...
