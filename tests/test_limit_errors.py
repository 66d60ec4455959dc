"""Input past a limit raises `LimitError`, whichever reader meets it."""

import numpy as np
import pytest

import gridway as gw
from gridway.generate import maze
from gridway.problems import lever, runner
from gridway.puzzle.text import characters, lines

TEXTS = {
    "a.txt": "S.....E\n" + ".......\n" * 6,
    "a.csv": "S,.,.,E\n" + ".,.,.,.\n" * 6,
    "strings.txt": '["S.....E",\n' + '".......",\n' * 6 + "]",
    "nested.txt": "[[0, 0],\n" + "[3, 17],\n" * 5 + "[0, 0]]",
    "a.map": "type octile\nheight 7\nwidth 7\nmap\n" + ".......\n" * 7,
}


@pytest.mark.parametrize("name", TEXTS)
@pytest.mark.parametrize("limit", ["MAX_ROWS", "MAX_LINE_LENGTH", "MAX_CELLS"])
def test_a_text_file(tmp_path, monkeypatch, name, limit):
    (tmp_path / name).write_text(TEXTS[name])
    assert gw.load(tmp_path / name).grid.shape[0] == 7
    monkeypatch.setattr(lines, limit, 5)
    with pytest.raises(gw.LimitError, match=r"line \d: .* past the limit of"):
        gw.load(tmp_path / name)


@pytest.mark.parametrize("read", [gw.Maze.parse, runner.solve, lever.solve])
def test_a_string(monkeypatch, read):
    monkeypatch.setattr(characters, "MAX_TEXT_ROWS", 5)
    monkeypatch.setattr(lines, "MAX_ROWS", 5)
    with pytest.raises(gw.LimitError, match="past the limit of 5 rows"):
        read(TEXTS["a.txt"])


def test_a_contest_header():
    with pytest.raises(gw.LimitError, match="line 2: case 1"):
        list(runner.answers([(1, "1"), (2, "2000001 1")], pytest.fail))


@pytest.mark.parametrize(
    "call",
    [
        lambda: gw.Grid(costs=[[1, 1e141]]),
        lambda: gw.Grid(costs=np.ones((2, 2)), portals=[((0, 0), (1, 1), 1e141)]),
        lambda: gw.Grid(costs=np.ones((2, 2))).edit(cost=((0, 0), 1e141)),
        lambda: gw.Grid(costs=np.ones((2, 2)), spacing=1e13),
        lambda: gw.Grid(costs=np.ones((2, 2)), spacing=1e-13),
        lambda: gw.Moves([(0, 1)], [1e141]),
        lambda: gw.Maze.parse("SE", turn_cost=1e141),
        lambda: gw.Maze.parse("SE", rule=gw.Rule(lambda *_: (0, 1e141), start=0)).solve(),
        lambda: maze("perfect", 99, keys=22),
    ],
)
def test_a_number(call):
    with pytest.raises(gw.LimitError):
        call()
