"""Searchers kept for reuse, since each owns scratch memory."""

from collections.abc import Callable

from gridway._kernels.common.searcher import Searcher


class SearcherPool:
    """Searchers of one kind for one terrain. Each has scratch memory, so idle ones are kept for reuse.

    Take one, and put it back in `idle` unless it raised. Its costs are in multiples of `unit`.
    """

    def __init__(self, make: Callable[[], Searcher], unit: float = 1.0) -> None:
        self.make = make
        self.unit = unit
        self.idle: list[Searcher] = []

    def take(self) -> Searcher:
        try:
            return self.idle.pop()
        except IndexError:
            return self.make()
