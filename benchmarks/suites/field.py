"""Distance fields.

The 4-way distance from one source to every cell.
"""

from benchmarks.entrants import FIELD_PEERS
from benchmarks.race import race_fields
from benchmarks.tables import race_tables
from benchmarks.tasks import Options, map_tasks


def run(options: Options) -> str:
    races = [race_fields(task, FIELD_PEERS) for task in map_tasks(options, "orthogonal", count=6)]
    return race_tables(races, mean=True)
