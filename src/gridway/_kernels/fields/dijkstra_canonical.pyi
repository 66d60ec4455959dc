from gridway._kernels.fields.field_searcher import FieldSearcher

MAX_CELLS: int
MAX_LENGTH_RATIO: int

class CanonicalDijkstra(FieldSearcher): ...
