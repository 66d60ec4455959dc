"""Several pieces.

`Pieces(...).solve()` on a grid that is already made, against the plain Python search that a student would write for
that one puzzle, which finds only the cost. Both times are CPU times. Memory is the rise in a new process's peak, up to
`max_states`, with the board's tables; it is the maximum over eight limits from 400,000, as the hash table grows in
steps.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

import gridway as gw
from benchmarks import plain_pieces as plain
from benchmarks.plain_pieces import find
from benchmarks.process import work_alone
from benchmarks.tables import SPEEDUP, checked, duration, figure, table
from benchmarks.tasks import Options
from gridway.pieces.puzzle import search_of

PUSH = 10**6
SMALL_SOKOBAN = ["########", "###    #", "#  $ # #", "# .@$  #", "#  #* .#", "#      #", "########"]
Plain = Callable[[list[str]], int | None]


def run(options: Options) -> str:
    rows = []
    for name, search, board in _puzzles():
        grid, arguments = gw.Grid(walls=np.array([list(row) for row in board]) == "#"), _arguments(search, board)
        ours, found = _best_time(partial(_solve, grid, arguments), options)
        theirs, cost = _best_time(partial(search, board), options)
        is_right = cost == (found and found.cost // (PUSH if search is plain.fewest_pushes else 1))
        kernel = search_of(gw.Pieces(grid, **arguments))
        kernel.solve(np.inf, 2**30, grid.moves.offsets)
        times = [duration(ours), duration(theirs), f"{figure(theirs / ours)}×"]
        rows.append([checked(name, is_right), str(cost).lower(), f"{kernel.state_count:,}", *times])
    limits = [int(400_000 * 2 ** (step / 8)) for step in range(0, 8, 4 if options.quick else 1)]
    memory = [
        [str(pieces), f"{side}×{side}", figure(max(work_alone(_fill, pieces, side, n).peak_bytes / n for n in limits))]
        for pieces, side in [(4, 16), (8, 16), (8, 64), (8, 128), (8, 300)]
    ]
    speed = table(["puzzle", "answer", "states", "gridway", "plain Python", SPEEDUP], rows)
    return f"{speed}\n\n{table(['pieces', 'board', 'bytes per state'], memory)}"


def _puzzles() -> Iterator[tuple[str, Plain, list[str]]]:
    yield "Sokoban, 3 boxes, 7×8", plain.sokoban, SMALL_SOKOBAN
    yield "Sokoban, 3 boxes, 10×10", plain.sokoban, _board(10, 0.12, "@$$$...", 3)
    yield "fewest pushes, 20×20", plain.fewest_pushes, _board(20, 0.15, "@$.", 1)
    yield "Ricochet Robots, 2 on 10×10", plain.ricochet, _board(10, 0.1, "aoA", 1)
    yield "Ricochet Robots, 4 on 16×16", plain.ricochet, _board(18, 0.08, "aoooA", 1)
    yield "marbles, 10×10", plain.marbles, _board(10, 0.2, "aoA", 1)
    yield "marbles, 100×100", plain.marbles, _board(100, 0.2, "aoA", 1)
    yield "same commands, 8×8", plain.same_commands, _board(8, 0.15, "abAB", 1)
    yield "same commands, 30×30", plain.same_commands, _board(30, 0.2, "abAB", 1)
    yield "8-puzzle, easy", plain.eight_puzzle, ["413", "726", "580"]
    yield "8-puzzle, hardest", plain.eight_puzzle, ["867", "254", "301"]
    yield "8-puzzle, no solution", plain.eight_puzzle, ["123", "456", "870"]


def _board(side: int, density: float, marks: str, seed: int) -> list[str]:
    """Random walls within a border, and the marks on random cells that are not next to the border."""
    random = np.random.default_rng(seed)
    board = np.pad(np.where(random.random((side - 2, side - 2)) < density, "#", " "), 1, constant_values="#")
    board[2:-2, 2:-2].flat[random.choice((side - 4) ** 2, len(marks), replace=False)] = list(marks)
    return ["".join(row) for row in board]


def _arguments(search: Plain, board: list[str]) -> dict[str, Any]:
    if search is plain.eight_puzzle:
        return {"starts": [find(board, tile)[0] for tile in "12345678"], "goals": [divmod(n, 3) for n in range(8)]}
    if search in (plain.sokoban, plain.fewest_pushes):
        boxes = {"boxes": find(board, "$*"), "targets": find(board, ".+*")}
        return {"starts": find(board, "@+"), **boxes, "push_cost": PUSH * (search is plain.fewest_pushes)}
    starts, goals = (
        find(board, "a") + find(board, "bo"),
        [*find(board, "A"), *find(board, "B"), *[None] * len(find(board, "o"))],
    )
    flags = {"together": search is not plain.ricochet, "slide": search is not plain.same_commands}
    holes = {"holes": True, "fatal": [None, goals[0]]} if search is plain.marbles else {}
    return {"starts": starts, "goals": goals, **flags, **holes}


def _solve(grid: gw.Grid, arguments: dict[str, Any]) -> gw.Solution | None:
    return gw.Pieces(grid, **arguments).solve()


def _best_time(work: Callable[[], Any], options: Options) -> tuple[float, Any]:
    times: list[float] = []
    while sum(times) < (0.05 if options.quick else 0.4):
        began = time.process_time()
        answer = work()
        times.append(time.process_time() - began)
    return min(times), answer


def _fill(pieces: int, side: int, max_states: int) -> Callable[[], None]:
    """A search that reaches the limit: the pieces have no goals, and the box is far from them."""
    grid, box = gw.Grid(walls=np.zeros((side, side))), (side - 2, side - 2)
    starts = [(0, 2 * piece) for piece in range(pieces - 1)]
    puzzle = gw.Pieces(grid, starts, fatal=[(side - 1, 0)] * len(starts), boxes=box, targets=(1, 1))

    def work() -> None:
        with suppress(gw.LimitError):
            puzzle.solve(max_states=max_states)
            raise AssertionError("the search ended before its limit")

    return work
