"""Short paths on a large grid.

A path of one step, repeated, on open ground.
"""

from functools import partial

from benchmarks.entrants import Gridway
from benchmarks.race import best_time
from benchmarks.tables import checked, duration, figure, table
from benchmarks.tasks import Options, Task
from benchmarks.terrain import open_ground


def run(options: Options) -> str:
    rows = []
    for moves, (down, across) in (("orthogonal", (0, 1)), ("octile", (1, 1)), ("knight", (1, 2))):
        seconds, right = [], True
        for side in (64, 4096):
            middle = side // 2
            query = (middle, middle), (middle + down, middle + across)
            entrant = Gridway(Task(moves, open_ground(side), [query] * options.count(2000), moves))
            right &= entrant.path(*query).tolist() == [list(cell) for cell in query]
            seconds.append(best_time(partial(_ask_all, entrant)) / len(entrant.task.queries))
        small, large = seconds
        rows.append([checked(moves, right), duration(small), duration(large), f"{figure(large / small)}×"])
    return table(["moves", "64×64", "4096×4096", "ratio"], rows)


def _ask_all(entrant: Gridway) -> None:
    for start, goal in entrant.task.queries:
        entrant.path(start, goal)
