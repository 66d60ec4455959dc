from gridway._kernels.fields.linking_searcher import LinkingSearcher

MOST_NARROW_COST: int
MOST_NARROW_TOTAL: int

class TileSweep(LinkingSearcher): ...
