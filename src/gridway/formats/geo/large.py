"""A band of a GeoTIFF of any size, which stays on disk and is read a window at a time."""

import math
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridway.formats.geo.band import Survey, window_costs, window_heights
from gridway.formats.geo.datasets import RasterFiles, opened_raster
from gridway.formats.geo.heights import Heights
from gridway.formats.geo.raster import cost_band, height_band
from gridway.formats.geo.windows import Window, whole
from gridway.puzzle.frame import Frame
from gridway.puzzle.text.legend import Legend


@dataclass(frozen=True)
class Band:
    """One band of a file.

    It holds no open file, so a remote worker can read it. Do not read it in the main thread (see `served`).
    """

    path: str
    index: int
    shape: tuple[int, int]
    block: tuple[int, int]  # The tile or strip that GDAL decodes at once.
    legend: Legend | None  # None for heights.
    dtype: np.dtype[Any] = np.dtype(float)  # noqa: RUF009
    ndim = 2

    def read(self, window: Window) -> tuple[NDArray[Any], Survey | None]:
        # Closing the file after each window keeps GDAL's cache of blocks small.
        with opened_raster(files := RasterFiles(None, self.path, "GTiff")) as raster:
            if self.legend is None:
                return window_heights(raster, self.index, files, window), None
            return window_costs(raster, self.index, files, self.legend, window)

    def __getitem__(self, window: Window) -> NDArray[Any]:
        rows, cols = (slice(*axis.indices(size)[:2]) for axis, size in zip(window, self.shape, strict=True))
        return self.read((rows, cols))[0]

    def window_size(self, side: int) -> tuple[int, int]:
        """Return a window size with about `side` squared cells. It covers whole blocks, so none is decoded twice."""
        tall, wide = self.block
        width = math.ceil(side / wide) * wide
        return max(side * side // width // tall, 1) * tall, width


def costs_band(path: str, legend: Legend, layer: object) -> tuple[Band, Frame]:
    def describe() -> tuple[Band, Frame]:
        with opened_raster(RasterFiles(None, path, "GTiff")) as raster:
            index, frame = cost_band(raster, layer)
            return _band(path, raster, index, legend), frame

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(describe).result()


def heights_band(path: str) -> Heights:
    """Return the heights in a GeoTIFF, with a `Band` as their values."""

    def describe() -> Heights:
        with opened_raster(RasterFiles(None, path, "GTiff")) as raster:
            index, frame, unit = height_band(raster)
            return Heights(_band(path, raster, index, None), frame, unit)

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(describe).result()


def _band(path: str, raster: Any, index: int, legend: Legend | None) -> Band:
    band = Band(os.path.join(os.getcwd(), path), index, raster.shape, raster.block_shapes[index], legend)
    return replace(band, dtype=band[whole((1, 1))].dtype)
