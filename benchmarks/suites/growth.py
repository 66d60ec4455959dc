"""Ten times the cells.

The same work at two sizes, each time in a new process. Memory is the rise of that process's peak during the work, the
answer included. In the noise maps a quarter of the cells are walls. Comparisons are at the smaller size.
"""

from benchmarks.growth import fleets_and_rules, lines, paths
from benchmarks.growth.row import Row, Setup
from benchmarks.process import Usage, work_alone
from benchmarks.race import PASSES
from benchmarks.tables import duration, figure, table
from benchmarks.tasks import Options


def run(options: Options) -> str:
    rows = [measured(row, options.count(PASSES)) for module in (paths, lines, fleets_and_rules) for row in module.ROWS]
    return table(["work", "sides", "small", "large", "growth", "bytes per cell", "compared with", "time ratio"], rows)


def measured(row: Row, passes: int) -> list[str]:
    def best(setup: Setup, side: int) -> Usage:
        return min((work_alone(setup, side) for _ in range(passes)), key=lambda usage: usage.seconds)

    small, large = usages = [best(row.setup, side) for side in row.sides]
    return [
        row.name,
        ", ".join(map(str, row.sides)),
        duration(small.seconds),
        duration(large.seconds),
        f"{figure(large.seconds / small.seconds)}×",
        ", ".join(figure(usage.peak_bytes / side**2) for usage, side in zip(usages, row.sides, strict=True)),
        row.reference_name,
        f"{figure(small.seconds / best(row.reference, row.sides[0]).seconds)}×" if row.reference else "",
    ]
