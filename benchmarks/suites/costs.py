"""Paths over costs.

4-way paths between random cells of a 1000×1000 grid of random costs.
"""

import numpy as np

from benchmarks.entrants import COST_PEERS
from benchmarks.race import race_paths
from benchmarks.tables import race_tables
from benchmarks.tasks import Options, Task
from benchmarks.terrain import open_ground

SIDE = 1000


def run(options: Options) -> str:
    random = np.random.default_rng(0)
    terrains = {
        "whole costs, 1 to 9": random.integers(1, 10, (SIDE, SIDE)).astype(float),
        # Single precision, so that the peers that take nothing else are given the same numbers.
        "real costs, 1 to 10": random.uniform(1, 10, (SIDE, SIDE)).astype(np.float32).astype(float),
    }
    ends = random.integers(SIDE, size=(options.count(12), 2, 2)).tolist()
    queries = [(tuple(start), tuple(goal)) for start, goal in ends]
    tasks = [Task(name, open_ground(SIDE), queries, costs=costs) for name, costs in terrains.items()]
    return race_tables([race_paths(task, COST_PEERS) for task in tasks])
