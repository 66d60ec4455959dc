"""Windows (rectangular parts) of a raster, and an array on disk that is read and written by window."""

import threading
from itertools import product
from typing import Any, BinaryIO, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

# Rows and columns. Each slice has a start and a stop inside the raster.
Window: TypeAlias = tuple[slice, slice]


def whole(shape: tuple[int, ...]) -> Window:
    return slice(0, shape[0]), slice(0, shape[1])


def bounds(window: Window) -> tuple[tuple[int, int], ...]:
    """The window as rasterio takes it."""
    return tuple((axis.start, axis.stop) for axis in window)


def windows(shape: tuple[int, ...], size: tuple[int, int]) -> list[Window]:
    """The windows of this size that cover a raster, row by row."""
    rows, cols = (
        [slice(start, min(start + step, length)) for start in range(0, length, step)]
        for length, step in zip(shape, size, strict=True)
    )
    return list(product(rows, cols))


class DiskArray:
    """A 2-D array in a file, row by row from the file's current position. Threads may share it.

    Unlike a memory map, it takes no memory, and a full disk raises an error instead of killing the process.
    """

    ndim = 2

    def __init__(self, file: BinaryIO, shape: tuple[int, ...], dtype: DTypeLike) -> None:
        self.shape, self.dtype = shape, np.dtype(dtype)
        self._file, self._start, self._lock = file, file.tell(), threading.Lock()

    def __getitem__(self, window: Window) -> NDArray[Any]:
        rows, cols = (range(length)[axis] for length, axis in zip(self.shape, window, strict=True))
        values = np.empty((len(rows), len(cols)), self.dtype)
        with self._lock:
            for row, line in zip(rows, values, strict=True):
                self._seek(row, cols.start)
                self._file.readinto(line)  # type: ignore[attr-defined]
        return values

    def __setitem__(self, window: Window, values: NDArray[Any]) -> None:
        lines = np.ascontiguousarray(values, self.dtype)
        with self._lock:
            for row, line in enumerate(lines, window[0].start):
                self._seek(row, window[1].start)
                self._file.write(line.data)
            self._file.flush()

    def _seek(self, row: int, col: int) -> None:
        self._file.seek(self._start + (row * self.shape[1] + col) * self.dtype.itemsize)
