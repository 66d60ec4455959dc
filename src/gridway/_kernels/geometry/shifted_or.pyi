import numpy as np
from numpy.typing import NDArray

def or_shifted(result: NDArray[np.uint8], source: NDArray[np.uint8], offsets: list[int]) -> None: ...
