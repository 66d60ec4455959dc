from collections.abc import Callable

class RuleTable:
    def __init__(self, ask: Callable[[int, int, int, int], tuple[int, float]]) -> None: ...
