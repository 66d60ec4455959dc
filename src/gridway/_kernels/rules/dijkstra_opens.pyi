from gridway._kernels.rules.rule_searcher import RuleSearcher

class OpensDijkstra(RuleSearcher):
    def __init__(self, layout: object, walls: object, opens: object, costs: object, tables: object) -> None: ...
