"""Puzzles.

`Maze.solve` on the seeded mazes of `benchmarks/mazes.py`, with parsing left out. A *winding* maze has long
corridors and a *branching* one many short ones; neither has loops. In *noise*, 30% of the cells are walls.

1. No library solves these, so the peer is the Python search that a user would write, in `benchmarks/plain_puzzles.py`.
   It is timed once, and the two costs must agree.
2. Each tour is solved for five seeds, each in a new process, whose whole peak memory is shown. Keys lie in dead
   ends, and each door is on the way to a later key; the last door guards one more cell to collect. The check here
   is only that everything is collected. The tests compare smaller tours with a plain search.
3. A maze with no rules, or only ordered stops, should be as fast as `Grid.path`.
"""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from string import ascii_lowercase

import numpy as np

import gridway as gw
from benchmarks import mazes, plain_puzzles
from benchmarks.process import measure
from benchmarks.race import Race, Result, best_time, timed
from benchmarks.tables import checked, duration, figure, race_tables, table
from benchmarks.tasks import Options

TOUR_SEEDS = 5
KINDS = {"winding": True, "branching": False}

_TOUR_SCRIPT = """
import sys, time
from benchmarks import mazes
maze = mazes.parse(sys.argv[2:], collect=sys.argv[1], exits=None)
began = time.perf_counter()
path = maze.solve()
print(time.perf_counter() - began, sum(event.kind == "collect" for event in path.events) == len(maze.collect))
"""


def run(options: Options) -> str:
    # With one peer, the table of every entrant would only repeat the first.
    races, _ = race_tables(list(_races())).split("\n\n")
    tours = table(["tour", "median", "slowest", "peak memory"], _tours(options.count(TOUR_SEEDS)))
    plain = table(["500×500", "`Maze.solve`", "`Grid.path`", "ratio"], _plain())
    return "\n\n".join([races, tours, plain])


def _races() -> Iterator[Race]:
    for kind, winding in KINDS.items():
        rows = mazes.locked(200, 6, seed=0, winding=winding, has_exit=True)
        yield _race(f"6 keys, 200×200 {kind}", rows, partial(plain_puzzles.with_keys, keys="abcdef"))
    for kind, rows in _large_mazes():
        yield _race(f"5 breaks, 500×500 {kind}", rows, partial(plain_puzzles.with_breaks, breaks=5), breaks=5)
        yield _race(f"turns, 500×500 {kind}", rows, partial(plain_puzzles.with_turns, turn_cost=1), turn_cost=1)


def _large_mazes() -> list[tuple[str, list[str]]]:
    return [("noise", mazes.scattered(500, 0.3)), ("winding", mazes.corridors(500))]


def _race(name: str, rows: list[str], baseline: Callable[[list[str]], plain_puzzles.Answer], **rules: int) -> Race:
    maze = mazes.parse(rows, **rules)
    seconds, (cost, _) = timed(partial(baseline, rows))
    path = maze.solve()
    ours = Result("gridway", best_time(maze.solve), wrong=int(path is None or path.cost != cost))
    return Race(name, ours, [Result("plain Python", seconds)])


def _tours(seeds: int) -> Iterator[list[str]]:
    for kind, winding in KINDS.items():
        puzzles = [mazes.locked(81, 26, seed, winding=winding, has_exit=False) for seed in range(seeds)]
        yield _tour(f"26 keys and doors, 81×81 {kind}", puzzles)
    yield _tour("18 cells, open 200×200", [mazes.open_with_items(200, 18, seed) for seed in range(seeds)])


def _tour(name: str, puzzles: list[list[str]]) -> list[str]:
    usages = [measure([sys.executable, "-c", _TOUR_SCRIPT, ascii_lowercase + "*", *rows]) for rows in puzzles]
    times = [float(usage.output.split()[0]) for usage in usages]
    megabytes = max(usage.peak_bytes for usage in usages) / 1e6
    right = all(usage.output.split()[1] == "True" for usage in usages)
    return [checked(name, right), duration(float(np.median(times))), duration(max(times)), f"{figure(megabytes)} MB"]


def _plain() -> Iterator[list[str]]:
    for kind, rows in _large_mazes():
        maze = mazes.parse(rows)
        reached = np.argwhere(maze.grid.field(maze.start).distance < np.inf)
        for name, via in (("no rules", None), ("3 stops", np.random.default_rng(0).choice(reached, 3))):
            ends = [tuple(cells[0].tolist()) for cells in (maze.start, maze.exits)]
            calls = [maze.replace(via=via).solve, partial(maze.grid.path, *ends, via=via)]
            ours, theirs = (call() for call in calls)
            right = isinstance(ours, gw.Path) and ours == theirs
            solving, pathing = np.min([[best_time(call) for call in calls] for _ in range(10)], axis=0)
            yield [checked(f"{name}, {kind}", right), duration(solving), duration(pathing), figure(solving / pathing)]
