from gridway._kernels.common.searcher import FieldSearcher

RING: int

class BucketAStar(FieldSearcher): ...
