"""A picture in, a picture out.

The whole process of `gridway solve perfect2k.png --out solved.png`, best of six. The peer is a script that opens
the 2001×2001 picture with Pillow, takes the gaps from its first and last rows, calls pyastar2d, colours the route
and saves an RGB PNG with Pillow's defaults. Both must report 24,668 steps. `FOLDER/pictures/perfect2k.png` is from
Mike Pound's [mazesolving](https://github.com/mikepound/mazesolving).
"""

import re
import sys
import sysconfig
import tempfile
from pathlib import Path

from benchmarks.process import measure
from benchmarks.race import PASSES
from benchmarks.tables import SPEEDUP, checked, duration, figure, table
from benchmarks.tasks import Options

STEPS = 24_668
PEER_SCRIPT = """
import sys
import numpy as np
import pyastar2d
from PIL import Image

image = Image.open(sys.argv[1])
floor = np.asarray(image.convert("L")) > 127
weights = np.where(floor, np.float32(1), np.float32("inf"))
route = pyastar2d.astar_path(weights, (0, floor[0].argmax()), (len(floor) - 1, floor[-1].argmax()))
pixels = np.array(image.convert("RGB"))
pixels[route[:, 0], route[:, 1]] = (255, 0, 0)
Image.fromarray(pixels).save(sys.argv[2])
print(len(route) - 1, "steps")
"""


def run(options: Options) -> str:
    if options.data is None:
        raise SystemExit("this suite needs pictures/perfect2k.png: pass --data FOLDER")
    maze = options.data / "pictures" / "perfect2k.png"
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "solved.png"
        commands = (
            [Path(sysconfig.get_path("scripts")) / "gridway", "solve", maze, "--out", out],
            [sys.executable, "-c", PEER_SCRIPT, maze, out],
        )
        passes = [[measure(command) for command in commands] for _ in range(options.count(2 * PASSES))]
    right = all(re.search(rf"\b{STEPS} steps", usage.output.replace(",", "")) for pair in passes for usage in pair)
    ours, theirs = (min(usage.seconds for usage in runs) for runs in zip(*passes, strict=True))
    row = [checked(maze.name, right), duration(ours), duration(theirs), f"{figure(theirs / ours)}×"]
    return table(["work", "gridway", "Pillow and pyastar2d", SPEEDUP], [row])
