"""Making rasters, running `gridway field` on them, and reading what it wrote."""

import heapq
import math
import shlex

import numpy as np
import rasterio
from click.testing import CliRunner

from gridway.cli.app import app

UTM = {"crs": "EPSG:32633", "transform": rasterio.Affine(30, 0, 500_000, 0, -20, 4_000_000)}
TILED = {"tiled": True, "blockxsize": 16, "blockysize": 16}


def write_raster(file, values, dtype="float32", **changes):
    bands = np.array(values, dtype, ndmin=3)
    with rasterio.open(file, "w", "GTiff", *bands.shape[::-1], dtype=dtype, **UTM | changes) as raster:
        raster.write(bands)


def friction(shape=(37, 50), seed=0):
    """Random costs with NaN walls. The first column is open."""
    random = np.random.default_rng(seed)
    costs = random.uniform(1, 9, shape).astype(np.float32)
    costs[:, 1:][random.random((shape[0], shape[1] - 1)) < 0.3] = math.nan
    return costs


def field(arguments, status=0):
    result = CliRunner().invoke(app, ["field", *shlex.split(arguments)], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def read(file):
    """Read the first band, with inf for totals that are nodata."""
    with rasterio.open(file) as raster:
        values = raster.read(1, masked=True)
    return values.filled(math.inf if values.dtype.kind == "f" else -1)


def naive_totals(costs, source, dy=20, dx=30):
    """Dijkstra over eight neighbours, where a step costs its length times the mean of its two cells."""
    totals, queue = np.full(costs.shape, math.inf), [(0.0, source)]
    while queue:
        total, (row, col) = heapq.heappop(queue)
        if total < totals[row, col]:
            totals[row, col] = total
            for there in ((row + down, col + across) for down in (-1, 0, 1) for across in (-1, 0, 1)):
                if 0 <= there[0] < costs.shape[0] and 0 <= there[1] < costs.shape[1] and np.isfinite(costs[there]):
                    length = math.hypot((there[0] - row) * dy, (there[1] - col) * dx)
                    heapq.heappush(queue, (total + length * (float(costs[row, col]) + float(costs[there])) / 2, there))
    return totals
