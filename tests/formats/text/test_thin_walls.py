"""Mazes with walls between their cells."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gridway as gw

GAPPED = "+  +--+--+\n|     |  |\n+--+  +  +\n|         \n+--+--+--+\n"


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    file = tmp_path_factory.mktemp("mazes") / "maze.txt"

    def run(text, **keywords):
        file.write_bytes(text.encode())
        return gw.load(file, **keywords)

    return run


@pytest.mark.parametrize(("name", "steps"), [("apec2019.txt", 105), ("japan2018hef.txt", 214)])
def test_micromouse_contests(data, name, steps):
    assert gw.load(data / "micromouse" / name).solve().steps == steps


@given(st.integers(0, 2**32), st.sampled_from("+o"), st.integers(1, 4), st.integers(1, 2), st.booleans())
def test_steps_match_a_flood_fill_of_the_drawing(load, seed, post, wide, tall, is_trimmed):
    random = np.random.default_rng(seed)
    height, width = random.integers(2, 6, 2).tolist()
    above, left = random.random((height + 1, width)) < 0.35, random.random((height, width + 1)) < 0.35
    above[0, 0] = left[0, 0] = True
    marks = {(0, 0): "S", (height - 1, width - 1): "G"}
    lines = []
    for row in range(height + 1):
        lines.append(post + "".join(("-" if wall else " ") * wide + post for wall in above[row]))
        for _ in range(tall * (row < height)):
            lines.append("".join(" |"[int(w)] + marks.get((row, c), "").center(wide) for c, w in enumerate(left[row])))

    def neighbours(row, col):
        walls = above[row, col], above[row + 1, col], left[row, col], left[row, col + 1]
        cells = (row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)
        return [
            (r, c) for (r, c), wall in zip(cells, walls, strict=True) if not wall and 0 <= r < height and 0 <= c < width
        ]

    steps, queue = {(0, 0): 0}, [(0, 0)]
    for cell in queue:
        for other in set(neighbours(*cell)) - set(steps):
            steps[other] = steps[cell] + 1
            queue.append(other)

    path = load("\r\n".join("  " + (line.rstrip() if is_trimmed else line) for line in lines)).solve()
    assert (path and path.steps) == steps.get((height - 1, width - 1))
    cells = list(map(tuple, path.cells.tolist())) if path else []
    assert all(there in neighbours(*here) for here, there in pairwise(cells))


@pytest.mark.parametrize(
    ("text", "keywords", "ends"),
    [
        (GAPPED, {}, [[0, 0], [1, 2]]),
        ("The first level\n\n2 3\n" + GAPPED.replace("\n", "\n\n"), {}, [[0, 0], [1, 2]]),
        (GAPPED, {"start": (1, 2)}, [[1, 2], [0, 0]]),
        (GAPPED.replace("+  +--+--+", "+E +--+--+").replace("   \n", "  S\n"), {}, [[1, 2], [0, 0]]),
    ],
)
def test_outer_gaps_are_the_ends(load, text, keywords, ends):
    path = load(text, **keywords).solve()
    assert (path.cells[[0, -1]].tolist(), path.steps) == (ends, 3)


@pytest.mark.parametrize(("middle", "king", "octile"), [("+ + +", 1, 1), ("+-+ +", 1, 2), ("+-+-+", None, None)])
def test_diagonals_pass_a_post(load, middle, king, octile):
    paths = [load(f"+-+-+\n|S  |\n{middle}\n|  E|\n+-+-+", moves=moves).solve() for moves in ("king", "octile")]
    assert [path and path.steps for path in paths] == [king, octile]
    plain = load(f"+-+-+\n|S  |\n{middle}\n|  E|\n+-+-+")
    assert [plain.replace(moves=moves).solve() for moves in ("king", "octile")] == paths


def test_rules_respect_the_walls(load):
    assert load("+-+-+-+\n|S F E|\n+-+-+-+", legend=gw.Legend(fire="F")).solve() is None
    assert load("+-+-+-+\n|F|S E|\n+-+-+-+", legend=gw.Legend(fire="F")).solve().steps == 1
    assert load("+-+-+-+\n|S   E|\n+-+-+-+", wrap=True).solve().steps == 2
    assert load("+-+-+-+\n S|  E \n+-+-+-+", wrap=True).solve().steps == 1
    assert load("+-+-+-+\n|S   E|\n+-+-+-+", legend=gw.Legend(wall="+-|")).solve().steps == 4
    with pytest.raises(gw.ArgumentError, match="orthogonal, king, octile"):
        load(GAPPED, moves="knight")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("|     |  |", "|    |   |", "line 2: '|' in column 6 is not in line"),
        ("|     |  |", "| ?   |  |", "line 2: '?' in column 3"),
        ("|     |  |", "|  S  |  |", "line 2: 'S' in column 4 is between two cells"),
        ("|     |  |", "|     |  | S", "line 2: this line must lie in columns 1 to 10"),
        ("|     |  |\n", "", "line 2: a line of cells is missing"),
        ("+--+  +  +\n", "", "line 3: the bars differ"),
        ("+--+  +  +", "+- +  +  +", "line 3: '+- +' at column 1"),
        ("+--+--+--+\n", "", "line 4: the maze must end with a bottom edge"),
    ],
)
def test_a_faulty_drawing_names_its_place(load, old, new, cause):
    with pytest.raises(gw.FormatError) as caught:
        load(GAPPED.replace(old, new))
    assert cause in str(caught.value)


@pytest.mark.parametrize(
    "text",
    [
        "┌──┬─────┐\n│S │    E│\n│  ╵  ╶──┤\n│        │\n└────────┘\n",
        "╔══╦══╦══╗\n║S ║    E║\n╠  ╬  ╬══╣\n║        ║\n╚══╩══╩══╝\n",
        "+--------+\n|S |    E|\n|  +  +--+\n|        |\n+--------+\n",
        "+--+--+--+\n|S |    E|\n+  +  +--+\n|        |\n+--+--+--+\n\nS = start, E = exit\n",
    ],
)
def test_other_ways_to_draw(load, text):
    assert load(text).solve().cells.tolist() == [[0, 0], [1, 0], [1, 1], [0, 1], [0, 2]]
