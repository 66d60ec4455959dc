"""GRASS's `r.cost`, on arrays."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.process import LAUNCHER, Usage

# Enough that r.cost keeps everything in memory. It takes only what it needs.
MEGABYTES = 16_000
# Given: rows, columns, and the command that measures a program.
_SCRIPT = f"""
rows=$1 cols=$2; shift 2
region="north=$rows south=0 east=$cols west=0 rows=$rows cols=$cols"
r.in.bin -f input=friction output=friction $region
r.in.bin -s bytes=4 anull=-1 input=sources output=sources $region
g.region raster=friction
"$@" "$(command -v r.cost)" input=friction start_raster=sources output=distance nearest=nearest memory={MEGABYTES}
r.out.bin -f bytes=8 null=-1 input=distance output=distance
r.out.bin -i bytes=4 null=-1 input=nearest output=nearest
"""


class RCost(NamedTuple):
    distance: NDArray[np.float64]
    nearest: NDArray[np.int32]
    usage: Usage


def has_grass() -> bool:
    return shutil.which("grass") is not None


def r_cost(friction: NDArray[np.float32], sources: NDArray[Any]) -> RCost:
    """On square cells of size 1. Only the module itself is measured, and its rasters are not compressed."""
    labels = np.full(friction.shape, -1, np.int32)
    labels[*sources[::-1].T] = np.arange(len(sources), 0, -1)  # r.cost takes a label of 0 for none.
    settings = {"GRASS_COMPRESSOR": "NONE", "GRASS_COMPRESS_NULLS": "0", "GRASS_OVERWRITE": "1", "GRASS_VERBOSE": "0"}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        friction.tofile(folder / "friction")
        labels.tofile(folder / "sources")
        script = ["sh", "-ec", _SCRIPT, "sh", *map(str, friction.shape)]
        command = ["grass", "--tmp-project", "XY", "--exec", *script, sys.executable, "-I", "-S", "-c", LAUNCHER]
        done = subprocess.run(command, cwd=folder, env=os.environ | settings, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"GRASS failed:\n{done.stderr}")
        distance = np.fromfile(folder / "distance").reshape(friction.shape)
        nearest = np.fromfile(folder / "nearest", np.int32).reshape(friction.shape)
    seconds, peak = done.stdout.split()
    usage = Usage("", float(seconds), int(peak))
    return RCost(np.where(distance < 0, np.inf, distance), np.maximum(nearest - 1, -1), usage)
