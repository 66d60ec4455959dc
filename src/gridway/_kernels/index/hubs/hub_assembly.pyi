from gridway.base.arrays import Floats
from gridway.search.index.hierarchy import Hierarchy

class HubAssembly:
    def __init__(self, index: Hierarchy, plain_lengths: Floats, shape: tuple[int, ...]) -> None: ...
