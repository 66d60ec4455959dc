"""Text mazes, as people type and save them."""

import math

import numpy as np
import oracle
import pytest
from budget import examples
from hypothesis import example, given
from hypothesis import strategies as st

import gridway as gw

DOTTED = ["S.#.", "#.#E", "L..."]
FRAMED = ["#######", "#S#   #", "# # # #", "#L  #E#", "#######"]
GATED = ["#####", "S   #", "### #", "#E   ", "#####"]

SAVED = {
    "list": list,
    "lists of characters": lambda rows: [list(row) for row in rows],
    "readlines": lambda rows: [f"{row}\r\n" for row in rows],
    "unix": "\n".join,
    "windows": lambda rows: "\ufeff" + "\r\n".join(rows) + "\r\n",
    "old mac": "\r".join,
    "empty lines around": lambda rows: "\n \n" + "\n".join(rows) + "\n\n\t\n",
    "double spaced": "\n\n".join,
    "one empty line": lambda rows: [*rows[:2], "", *rows[2:]],
    "trailing spaces": lambda rows: [f"{row}  " for row in rows],
    "uneven trailing spaces": lambda rows: [row + " \t\xa0"[: place % 4] for place, row in enumerate(rows)],
    "trimmed": lambda rows: [row.rstrip() for row in rows],
    "triple quoted": lambda rows: "".join(f"\n    {row}" for row in rows) + "\n    ",
    "under its size": lambda rows: [f"{len(rows)} {len(rows[0])}", *rows],
    "under its width and height": lambda rows: [f"{len(rows[0])}x{len(rows)}", "", *rows],
    "as a contest's one case": lambda rows: ["1", f"{len(rows)} {len(rows[0])}", *rows],
    "under a title": lambda rows: ["# The first level", "My maze", "", *rows],
    "in blocks": lambda rows: [row.replace("#", "█") for row in rows],
    "in emoji": lambda rows: [row.replace("#", "⬛\ufe0f").replace(".", "⬜") for row in rows],
    "indented with tabs": lambda rows: [f"\t{row}" for row in rows],
}


def assert_reads_as(maze, rows):
    cells = np.array([list(row) for row in rows])
    assert maze.grid.walls.tolist() == (cells == "#").tolist()
    assert maze.start.tolist() == np.argwhere(cells == "S").tolist()
    assert maze.exits.tolist() == np.argwhere(cells == "E").tolist()


@pytest.mark.parametrize("rows", [DOTTED, FRAMED, GATED], ids=["dotted", "framed", "gated"])
@pytest.mark.parametrize("way", SAVED)
def test_saved_in_any_way(rows, way):
    assert_reads_as(gw.Maze.parse(SAVED[way](rows)), rows)


@pytest.mark.parametrize("rows", [DOTTED, FRAMED, GATED], ids=["dotted", "framed", "gated"])
@pytest.mark.parametrize("gap", [" ", "  ", "   ", "\t", ",", ", ", ";"])
def test_gaps_between_all_cells_are_layout(rows, gap):
    assert_reads_as(gw.Maze.parse([gap.join(row) for row in rows]), rows)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("S E", ["S E"]),
        ("  S#E  ", ["S#E"]),
        ("S #\n# #\n# E", ["S #", "# #", "# E"]),
        ("S#E\n   \n", ["S#E", "   "]),
        ("#S#\n   \n#E#", ["#S#", "   ", "#E#"]),
        ("S\n #\n  E", ["S  ", " # ", "  E"]),
        ("S. \n #E", ["S. ", " #E"]),
        ("3 4\n S#\n\n #E\n", [" S# ", "    ", " #E "]),
    ],
)
def test_spaces_as_floor(text, rows):
    assert_reads_as(gw.Maze.parse(text), rows)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (" \n\n", None, "empty"),
        ("S..\n..\n..E", 2, "has 2 cells"),
        ("S#E\n#", 2, "has 1 cell"),
        ("#####\n#S #\n#  E#\n#####", 2, "has 4 cells"),
        ("#####\n#S E##\n#####", 2, "has 6 cells"),
        ("#####\n  #S E#\n  #####", 2, "has 7 cells"),
        ("S..\n.?E", 2, "'\\?' in column 2"),
        ("S.?\n..E", 1, "'\\?' in column 3"),
        ("  S . .\n  . ? E", 2, "'\\?' in column 5"),
        ("S.\t.E", 1, r"'\\t' in column 3"),
        ("S,,E", 1, "',' in column 2"),
        ("s.e", 1, "letter case"),
        ("S01\n00E", 1, "wall=1"),
        ("S15\n11E", 1, "costs=digits"),
        ("2 4\nS#E\n...", 1, "size of 2×4, but the rows below it are 2×3"),
        ("v2\nS#E\n...", 1, "if this line is a title"),
        ("abc\nS#E\n...", 1, "'a' in column 1"),
        ("S█E\n.▒.", 2, "'▒' in column 2"),
        ("S.\n.E\n\nS#\n.E", 4, "second maze"),
        ("  S #E\n  ####", 1, "floor or only layout"),
        ("S# \n## \nE# ", 1, "floor or only layout"),
        ("S#E\n\n# #", 2, "floor or only layout"),
    ],
)
def test_unreadable_or_ambiguous_text_names_its_line_and_cause(text, line, cause):
    with pytest.raises(gw.FormatError, match=cause) as caught:
        gw.Maze.parse(text)
    assert caught.value.line == line


