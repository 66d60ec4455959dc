"""Writes an array one window at a time, as a GeoTIFF or a .npy file."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from typing import Any, BinaryIO, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gridway.base.atomic_write import replacing
from gridway.formats.geo.windows import DiskArray, Window, bounds
from gridway.puzzle.frame import Frame

Write: TypeAlias = Callable[[Window, NDArray[Any]], None]

# Distances and source numbers are never negative.
NODATA = -1
TILE_SIDE = 256
# GDAL would otherwise keep written tiles in up to 5% of the machine's memory.
CACHE_BYTES = 2**25
# GDAL lets these override a raster's cells, nodata value or georeference.
SIDECARS = (".aux.xml", ".ovr", ".msk", ".msk.ovr", ".aux")


@contextmanager
def npy_writer(file: BinaryIO, shape: tuple[int, ...], dtype: DTypeLike) -> Iterator[Write]:
    """Yield a function that writes one window. For a 3-D array, the last two axes are flattened into columns."""
    header = {"descr": np.dtype(dtype).str, "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(file, header)
    yield DiskArray(file, (shape[0], int(np.prod(shape[1:]))), dtype).__setitem__


@contextmanager
def geotiff_writer(
    path: str, shape: tuple[int, ...], dtype: DTypeLike, frame: Frame | None, sidecars: dict[str, bytes], threads: int
) -> Iterator[Write]:
    """Fill an empty file, with nodata for inf. A coordinate system that GeoTIFF cannot express goes in `sidecars`."""
    from gridway.formats.geo.served import served

    rasterio = import_module("rasterio")
    profile = {"driver": "GTiff", "height": shape[0], "width": shape[1], "count": 1, "dtype": dtype, "nodata": NODATA}
    profile |= {"tiled": True, "blockxsize": TILE_SIDE, "blockysize": TILE_SIDE, "bigtiff": "if_safer"}
    # Deflate would take twice as long as the search.
    profile |= {"compress": "zstd", "zstd_level": 1, "predictor": 3 if np.dtype(dtype).kind == "f" else 2}
    if frame is not None:
        profile |= {"transform": rasterio.Affine(*frame.transform), "crs": frame.crs}
    stack = ExitStack()

    def begin() -> Any:
        stack.enter_context(rasterio.Env(GDAL_CACHEMAX=CACHE_BYTES, GDAL_PAM_ENABLED="YES"))
        return stack.enter_context(served(path, sidecars, "w", num_threads=threads, **profile))

    def write(window: Window, values: NDArray[Any]) -> None:
        raster.write(np.where(values == np.inf, NODATA, values).astype(dtype, copy=False)[None], window=bounds(window))

    with ThreadPoolExecutor(1) as thread:
        try:
            raster = thread.submit(begin).result()
            yield lambda window, values: thread.submit(write, window, values).result()
        finally:
            thread.submit(stack.close).result()


def sidecar_names(path: str) -> list[str]:
    """The files that GDAL would read with this raster."""
    names = dict.fromkeys((path, os.path.realpath(path)))
    return [name + spelling for name in names for suffix in SIDECARS for spelling in (suffix, suffix.upper())]


def replace_sidecars(path: str, sidecars: dict[str, bytes]) -> None:
    """Remove the sidecars of an older raster with this name, and write the new ones."""
    for name in sidecar_names(path):
        with suppress(FileNotFoundError):
            os.unlink(name)
    for name, content in sidecars.items():
        with replacing(path + name.removeprefix("raster.data")) as file:
            file.write(content)
