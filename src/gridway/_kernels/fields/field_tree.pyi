from enum import IntEnum
from typing import Any

from numpy.typing import NDArray

from gridway.base.arrays import Floats, Indices, Ints

class Form(IntEnum):
    FLAT = ...
    COORDINATES = ...
    MOVE = ...

class FieldTree:
    cells: Indices | None
    totals: Floats
    def route(self, cell: int) -> Ints: ...
    def links(self, cells: Indices | None, form: Form) -> NDArray[Any]: ...
