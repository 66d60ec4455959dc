"""The terminal, the still pictures and the page mark the same cells, and call them the same."""

import re
import zlib
from base64 import b64decode
from xml.etree import ElementTree

import numpy as np
import pytest

import gridway as gw
from gridway.render.output.page.contents import page_contents
from gridway.render.output.terminal import text_lines
from gridway.render.picture import LONGEST_SIDE
from gridway.render.scene.layout import PanelLayout
from gridway.render.scene.marks import MARK_STYLES
from gridway.render.scene.shapes import Label, Stamps

LEGEND = gw.Legend(keys="a", doors="A", portals="@", collect="$", fire="F", via="1")
ROW = gw.Grid(walls=[[0, 0, 0, 0, 0, 1, 0]])
BARE = gw.Maze(ROW, None, [])
EVERYTHING = {0: "start S", 1: "key a", 2: "portal 1", 5: "portal 1", 6: "door a", 7: "item 1", 8: "broken wall"}

# A maze of one row, its route if that is not its own, and the role and label at each marked column.
CASES = {
    "everything": (
        gw.Maze.parse("Sa@##@A$#1LE##F", LEGEND, breaks=1),
        None,
        EVERYTHING | {9: "stop 1", 10: "lever L", 11: "exit E", 14: "fire"},
    ),
    "lever": (gw.Maze.parse("S.L.E"), None, {0: "start S", 2: "lever L", 4: "exit E"}),
    "only stop": (gw.Maze(ROW, (0, 0), (0, 4), via=[(0, 2)]), None, {0: "start S", 2: "lever L", 4: "exit E"}),
    "lever replaced": (
        gw.Maze.parse("SL..E", via=[(0, 3), (0, 2)]),
        None,
        {0: "start S", 2: "stop 2", 3: "stop 1", 4: "exit E"},
    ),
    "fire replaced": (
        gw.Maze.parse("S.EF", gw.Legend(fire="F"), deadlines=np.full((1, 4), 9)),
        None,
        {0: "start S", 2: "exit E"},
    ),
    "no route": (gw.Maze.parse("S$#E", gw.Legend(collect="$")), None, {0: "start S", 1: "item", 3: "exit E"}),
    "one initial": (
        gw.Maze(ROW, (0, 0), (0, 4), keys={"red": (0, 1), "rose": (0, 2)}, doors={"rose": (0, 3)}),
        None,
        {0: "start S", 1: "key 1", 2: "key 2", 3: "door 2", 4: "exit E"},
    ),
    "bare grid": (BARE, ROW.path((0, 1), (0, 4), via=[(0, 0)]), {0: "stop 1", 1: "start S", 4: "exit E"}),
    "short": (BARE, ROW.path((0, 0), (0, 6), closest=True), {0: "start S", 4: "stops short !"}),
}


def in_terminal(maze, path):
    row, *captions = ("".join(text for text, _ in line) for line in text_lines(maze, path))
    roles = {"S": "start", "E": "exit", "L": "lever"}
    for symbols, role in re.findall(r"(\S+) (\w+(?: \w+)?)", "".join(captions)):
        roles |= dict.fromkeys(symbols, role)
    return {column: roles[symbol] for column, symbol in enumerate(row) if symbol not in ".#←→↔"}


def in_scene(maze, path):
    """Each badge is known by its outline, and the lever from a stop by its letter."""
    layout, shapes = PanelLayout(maze.grid, path, LONGEST_SIDE), gw.draw(maze, path)._scene(LONGEST_SIDE).shapes
    found, radius = {}, 0.36 * layout.cell
    for column, place in enumerate(layout.centres(np.argwhere(np.ones(maze.grid.shape)))):
        labels = [s.text for s in shapes if isinstance(s, Label) and np.hypot(*(place - s[:2])) < radius]
        outlines = [s.outline for s in shapes if isinstance(s, Stamps) and (s.places == place).all(axis=1).any()]
        for role, look in MARK_STYLES.items():
            is_drawn = any(np.array_equal(outline, look.outline * radius) for outline in outlines)
            if is_drawn and (role == "lever") == (labels == ["L"]):
                found[column] = " ".join([role, *labels])
    return found


def unpacked(packed):
    planes = np.frombuffer(zlib.decompress(b64decode(packed["bytes"])), np.uint8).reshape(packed["width"], -1)
    numbers = np.frombuffer(planes.T.tobytes(), {1: "u1", 2: "<u2", 8: "<f8"}[packed["width"]])
    return unpacked(packed["table"])[numbers] if "table" in packed else numbers


def in_page(maze, path):
    return {
        int(column): f"{mark['role']} {mark['label']}".strip()
        for mark in page_contents(maze, path, None, None)["marks"]
        for column in unpacked(mark["strides"]).cumsum()
    }


@pytest.mark.parametrize("case", CASES)
def test_every_output_shows_the_same_marks(case, tmp_path):
    maze, path, expected = CASES[case]
    path = path or maze.solve()
    roles = {column: re.sub(r" \S$", "", mark) for column, mark in expected.items()}
    assert in_scene(maze, path) == expected
    assert in_page(maze, path) == expected
    assert in_terminal(maze, path) == roles
    gw.draw(maze, path).save(tmp_path / "maze.svg")
    assert set(ElementTree.parse(tmp_path / "maze.svg").getroot().itertext()) & set(MARK_STYLES) == set(roles.values())


@pytest.mark.parametrize(("pairs", "labels"), [(99, [str(number) for number in range(1, 100)]), (100, [""])])
def test_over_99_portals_are_one_mark(pairs, labels):
    grid = gw.Grid(walls=np.zeros((2, pairs)), portals=[((0, column), (1, column), 1) for column in range(pairs)])
    maze = gw.Maze(grid, None, [])
    assert [mark["label"] for mark in page_contents(maze, None, None, None)["marks"]] == labels
    assert len(in_page(maze, None)) == 2 * pairs
