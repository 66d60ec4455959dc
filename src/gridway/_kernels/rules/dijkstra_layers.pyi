from gridway._kernels.rules.rule_searcher import RuleSearcher

RING: int
MAX_BUDGET: int

class LayerDijkstra(RuleSearcher):
    is_too_sparse: bool
    def __init__(self, layout: object, automaton: object, costs: object, steps: object, dearest_step: int) -> None: ...
