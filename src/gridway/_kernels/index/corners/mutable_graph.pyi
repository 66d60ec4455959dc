from gridway.base.arrays import Floats, Indices

class MutableGraph:
    def __init__(self, nodes: int, ends: Indices, weights: Floats) -> None: ...
