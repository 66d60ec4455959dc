"""Fields over costs.

The 4-way distance from one source to every cell of a 1000×1000 grid of random costs. tcod takes only integer costs.
"""

import numpy as np

from benchmarks.entrants import Dijkstra3dField, ScikitImage, SciPy, Tcod
from benchmarks.race import race_fields
from benchmarks.tables import race_tables
from benchmarks.tasks import Options, Task
from benchmarks.terrain import open_ground

SIDE = 1000


def run(options: Options) -> str:
    random = np.random.default_rng(0)
    whole = random.integers(1, 10, (SIDE, SIDE)).astype(float)
    real = random.uniform(1, 10, (SIDE, SIDE)).astype(np.float32).astype(float)
    queries = [(tuple(cell), tuple(cell)) for cell in random.integers(SIDE, size=(options.count(2), 2)).tolist()]
    peers = SciPy, ScikitImage, Dijkstra3dField
    races = [
        race_fields(Task("integer costs, 1 to 9", open_ground(SIDE), queries, costs=whole), (*peers, Tcod)),
        race_fields(Task("real costs, 1 to 10", open_ground(SIDE), queries, costs=real), peers),
    ]
    return race_tables(races)
