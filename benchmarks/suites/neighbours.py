"""Short paths on a large grid.

A path of one step with its cells, repeated, on open ground. The peer is w9-pathfinding's `AStar` on the small grid.
"""

from functools import partial

from benchmarks.entrants import Entrant, Gridway, W9AStar
from benchmarks.race import timed
from benchmarks.tables import checked, duration, figure, table
from benchmarks.tasks import Options, Task
from benchmarks.terrain import open_ground

PASSES = 15


def run(options: Options) -> str:
    rows = []
    for moves, (down, across) in (("orthogonal", (0, 1)), ("octile", (1, 1)), ("knight", (1, 2))):
        entrants, right = [], True
        for kind, side in [(Gridway, 64), (Gridway, 4096), *([] if moves == "knight" else [(W9AStar, 64)])]:
            middle = side // 2
            query = (middle, middle), (middle + down, middle + across)
            entrant = kind(Task(moves, open_ground(side), [query] * options.count(2000), moves))
            right &= entrant.route(entrant.path(*query), query[0]).tolist() == [list(cell) for cell in query]
            entrants.append(entrant)
        passes = [[timed(partial(_ask_all, entrant))[0] for entrant in entrants] for _ in range(PASSES)]
        small, large, *peer = (min(seconds) / options.count(2000) for seconds in zip(*passes, strict=True))
        against = [duration(peer[0]), f"{figure(peer[0] / small)}×"] if peer else ["", ""]
        rows.append([checked(moves, right), duration(small), duration(large), f"{figure(large / small)}×", *against])
    return table(["moves", "64×64", "4096×4096", "ratio", "peer", "speed-up"], rows)


def _ask_all(entrant: Entrant) -> None:
    for start, goal in entrant.task.queries:
        entrant.path(start, goal)
