"""The public signatures, as a user's type checker and `help` see them."""

import inspect
import re
from pathlib import Path

import pytest

import gridway as gw
from gridway.formats.loading import LoadKeywords
from gridway.puzzle.keywords import MazeChanges, MazeKeywords, PlaceKeywords
from gridway.puzzle.maze import ARGUMENTS, GRID_ARGUMENTS

PROGRAM = """\
import gridway as gw
maze = gw.load("map.yaml", metres=True, start=(2.0, 7.5), via=[(1.5, 2)], moves="octile", lines=(1, 2))
maze.replace(grid=gw.Grid(walls=[[0]], moves=gw.Moves.named("hex")), exits=None, start=[(0, 0)])
gw.load("map.yaml", meters=True).replace(meters=True, start=(2.0, 7.5))
gw.solve_many(["map.yaml"], meters=True)
gw.Maze.parse("S.E", moves=gw.Moves.leaper(3, 1), breaks=1)
gw.solve_many(["a.txt"], legend=gw.Legend(), moves="king")
gw.Grid(walls=[[0]], moves="octil")  # wrong
gw.Moves.named("octil")  # wrong
gw.load("a.txt", moves="octil")  # wrong
gw.load("a.txt", metre=True)  # wrong
gw.Maze.parse("S.E", moves="octil")  # wrong
gw.Maze.parse("S.E", exit=(0, 1))  # wrong
maze.replace(moves="octil")  # wrong
maze.replace(brakes=1)  # wrong
gw.solve_many(["a.txt"], moves="octil")  # wrong
gw.solve_many(["a.txt"], fromat="csv")  # wrong
"""


@pytest.mark.slow
def test_mypy_finds_the_mistakes_and_nothing_else(monkeypatch, pytestconfig, tmp_path):
    mypy = pytest.importorskip("mypy.api")
    monkeypatch.chdir(pytestconfig.rootpath)
    monkeypatch.setenv("MYPYPATH", str(Path(gw.__file__).parents[1]) if "site-packages" not in gw.__file__ else "")
    report, _, _ = mypy.run(["--config-file=", f"--cache-dir={tmp_path}", "--follow-imports=silent", "-c", PROGRAM])
    wrong = {number for number, line in enumerate(PROGRAM.splitlines(), 1) if line.endswith("# wrong")}
    assert set(map(int, re.findall(r"<string>:(\d+): error", report))) == wrong, report


def test_the_typed_keywords_are_the_real_ones():
    rules = {*ARGUMENTS, *GRID_ARGUMENTS} - {"grid"}
    own = {name for name, each in inspect.signature(gw.load).parameters.items() if each.kind == each.KEYWORD_ONLY}
    assert MazeKeywords.__optional_keys__ == PlaceKeywords.__optional_keys__ == rules
    assert MazeChanges.__optional_keys__ == rules | {"grid", "metres", "meters"}
    assert LoadKeywords.__optional_keys__ == rules | own


@pytest.mark.parametrize("function", [gw.load, gw.solve_many, gw.draw, gw.Maze, gw.Grid, gw.Grid.path, gw.Grid.field])
def test_help_shows_aliases_by_name(function):
    assert not re.search(r"numpy\.|collections\.", str(inspect.signature(function)))
