import numpy as np
from numpy.typing import NDArray

from gridway._kernels.rules.rule_searcher import RuleSearcher
from gridway.base.arrays import Indices
from gridway.search.views.automaton import Automaton
from gridway.search.views.padded import Layout

RING: int
MOST_BUDGET: int

class LayerDijkstra(RuleSearcher):
    def __init__(
        self, layout: Layout, automaton: Automaton, costs: NDArray[np.uint8], lengths: Indices, dearest_step: int
    ) -> None: ...
