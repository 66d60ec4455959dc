"""Array type aliases and small array helpers."""

from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Mask: TypeAlias = NDArray[np.bool_]
Floats: TypeAlias = NDArray[np.float64]
Costs: TypeAlias = NDArray[np.floating[Any]]  # In single or double precision.
Ints: TypeAlias = NDArray[np.int64]
Indices: TypeAlias = NDArray[np.int32]  # Cells as indices into the flattened grid.
AnyArray = TypeVar("AnyArray", bound=NDArray[Any])


def frozen(array: AnyArray) -> AnyArray:
    array.setflags(write=False)
    return array


def first_cell(mask: Mask) -> tuple[int, ...]:
    return tuple(map(int, np.unravel_index(mask.argmax(), mask.shape)))


def is_whole(values: Costs) -> bool:
    """Return True if every value is a whole number or inf."""
    sample = values.ravel()[:64]
    return bool((sample == np.floor(sample)).all() and (values == np.floor(values)).all())
