from numpy.typing import ArrayLike

from gridway.base.arrays import Floats, Indices

class LandmarkDistances:
    firsts: ArrayLike
    targets: ArrayLike
    parts: Indices
    def __init__(self, nodes: int, ends: Indices, lengths: Floats) -> None: ...
    def distances_from(self, sources: Indices) -> Floats: ...

def are_consistent(distances: Floats, ends: Indices, lengths: Floats) -> bool: ...
