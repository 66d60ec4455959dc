from gridway._kernels.rules.rule_searcher import RuleSearcher

RING: int
MAX_BUDGET: int

class LayerDijkstra(RuleSearcher):
    def __init__(self, layout: object, automaton: object, costs: object, steps: object, max_step_cost: int) -> None: ...
