"""Paths on every kind of grid.

`Grid.path` on the seven maps, under other moves and rules. One-way cells are 16 random cells that cannot be left
against a heading. Thin walls stand on 2% of all sides, but not across one-cell corridors. SciPy searches the exact
graph, and w9-pathfinding the same map without one-way cells or thin walls.
"""

from benchmarks.kinds import KINDS
from benchmarks.race import race_paths
from benchmarks.tables import race_tables
from benchmarks.tasks import MAPS, Options


def run(options: Options) -> str:
    parts = []
    for title, kind in KINDS.items():
        races = [race_paths(kind.task(options, name, count=12), kind.peers) for name in MAPS]
        parts.append(f"### {title}\n\n{race_tables(races, mean=True)}")
    return "\n\n".join(parts)
