from gridway._kernels.common.searcher import Searcher
from gridway.base.arrays import Indices
from gridway.search.views.step_tables import StepTables

class BottleneckFlood(Searcher):
    def __init__(self, forward: StepTables, backward: StepTables) -> None: ...
    def least_ceiling(self, starts: Indices, goals: Indices) -> float: ...
