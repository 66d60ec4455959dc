"""Encode arrays as compact text, which `unpack` in maze.js decodes."""

import base64
import zlib
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

MAX_CODES = 2**16


def packed(numbers: ArrayLike) -> dict[str, Any]:
    """Encode numbers without loss. If few are distinct, store a table of them and an index for each number."""
    flat = np.ravel(numbers)
    if flat.dtype.itemsize == 1:
        return _deflated(flat.astype("u1"))
    table = np.unique(flat)
    if len(table) > min(MAX_CODES, len(flat) // 2):
        return _deflated(flat.astype("<f8"))
    codes = np.searchsorted(table, flat).astype("u1" if len(table) <= 256 else "<u2")
    return _deflated(codes) | {"table": _deflated(table.astype("<f8"))}


def _deflated(flat: NDArray[Any]) -> dict[str, Any]:
    # All first bytes, then all second bytes and so on: similar bytes compress best together.
    planes = flat.view(np.uint8).reshape(-1, flat.itemsize).T.tobytes()
    return {"width": flat.itemsize, "bytes": base64.b64encode(zlib.compress(planes, 5)).decode()}
