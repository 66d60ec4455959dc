from gridway._kernels.fields.linking_searcher import LinkingSearcher

MOST_CANONICAL_CELLS: int

class CanonicalDijkstra(LinkingSearcher): ...
