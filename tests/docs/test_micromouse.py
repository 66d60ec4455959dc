"""The micromouse walks through no wall, and ends up knowing a shortest route."""

import re
import runpy
from pathlib import Path

import numpy as np
import oracle
import pytest

import gridway as gw

SCRIPT = Path(__file__).parents[2] / "examples" / "robots" / "micromouse.py"


def check(file, **ends):
    maze = gw.load(file, **ends)
    trail, route = runpy.run_path(str(SCRIPT))["explore"](maze)
    sides = frozenset(frozenset(map(tuple, pair)) for pair in maze.grid.thin_walls.tolist())
    world = oracle.World(np.zeros(maze.grid.shape), thin_walls=sides)
    assert oracle.walk(world, trail) == len(trail) - 1
    best = oracle.distance(world, trail[:1], list(map(tuple, maze.exits.tolist())))
    assert (oracle.walk(world, route.cells) if route else np.inf) == best


def test_its_own_maze(monkeypatch, capsys):
    check(SCRIPT.with_name("practice.txt"))
    monkeypatch.setattr("sys.argv", [str(SCRIPT)])
    runpy.run_path(str(SCRIPT), run_name="__main__")
    assert re.fullmatch(
        r"Explored \d+ of 64 cells in \d+ steps\nThe shortest route has 19 steps\n", capsys.readouterr().out
    )


def test_a_maze_with_no_route(tmp_path):
    (tmp_path / "shut.txt").write_text("+-+-+-+\n|S  |G|\n+-+-+-+\n")
    check(tmp_path / "shut.txt")


@pytest.mark.parametrize("name", ["apec2019.txt", "japan2018hef.txt"])
def test_contest_mazes(data, name):
    check(data / "micromouse" / name)


def test_a_contest_maze_that_marks_no_ends(data, monkeypatch):
    check(file := data / "micromouse" / "minimaze.txt", start=(15, 0), exits=(11, 4))
    monkeypatch.setattr("sys.argv", [str(SCRIPT), str(file)])
    with pytest.raises(SystemExit, match="Mark the start"):
        runpy.run_path(str(SCRIPT), run_name="__main__")
