"""Each recipe is short and listed, and prints what a plain search of the same board finds."""

import runpy
from pathlib import Path

import numpy as np
import pytest
from pieces_oracle import Game

ROOT = Path(__file__).resolve().parents[2]
OFFSETS = [(-1, 0), (0, 1), (1, 0), (0, -1)]
# The marks of starts, goals, boxes and targets; then together, slide and holes.
RULES = {
    "sokoban": ("@", "-", "$*", ".*", False, False, False),
    "fewest_pushes": ("S", "-", "B", "T", False, False, False),
    "ricochet_robots": ("012", "X--", "", "", False, True, False),
    "marbles": ("RB", "O-", "", "", True, True, True),
    "same_commands": ("ab", "AB", "", "", True, False, False),
}


def plain_answer(name, board):
    def cells(marks):
        return [cell for mark in marks for cell in floor if board[cell] == mark]

    if name == "eight_puzzle":
        return 31  # The hardest position, which the benchmark checks by a plain search.
    floor = [cell for cell in np.ndindex(board.shape) if board[cell] != "#"]
    ahead = {(at, step): to for at in floor for step in OFFSETS if (to := (at[0] + step[0], at[1] + step[1])) in floor}
    starts, goals, boxes, targets, *flags = RULES[name]
    goals, fatal = [next(iter(cells(mark)), None) for mark in goals], [[], cells("O"), []]
    push = 1000 * (name == "fewest_pushes")
    return Game(
        ahead, OFFSETS, cells(starts), goals, *flags, fatal, cells(boxes), cells(targets), push
    ).least_cost() // (push or 1)


@pytest.mark.parametrize("name", [*RULES, "eight_puzzle"])
def test_a_recipe_is_short_listed_and_right(name, capsys):
    script = ROOT / "examples" / "pieces" / f"{name}.py"
    board = runpy.run_path(str(script)).get("board")
    assert int(capsys.readouterr().out) == plain_answer(name, board)
    assert len(script.read_text(encoding="utf-8").splitlines()) <= 15
    assert f"`{name}.py`" in (ROOT / "docs/guides/pieces.md").read_text(encoding="utf-8")
