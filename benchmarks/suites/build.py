"""Building and editing.

Building Berlin_0_1024 and answering the last and longest query of its scenario; then making a cell in the middle of
that route a wall and asking again. Peers change their grid in place, except SciPy, which builds it again.
"""

from dataclasses import replace
from functools import partial
from typing import Any

from benchmarks.entrants import PATH_PEERS, Entrant, Gridway, Peers
from benchmarks.race import PASSES, Race, Result, count_wrong_paths, timed
from benchmarks.tables import race_tables
from benchmarks.tasks import Cell, Options, Task, map_task

# Seconds, and the answer found in them.
Timing = tuple[float, Any]


def run(options: Options) -> str:
    races = []
    for moves in ("orthogonal", "octile"):
        task = map_task(options, "Berlin_0_1024", moves, count=2)
        longest = replace(task, queries=task.queries[-1:], published=task.published[-1:])
        races += _race_both(longest, options.count(PASSES))
    return race_tables(races)


def _race_both(task: Task, passes: int) -> list[Race]:
    # A wall in the middle of the route, so that the old answer is of no use.
    route = Gridway(task).path(*task.queries[0])
    cell = tuple(route[len(route) // 2].tolist())
    walls = task.walls.copy()
    walls[cell] = True
    edited = replace(task, walls=walls, published=[])

    kinds: Peers = (Gridway, *PATH_PEERS[task.moves])
    builds: list[list[Timing]] = [[] for _ in kinds]
    edits: list[list[Timing]] = [[] for _ in kinds]
    for _ in range(passes):
        entrants = []
        for kind, built, changed in zip(kinds, builds, edits, strict=True):
            seconds, (entrant, answer) = timed(partial(_build_and_ask, kind, task))
            built.append((seconds, answer))
            changed.append(timed(partial(_edit_and_ask, entrant, cell)))
            entrants.append(entrant)
    return [_race("build", task, entrants, builds), _race("edit", edited, entrants, edits)]


def _build_and_ask(kind: type[Entrant], task: Task) -> tuple[Entrant, Any]:
    entrant = kind(task)
    return entrant, entrant.path(*task.queries[0])


def _edit_and_ask(entrant: Entrant, cell: Cell) -> Any:
    entrant.block(cell)
    return entrant.path(*entrant.task.queries[0])


def _race(step: str, task: Task, entrants: list[Entrant], passes: list[list[Timing]]) -> Race:
    timings = [min(own, key=lambda timing: timing[0]) for own in passes]
    wrong = count_wrong_paths(task, entrants, [[answer] for _, answer in timings])
    ours, *peers = (
        Result(entrant.label(), seconds, count)
        for entrant, (seconds, _), count in zip(entrants, timings, wrong, strict=True)
    )
    return Race(f"{step} and query, {task.moves}", ours, peers)
