"""Exceptions with which a kernel abandons a search. The caller tries another search, or raises `LimitError`."""


class TooManyStatesError(OverflowError):
    """The search needs more states than its limit allows."""


class SparseLayersError(OverflowError):
    """`LayerDijkstra` has allocated many layers that are nearly empty. A search that hashes its states is better."""


class UnsupportedCostError(OverflowError):
    """`LayerDijkstra` has met a step cost that is fractional, or too large for its ring of buckets."""
