"""Counting tied routes, and choosing among them.

`count_paths` and `path(prefer="DLRU")` from corner to corner, against a Python breadth-first search, which is timed
once. The answers must agree. A field of the same grid is shown for scale.
"""

from collections import deque
from functools import partial

import numpy as np

import gridway as gw
from benchmarks.race import Race, Result, best_time, timed
from benchmarks.tables import race_tables
from benchmarks.tasks import Options

ORDER = {"D": (1, 0), "L": (0, -1), "R": (0, 1), "U": (-1, 0)}


def run(options: Options) -> str:
    side = 500 if options.quick else 1000
    scattered = np.random.default_rng(0).random((side, side)) < 0.2
    scattered[:3, :3] = scattered[-3:, -3:] = False
    races = [*_races("open", np.zeros((side, side), bool)), *_races("20% walls", scattered)]
    return race_tables(races).split("\n\n")[0]


def _races(name: str, walls: np.ndarray) -> list[Race]:
    grid, goal = gw.Grid(walls=walls), (len(walls) - 1,) * 2
    field = best_time(lambda: grid.field(toward=goal).distance)
    queries = {
        "count": (partial(grid.count_paths, (0, 0), goal), _plain_count),
        "prefer": (lambda: (path := grid.path((0, 0), goal, prefer="DLRU")) and path.letters(), _plain_first),
    }
    races = []
    for query, (ours, baseline) in queries.items():
        seconds, answer = timed(partial(baseline, walls.tolist()))
        label = f"{query}, {name}, {len(walls)}² (a field takes {field * 1000:.1f} ms)"
        races.append(
            Race(label, Result("gridway", best_time(ours), int(ours() != answer)), [Result("plain Python", seconds)])
        )
    return races


def _plain_count(walls: list[list[bool]]) -> int:
    side, front = len(walls), {(0, 0): 1}
    walls[0][0] = True
    while front and (side - 1, side - 1) not in front:
        after: dict[tuple[int, int], int] = {}
        for (row, col), count in front.items():
            for down, right in ORDER.values():
                r, c = row + down, col + right
                if 0 <= r < side and 0 <= c < side and not walls[r][c]:
                    after[r, c] = after.get((r, c), 0) + count
        for row, col in (front := after):
            walls[row][col] = True
    return front.get((side - 1, side - 1), 0)


def _plain_first(walls: list[list[bool]]) -> str:
    side, queue = len(walls), deque([(0, 0)])
    entered = [[""] * side for _ in walls]
    walls[0][0] = True
    while queue:
        row, col = queue.popleft()
        for letter, (down, right) in ORDER.items():
            r, c = row + down, col + right
            if 0 <= r < side and 0 <= c < side and not walls[r][c]:
                walls[r][c], entered[r][c] = True, letter
                queue.append((r, c))
    letters, row, col = [], side - 1, side - 1
    while letter := entered[row][col]:
        letters.append(letter)
        row, col = row - ORDER[letter][0], col - ORDER[letter][1]
    return "".join(reversed(letters))
