"""Octile fields.

The octile distance from one source to every cell, beside the peers that can be kept from cutting corners.
"""

from benchmarks.entrants import SciPyWithLimit, TcodOctileField
from benchmarks.race import race_fields
from benchmarks.tables import race_tables
from benchmarks.tasks import Options, map_tasks


def run(options: Options) -> str:
    peers = SciPyWithLimit, TcodOctileField
    return race_tables([race_fields(task, peers) for task in map_tasks(options, "octile", count=3)], mean=True)
