"""Memory.

Building a grid and crossing it from corner to corner in a new process. Memory is the peak resident size, minus the
path and the peak of a process that only loads the input array. Then building a grid of `float32` costs and taking
one whole field. That peak includes the grid's own copy of the costs, and the 8 bytes per cell of the result.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

import gridway as gw
from benchmarks.process import solve_alone, work_alone
from benchmarks.tables import duration, figure, table
from benchmarks.tasks import Options
from benchmarks.terrain import binary_tree_maze, corner_to_corner, friction, noise, open_ground, serpentine

FIELDS: dict[str, tuple[tuple[int, ...], dict[str, Any]]] = {
    "2000², 4 neighbours": ((2000, 2000), {}),
    "2000², 8 neighbours, crossed": ((2000, 2000), {"moves": "octile", "charge": "crossed"}),
    "160³, 6 neighbours": ((160, 160, 160), {}),
    "160³, 26 neighbours": ((160, 160, 160), {"moves": "king"}),
}


def run(options: Options) -> str:
    side = 5000 if options.quick else 10_000
    rows = []
    for terrain in (open_ground, noise, binary_tree_maze, serpentine):
        task = corner_to_corner(terrain, side)
        cost, seconds, memory = solve_alone(task)
        rows.append([task.name, f"{cost:,.0f}", duration(seconds), figure(memory)])
    paths = table([f"{side:,}×{side:,}", "steps", "time", "bytes per cell"], rows)
    return paths + "\n\n" + table(["field over costs", "time", "bytes per cell"], map(_field_row, FIELDS))


def _field_row(name: str) -> list[str]:
    usage = work_alone(_field, name)
    return [name, duration(usage.seconds), figure(usage.peak_bytes / math.prod(FIELDS[name][0]))]


def _field(name: str) -> Callable[[], object]:
    shape, options = FIELDS[name]
    costs = friction(shape).astype(np.float32)
    return lambda: gw.Grid(costs=costs, **options).field((0,) * len(shape)).distance
