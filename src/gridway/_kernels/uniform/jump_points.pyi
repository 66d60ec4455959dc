from gridway._kernels.common.searcher import BitScanner

class JumpPointSearch(BitScanner):
    def __init__(self, planes: object, shape: tuple[int, ...], bucket_width: float, spots: object) -> None: ...
