"""Paths on other kinds of map.

`Grid.path` on a generated game map of 80×96 cells, and on 512×512 mazes with corridors 2 and 8 cells wide.
"""

from benchmarks.entrants import PATH_PEERS
from benchmarks.race import race_paths
from benchmarks.stand_ins import OTHER_KINDS
from benchmarks.tables import race_tables
from benchmarks.tasks import Options, generated_task


def run(options: Options) -> str:
    tasks = (
        generated_task(name, moves, options.count(16)) for moves in ("orthogonal", "octile") for name in OTHER_KINDS
    )
    return race_tables([race_paths(task, PATH_PEERS[task.moves]) for task in tasks])
