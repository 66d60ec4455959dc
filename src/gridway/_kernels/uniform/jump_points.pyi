from gridway._kernels.common.searcher import BitScanner

class JumpPointSearch(BitScanner):
    def __init__(self, floor: object, transposed: object, shape: tuple[int, ...], spots: object) -> None: ...
