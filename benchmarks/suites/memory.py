"""Peak memory of building a huge maze's grid and crossing it, beyond the input array and the path."""

from benchmarks.process import solve_alone
from benchmarks.tables import duration, figure, table, verdict
from benchmarks.tasks import Options
from benchmarks.terrain import binary_tree_maze, corner_to_corner, noise, open_ground, serpentine

TARGET = 8


def run(options: Options) -> str:
    side = 5000 if options.quick else 10_000
    rows = []
    for terrain in (open_ground, noise, binary_tree_maze, serpentine):
        task = corner_to_corner(terrain, side)
        cost, seconds, memory = solve_alone(task)
        target = verdict(f"at most {TARGET}", memory <= TARGET)
        rows.append([task.name, f"{cost:,.0f}", duration(seconds), figure(memory), target])
    return table([f"{side:,}×{side:,}", "steps", "time", "bytes a cell", "target"], rows)
