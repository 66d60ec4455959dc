import numpy as np
from numpy.typing import NDArray

from gridway._kernels.ruled import Ruled
from gridway.core.automaton import Automaton
from gridway.core.numbers import Indices
from gridway.core.padding import Layout

RING: int
MOST_BUDGET: int

class Layers(Ruled):
    def __init__(
        self, layout: Layout, automaton: Automaton, costs: NDArray[np.uint8], lengths: Indices, dearest_step: int
    ) -> None: ...
