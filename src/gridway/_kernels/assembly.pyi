from gridway.core.hierarchy import Hierarchy
from gridway.core.numbers import Floats

class Assembly:
    def __init__(self, index: Hierarchy, plain_lengths: Floats, longest: float) -> None: ...
