from typing import Any

from gridway._kernels.rules.rule_searcher import RuleSearcher

class TourAStar(RuleSearcher):
    def __init__(self, problem: Any) -> None: ...
    def best_legs(self) -> tuple[float, list[int] | None]: ...
