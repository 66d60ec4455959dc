"""Each recipe is short and listed, and prints what a plain search of the same puzzle finds."""

import heapq
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SCRIPTS = sorted((ROOT / "examples" / "rules").glob("*.py"))
# A cell is a complex number: its column, plus its row times 1j.
DIRECTIONS = (1, 1j, -1, -1j)
JUMPS = [direction * leap for direction in DIRECTIONS for leap in (2 + 1j, 2 - 1j)]


def totals(starts, steps):
    """Dijkstra over (cell, state), where `steps` yields (cost, cell, state)."""
    found, queue, pushed = {}, [(0, -number, start) for number, start in enumerate(starts)], 0
    heapq.heapify(queue)
    while queue:
        total, _, place = heapq.heappop(queue)
        if place not in found:
            found[place] = total
            for cost, *after in steps(*place):
                heapq.heappush(queue, (total + cost, pushed := pushed + 1, tuple(after)))
    return found


def find(board, mark):
    return next(cell for cell in board if board[cell] == mark)


def lowest_cost(board, state, steps, start=None, goal=None):
    start, goal = (find(board, "S"), find(board, "E")) if goal is None else (start, goal)
    return min(total for (cell, _), total in totals([(start, state)], steps).items() if cell == goal)


def around(board, cell, directions=DIRECTIONS):
    return [cell + direction for direction in directions if cell + direction in board]


def runs(board, shortest, longest):
    def steps(cell, last):
        for direction in (last * 1j, last * -1j) if last else DIRECTIONS:
            for length in range(shortest, longest + 1):
                if cell + direction * length in board:
                    yield (
                        sum(int(board[cell + direction * n]) for n in range(1, length + 1)),
                        cell + direction * length,
                        direction,
                    )

    return lowest_cost(board, 0, steps, 0, [*board][-1])


def knight_moves(board):
    def steps(cell, used):
        yield from ((1, to, used) for to in around(board, cell))
        yield from ((1, to, used + 1) for to in around(board, cell, JUMPS) if used < 2)

    return lowest_cost(board, 0, steps)


def tools(board):
    def steps(cell, barred):
        yield from ((1, to, barred) for to in around(board, cell) if board[to] != barred)
        yield from ((7, cell, other) for other in "~^" if board[cell] in ".SE")

    return lowest_cost(board, "^", steps)


def switch(board):
    def steps(cell, flips):
        return [(1, to, flips ^ (board[to] == "?")) for to in around(board, cell) if board[to] != "xo"[flips]]

    return lowest_cost(board, 0, steps)


def fuel(board):
    def steps(cell, used):
        return [(1, to, 0 if board[to] == "F" else used + 1) for to in around(board, cell) if used < 5]

    return lowest_cost(board, 0, steps)


def blizzards(board):
    def steps(cell, time):
        blown = [at + DIRECTIONS[">v<^".index(mark)] * (time + 1) for at, mark in board.items() if mark != "."]
        struck = {complex(at.real % 6, at.imag % 4) for at in blown}
        return [(1, to, (time + 1) % 12) for to in around(board, cell, (0, *DIRECTIONS)) if to not in struck]

    return lowest_cost(board, 0, steps, 0, 5 + 3j)


def sliding(board, slippery, cost):
    def steps(cell, _):
        for to in around(board, cell):
            direction = to - cell
            while board[to] in slippery and to + direction in board:
                to += direction
            yield cost(to - cell), to, None

    return lowest_cost(board, None, steps)


def best_seats(board):
    def steps(cell, direction):
        return [
            (1000, cell, direction * 1j),
            (1000, cell, direction * -1j),
            *((1, to, direction) for to in around(board, cell, [direction])),
        ]

    out, back = (
        totals([(find(board, "S"), 1)], steps),
        totals([(find(board, "E"), direction) for direction in DIRECTIONS], steps),
    )
    through = {(cell, direction): total + back[cell, -direction] for (cell, direction), total in out.items()}
    return len({cell for (cell, _), total in through.items() if total == min(through.values())})


def flood(board):
    wet = totals([(find(board, "*"), 0)], lambda at, _: [(1, to, 0) for to in around(board, at) if board[to] != "D"])

    def steps(cell, time):
        return [(1, to, time + 1) for to in around(board, cell) if time + 1 < wet.get((to, 0), 99)]

    return lowest_cost(board, 0, steps, find(board, "S"), find(board, "D"))


REFERENCE_SEARCHES = {
    search.__name__: search for search in (knight_moves, tools, switch, fuel, blizzards, best_seats, flood)
} | {
    "three_straight": lambda board: runs(board, 1, 3),
    "four_to_ten": lambda board: runs(board, 4, 10),
    "ice": lambda board: sliding(board, "_", lambda _: 1),
    "rolling_ball": lambda board: sliding(board, ".SE", abs),
}


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.stem)
def test_a_recipe_is_short_listed_and_right(script, capsys):
    rows = runpy.run_path(str(script))["ROWS"]
    board = {complex(x, y): mark for y, row in enumerate(rows) for x, mark in enumerate(row) if mark != "#"}
    assert float(capsys.readouterr().out) == REFERENCE_SEARCHES[script.stem](board)
    assert len(script.read_text(encoding="utf-8").splitlines()) <= 15
    assert f"`{script.name}`" in (ROOT / "docs/guides/rules.md").read_text(encoding="utf-8")


def test_no_recipe_is_missing():
    assert {script.stem for script in SCRIPTS} == set(REFERENCE_SEARCHES)
