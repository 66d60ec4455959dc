from collections.abc import Callable

class RuleTable:
    def __init__(self, evaluate: Callable[[int, int, int, int], tuple[int, float]]) -> None: ...
