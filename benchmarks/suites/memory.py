"""Memory.

Building a grid and crossing it from corner to corner in a new process. Memory is the peak resident size, less the
path and the peak of a process that only loads the input array.
"""

from benchmarks.process import solve_alone
from benchmarks.tables import duration, figure, table
from benchmarks.tasks import Options
from benchmarks.terrain import binary_tree_maze, corner_to_corner, noise, open_ground, serpentine


def run(options: Options) -> str:
    side = 5000 if options.quick else 10_000
    rows = []
    for terrain in (open_ground, noise, binary_tree_maze, serpentine):
        task = corner_to_corner(terrain, side)
        cost, seconds, memory = solve_alone(task)
        rows.append([task.name, f"{cost:,.0f}", duration(seconds), figure(memory)])
    return table([f"{side:,}×{side:,}", "steps", "time", "bytes a cell"], rows)
