from gridway._kernels.planes import Planes
from gridway.core.bitmaps import Words
from gridway.core.index import Index

class Assembly(Planes):
    def __init__(self, planes: Words, shape: tuple[int, ...], slanting: bool, index: Index) -> None: ...
