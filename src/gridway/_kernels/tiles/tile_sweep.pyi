from gridway._kernels.fields.linking_searcher import LinkingSearcher
from gridway.base.arrays import AnyArray, Floats

MOST_NARROW_COST: int
MOST_NARROW_TOTAL: int

class TileSweep(LinkingSearcher): ...

def fill_tiles(tiles: AnyArray, blocked: AnyArray, costs: Floats) -> None: ...
