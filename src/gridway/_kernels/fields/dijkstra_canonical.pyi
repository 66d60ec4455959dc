from gridway._kernels.fields.field_searcher import FieldSearcher

MOST_CELLS: int
MOST_LENGTH_RATIO: int

class CanonicalDijkstra(FieldSearcher): ...