@pytest.mark.parametrize("source", [None, 7, b"SE", [[0, 1]], [["SE"]], [None]])
def test_what_is_not_text_is_refused(source):
    with pytest.raises(gw.GridwayError):
        gw.Maze.parse(source)


def test_short_rows_cannot_be_filled_past_the_limit():
    with pytest.raises(gw.LimitError):
        gw.Maze.parse("S" + " " * 40_000 + "E" + "\n#" * 40_000)


@examples(300)
@example("\t,\r1,1")
@given(st.text("SE#. \t,\n\r1é", max_size=20))
def test_any_text_keeps_its_walls_or_is_refused(text):
    try:
        maze = gw.Maze.parse(text)
    except gw.FormatError:
        return
    assert (maze.grid.walls.sum(), len(maze.exits)) == (text.count("#"), text.count("E"))


@given(st.data(), st.integers(1, 6), st.integers(3, 6), st.sampled_from(["orthogonal", "king", "knight"]))
def test_solutions_match_the_oracle(data, height, width, moves):
    size = height * width
    others = data.draw(st.lists(st.sampled_from("...O-#XLE"), min_size=size - 3, max_size=size - 3))
    cells = np.array(data.draw(st.permutations([*"S.E", *others]))).reshape(height, width)
    starts, levers, exits = ([tuple(cell) for cell in np.argwhere(cells == mark).tolist()] for mark in "SLE")
    world = oracle.World(np.isin(cells, ["#", "X"]), moves=moves)
    expected = oracle.distance(world, starts, exits, [levers] if levers else [])

    maze = gw.Maze.parse("\n".join(map("".join, cells)), moves=moves)
    path = maze.solve()
    assert (path is None) == (maze.why_unsolvable() is not None) == (expected == math.inf)
    if path is not None:
        assert path.cost == oracle.walk(world, path.cells) == expected
        walked = "".join(cells[tuple(path.cells.T)])
        assert (walked[0], "L" in walked, walked[-1]) == ("S", bool(levers), "E")


@pytest.mark.parametrize(
    ("text", "legend", "steps"),
    [
        ("*.X", {"start": "*", "exit": "X"}, 2),
        ("S1E\n000", {"wall": "1"}, 4),
        ("S0E\n111", {"wall": "0"}, 4),
        ("S█E\n···", {"wall": "█", "floor": "·"}, 4),
        ("S E\n...", {"wall": " "}, 4),
        ("S#E", {"floor": "#"}, 2),
        ("S,.,E", {"floor": ","}, 4),
        ("bSaE", {"via": "ab"}, 6),
        ("bSaE", {"via": "ba"}, 4),
    ],
)
def test_legend(text, legend, steps):
    assert gw.Maze.parse(text, legend=gw.Legend(**legend)).solve().steps == steps


@pytest.mark.parametrize("legend", [{"wall": "a", "floor": "a"}, {"wall": 1}])
def test_invalid_legend(legend):
    with pytest.raises(gw.ArgumentError):
        gw.Legend(**legend)


def test_replace_changes_only_the_copy():
    maze = gw.Maze.parse("LS.\n..E")
    changes = [{}, {"moves": "king"}, {"via": []}, {"start": (0, 0)}, {"exits": (1, 0)}, {"wrap": True}]
    assert [maze.replace(**change).solve().steps for change in changes] == [4, 3, 2, 3, 2, 3]
    assert maze.solve().steps == 4


def test_a_missing_start_is_an_error_only_when_solving():
    maze = gw.Maze.parse("..E")
    assert maze.replace(start=(0, 0)).solve().steps == 2
    with pytest.raises(gw.ArgumentError, match="no start"):
        maze.solve()


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("SEL", None),
        ("S..", "The maze has no exit."),
        ("..E", "The maze has no start."),
        ("SEXL", "The lever at (0, 3) cannot be reached from the start."),
        ("SLXE", "The exit at (0, 3) cannot be reached from the start."),
    ],
)
def test_why_unsolvable(text, reason):
    assert gw.Maze.parse(text).why_unsolvable() == reason
