"""Paths over costs.

4-way paths between random cells of a 1000×1000 grid of random costs. Then the same with one cell of unusual cost,
and with costs of very different sizes.
"""

import numpy as np
from numpy.typing import NDArray

import gridway as gw
from benchmarks.entrants import COST_PEERS
from benchmarks.race import path_times, race_paths
from benchmarks.tables import duration, figure, race_tables, table
from benchmarks.tasks import Options, Query, Task
from benchmarks.terrain import open_ground

SIDE = 1000
Costs = NDArray[np.float64]


def run(options: Options) -> str:
    random = np.random.default_rng(0)
    shape = SIDE, SIDE
    whole = random.integers(1, 10, shape).astype(float)
    usual = {"integer costs, 1 to 9": whole, "real costs, 1 to 10": _single(random.uniform(1, 10, shape))}
    ends = random.integers(SIDE, size=(options.count(12), 2, 2)).tolist()
    queries = [(tuple(start), tuple(goal)) for start, goal in ends]
    wide = {
        "1 to 1e12, uniform": _single(random.uniform(1, 1e12, shape)),
        "1 to 1e12, log-uniform": _single(10 ** random.uniform(0, 12, shape)),
    }
    tasks = [Task(name, open_ground(SIDE), queries, costs=costs) for name, costs in usual.items()]
    tasks += [Task(name, open_ground(SIDE), queries[:3], costs=costs) for name, costs in wide.items()]
    races = race_tables([race_paths(task, COST_PEERS) for task in tasks])
    return races + "\n\n" + _one_unusual_cell(whole, queries)


def _single(costs: Costs) -> Costs:
    """In single precision, so that the peers that take nothing else are given the same numbers."""
    return costs.astype(np.float32).astype(float)


def _one_unusual_cell(costs: Costs, queries: list[Query]) -> str:
    rows = []
    for unusual in (0, 10**6):
        changed = costs.copy()
        changed[SIDE // 2, SIDE // 2] = unusual
        without, with_it = path_times([gw.Grid(costs=costs), gw.Grid(costs=changed)], queries)
        rows.append([f"{unusual:,}", duration(without), duration(with_it), f"{figure(with_it / without)}×"])
    return table(["one cell among costs of 1 to 9", "without it", "with it", "ratio"], rows)
