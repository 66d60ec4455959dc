"""The contest problems as functions, against a plain breadth-first search."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gridway as gw
from gridway.problems import knight, lever, runner

STEPS = [(0, 1), (1, 0), (0, -1), (-1, 0)]
JUMPS = [(a, b) for a, b in product(range(-2, 3), repeat=2) if abs(a * b) == 2]
SQUARES = {f"{file}{rank}": (ord(file), rank) for file in "abcdefgh" for rank in range(1, 9)}


def fewest(start, is_goal, neighbours):
    ring, seen, steps = {start}, {start}, 0
    while ring:
        if any(map(is_goal, ring)):
            return steps
        ring = {after for state in ring for after in neighbours(state)} - seen
        seen |= ring
        steps += 1
    return -1


def naive_walk(rows, wall):
    """Search over (cell, lever pulled); a map with no lever starts with it pulled."""
    floor = {(r, c): mark for r, row in enumerate(rows) for c, mark in enumerate(row) if mark != wall}
    (start,) = (cell for cell in floor if floor[cell] == "S")

    def neighbours(state):
        (r, c), pulled = state
        cells = [(r + dr, c + dc) for dr, dc in STEPS]
        return [(cell, pulled or floor[cell] == "L") for cell in cells if cell in floor]

    return fewest((start, "L" not in floor.values()), lambda s: s[1] and floor[s[0]] == "E", neighbours)


def naive_knight(start, goal, blocked=()):
    free = {cell for name, cell in SQUARES.items() if name not in blocked}
    if SQUARES[start] not in free:
        return -1
    return fewest(SQUARES[start], SQUARES[goal].__eq__, lambda at: {(at[0] + a, at[1] + b) for a, b in JUMPS} & free)


@st.composite
def mazes(draw, marks, ground):
    height = draw(st.integers(1, 9))
    width = draw(st.sampled_from([w for w in (1, 2, 3, 5, 8, 63, 64, 65) if w * height >= len(marks)]))
    random = draw(st.randoms(use_true_random=True))
    cells = random.choices(ground, k=height * width)
    for mark, place in zip(marks, random.sample(range(len(cells)), len(marks)), strict=True):
        cells[place] = mark
    return ["".join(cells[row * width : (row + 1) * width]) for row in range(height)]


@given(mazes("SE", "..-#"))
def test_runner_agrees_with_plain_search(rows):
    assert runner.solve(rows) == naive_walk(rows, "#")


@given(mazes("SLE", "OOOOX"))
def test_lever_agrees_with_plain_search(rows):
    assert lever.solve(rows) == naive_walk(rows, "X")


squares = st.sampled_from(list(SQUARES))


@given(squares, squares, st.lists(squares, max_size=62))
def test_knight_agrees_with_plain_search(start, goal, blocked):
    assert knight.solve(start, goal, blocked) == naive_knight(start, goal, blocked)


@pytest.mark.slow
def test_every_knight_pair_on_an_empty_board():
    for start, goal in product(SQUARES, repeat=2):
        assert knight.solve(start, goal) == naive_knight(start, goal), (start, goal)


@pytest.mark.slow
def test_grasshopper_jury_data(data):
    folder = data / "contests" / "ctu2012-grasshopper"
    cases = np.loadtxt(folder / "grasshop.in", dtype=int).tolist()
    expected = [float(word.replace("impossible", "inf")) for word in (folder / "grasshop.out").read_text().split()]
    found = [
        gw.Grid(walls=np.zeros((height, width), bool), moves="knight").distance((r1 - 1, c1 - 1), (r2 - 1, c2 - 1))
        for height, width, r1, c1, r2, c2 in cases
    ]
    assert len(found) == 12_843
    assert found == expected


@pytest.mark.parametrize(("row", "seconds"), [("SEL", 3), ("LSE", 3), ("SLXE", -1), ("SEXL", -1)])
def test_lever_rules(row, seconds):
    assert lever.solve([row]) == lever.solve(list(row)) == seconds


def test_answers_are_plain_ints():
    assert {type(runner.solve(["SE"])), type(lever.solve(["SLE"])), type(knight.solve("a1", "b3"))} == {int}


@pytest.mark.parametrize(
    "rows",
    ["\n  S#E\r\n  ...\r\n", ["S#E\n", "...\n", ""], [list("S#E"), list("...")], np.array(["S#E", "..."])],
)
def test_rows_in_any_usual_form(rows):
    assert runner.solve(rows) == 4


@pytest.mark.parametrize(
    "rows", [[], [""], ["S"], [".E"], ["SSE"], ["SEE"], ["SE?"], ["SEé"], ["se"], ["SE", "."], ["S", "", "E"]]
)
def test_runner_gives_minus_one_for_a_broken_rule(rows):
    assert runner.solve(rows) == -1


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([], "no start"),
        (["SOE"], "no lever"),
        (["SLLE"], "more than one lever"),
        (["SLE", "O"], "line 2: .*width"),
    ],
)
def test_lever_refuses_a_broken_maze(rows, cause):
    with pytest.raises(gw.FormatError, match=cause):
        lever.solve(rows)


@pytest.mark.parametrize("solve", [runner.solve, lever.solve])
@pytest.mark.parametrize("rows", [None, 3, [3], [[0, 1]], b"SE", [b"SE"]])
def test_rows_must_be_strings(solve, rows):
    with pytest.raises(gw.ArgumentError, match="strings"):
        solve(rows)


@pytest.mark.parametrize("name", ["z9", "a0", "a9", "i1", "a11", "", None, (0, 0)])
def test_knight_refuses_an_invalid_square(name):
    for arguments in (name, "a1"), ("a1", name), ("a1", "b3", [name]):
        with pytest.raises(gw.CellError, match="not a square"):
            knight.solve(*arguments)


def test_knight_blocked_squares():
    assert knight.solve("A1", "H8", "B3, c2") == -1
    assert knight.solve("a1", "a1", ["a1"]) == -1
    with pytest.raises(gw.ArgumentError):
        knight.solve("a1", "h8", 2)
