"""Each recipe is short and listed, and prints what a plain search of the same puzzle finds."""

import heapq
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SCRIPTS = sorted((ROOT / "examples" / "rules").glob("*.py"))
# A cell is a complex number: its column, plus its row times 1j.
WAYS = (1, 1j, -1, -1j)
JUMPS = [way * leap for way in WAYS for leap in (2 + 1j, 2 - 1j)]


def totals(starts, steps):
    """Dijkstra over (cell, state), where `steps` yields (price, cell, state)."""
    found, queue, pushed = {}, [(0, -number, start) for number, start in enumerate(starts)], 0
    heapq.heapify(queue)
    while queue:
        total, _, place = heapq.heappop(queue)
        if place not in found:
            found[place] = total
            for price, *after in steps(*place):
                heapq.heappush(queue, (total + price, pushed := pushed + 1, tuple(after)))
    return found


def find(board, mark):
    return next(cell for cell in board if board[cell] == mark)


def least(board, state, steps, start=None, goal=None):
    start, goal = (find(board, "S"), find(board, "E")) if goal is None else (start, goal)
    return min(total for (cell, _), total in totals([(start, state)], steps).items() if cell == goal)


def around(board, cell, ways=WAYS):
    return [cell + way for way in ways if cell + way in board]


def runs(board, shortest, longest):
    def steps(cell, last):
        for way in (last * 1j, last * -1j) if last else WAYS:
            for length in range(shortest, longest + 1):
                if cell + way * length in board:
                    yield sum(int(board[cell + way * n]) for n in range(1, length + 1)), cell + way * length, way

    return least(board, 0, steps, 0, [*board][-1])


def knight_moves(board):
    def steps(cell, used):
        yield from ((1, to, used) for to in around(board, cell))
        yield from ((1, to, used + 1) for to in around(board, cell, JUMPS) if used < 2)

    return least(board, 0, steps)


def tools(board):
    def steps(cell, barred):
        yield from ((1, to, barred) for to in around(board, cell) if board[to] != barred)
        yield from ((7, cell, other) for other in "~^" if board[cell] in ".SE")

    return least(board, "^", steps)


def switch(board):
    def steps(cell, flips):
        return [(1, to, flips ^ (board[to] == "?")) for to in around(board, cell) if board[to] != "xo"[flips]]

    return least(board, 0, steps)


def fuel(board):
    def steps(cell, used):
        return [(1, to, 0 if board[to] == "F" else used + 1) for to in around(board, cell) if used < 5]

    return least(board, 0, steps)


def blizzards(board):
    def steps(cell, time):
        blown = [at + WAYS[">v<^".index(mark)] * (time + 1) for at, mark in board.items() if mark != "."]
        struck = {complex(at.real % 6, at.imag % 4) for at in blown}
        return [(1, to, (time + 1) % 12) for to in around(board, cell, (0, *WAYS)) if to not in struck]

    return least(board, 0, steps, 0, 5 + 3j)


def sliding(board, slippery, price):
    def steps(cell, _):
        for to in around(board, cell):
            way = to - cell
            while board[to] in slippery and to + way in board:
                to += way
            yield price(to - cell), to, None

    return least(board, None, steps)


def best_seats(board):
    def steps(cell, way):
        return [(1000, cell, way * 1j), (1000, cell, way * -1j), *((1, to, way) for to in around(board, cell, [way]))]

    out, back = totals([(find(board, "S"), 1)], steps), totals([(find(board, "E"), way) for way in WAYS], steps)
    through = {(cell, way): total + back[cell, -way] for (cell, way), total in out.items()}
    return len({cell for (cell, _), total in through.items() if total == min(through.values())})


def flood(board):
    wet = totals([(find(board, "*"), 0)], lambda at, _: [(1, to, 0) for to in around(board, at) if board[to] != "D"])

    def steps(cell, time):
        return [(1, to, time + 1) for to in around(board, cell) if time + 1 < wet.get((to, 0), 99)]

    return least(board, 0, steps, find(board, "S"), find(board, "D"))


PLAIN = {search.__name__: search for search in (knight_moves, tools, switch, fuel, blizzards, best_seats, flood)} | {
    "three_straight": lambda board: runs(board, 1, 3),
    "four_to_ten": lambda board: runs(board, 4, 10),
    "ice": lambda board: sliding(board, "_", lambda _: 1),
    "rolling_ball": lambda board: sliding(board, ".SE", abs),
}


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.stem)
def test_a_recipe_is_short_listed_and_right(script, capsys):
    rows = runpy.run_path(str(script))["ROWS"]
    board = {complex(x, y): mark for y, row in enumerate(rows) for x, mark in enumerate(row) if mark != "#"}
    assert float(capsys.readouterr().out) == PLAIN[script.stem](board)
    assert len(script.read_text(encoding="utf-8").splitlines()) <= 15
    assert f"(../examples/rules/{script.name})" in (ROOT / "docs/guides/rules.md").read_text(encoding="utf-8")


def test_no_recipe_has_gone():
    assert {script.stem for script in SCRIPTS} == set(PLAIN)
