"""4-way paths.

`Grid.path` on the seven maps.
"""

from benchmarks.entrants import PATH_PEERS
from benchmarks.race import race_paths
from benchmarks.tables import race_tables
from benchmarks.tasks import Options, map_tasks


def run(options: Options) -> str:
    races = [race_paths(task, PATH_PEERS[task.moves]) for task in map_tasks(options, "orthogonal", count=28)]
    return race_tables(races, mean=True)
