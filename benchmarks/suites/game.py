"""A game's frame.

The path-finding of one frame of the tower-defence example: an edit, a field over 256×256 cells of terrain, and a step
for 200 units. It is the median of the frames.
"""

import runpy
from pathlib import Path
from statistics import median

from benchmarks.race import timed
from benchmarks.tables import duration, table
from benchmarks.tasks import Options


def run(options: Options) -> str:
    game = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "games" / "tower_defence.py"))["Game"]()
    frames = range(options.count(600))
    seconds = median(timed(lambda: (game.build(game.random_cell()), game.march()))[0] for _ in frames)
    return table(["work", "time", "of a frame at 60 Hz"], [["tower defence", duration(seconds), f"{seconds * 60:.0%}"]])
