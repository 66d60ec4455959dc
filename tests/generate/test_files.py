"""The files of `gridway generate`: mazes that read back, and test sets."""

import json
import re
import shlex

import numpy as np
import oracle
import pytest
from click.testing import CliRunner
from PIL import Image

import gridway as gw
from gridway.cli.app import app
from gridway.generate import KINDS, maze, save, text
from gridway.problems._registry import problem_named

SUFFIXES = [".txt", "", ".map", ".npy", ".PNG", ".gif", ".bmp"]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*words):
    return CliRunner().invoke(app, list(words))


def steps(made):
    return (path := made.solve()) and path.steps


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("kind", KINDS)
def test_files_read_back_to_the_same_answer(kind, suffix):
    for shape, options in [((3, 5), {}), ((14, 9), {"solvable": False}), ((20, 33), {"lever": True, "keys": 2})]:
        made = maze(kind, shape, seed=4, **options)
        keywords = save(made, f"maze{suffix}")
        assert steps(gw.load(f"maze{suffix}", **keywords)) == steps(made)
        assert bool(keywords) == (suffix == ".map")


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize(
    ("flags", "options"), [("", {}), ("--lever", {"lever": True}), ("--keys 5 --lever", {"keys": 5, "lever": True})]
)
def test_the_command_says_how_to_read_a_file_back(suffix, flags, options):
    file = f"my maze{suffix}"
    result = run("generate", "Braided", "--size", "15 x 27", "--seed", "9", *flags.split(), "--out", file)
    assert (result.exit_code, result.stdout) == (0, "")
    words = shlex.split(result.stderr.partition("run: gridway")[2]) or ["solve", file]
    assert json.loads(run(*words, "--json").stdout)["steps"] == steps(maze("braided", (15, 27), seed=9, **options))


@pytest.mark.parametrize("suffix", sorted({*SUFFIXES} - {".map"}))
def test_every_key_and_door_and_the_lever_read_back_with_no_flags(suffix):
    made = maze("rooms", 101, keys=21, lever=True)
    assert save(made, f"maze{suffix}") == {}
    assert text(gw.load(f"maze{suffix}")) == text(made)


def test_a_printed_maze_names_its_keys():
    result = run("generate", "--keys", "2")
    assert (result.stdout, result.stderr) == ("keys=ab doors=AB\n" + text(maze(keys=2)), "")


def test_a_picture_with_other_colours_is_read_as_any_picture():
    made = maze(lever=True)
    save(made, "maze.png")
    with Image.open("maze.png") as image:
        image.putpalette([250, 250, 250, *image.getpalette()[3:]])
        image.save("other.png")
    assert gw.load("other.png").via == []


@pytest.mark.parametrize("file", ["maze.png", "maze.gif", "maze.bmp"])
@pytest.mark.parametrize(
    "rows", ["#####\n#S#E#\n#####", "#######\n#S#.#E#\n#######", "S#E", "SE", "S.E\nS.E", "S##\n###\n##E"]
)
def test_a_picture_that_does_not_show_its_floor_reads_back_cell_for_cell(rows, file):
    assert save(gw.Maze.parse(rows), file) == {}
    assert text(gw.load(file)) == rows + "\n"


def test_the_same_pixels_from_elsewhere_are_read_as_any_picture():
    save(gw.Maze.parse("S##\n###\n##E"), "maze.png")
    with Image.open("maze.png") as image:
        image.putpalette(image.getpalette()[:12])
        image.save("other.png")
    with pytest.raises(gw.FormatError, match="wall='dark'"):
        gw.load("other.png")


@pytest.mark.parametrize("file", ["maze.png", "maze.gif", "maze.bmp"])
def test_any_maze_reads_back_from_a_picture(file):
    random = np.random.default_rng(0)
    for _ in range(100):
        walls = random.random(random.integers(3, 9, 2)) < random.random()
        walls = np.pad(np.pad(walls, random.integers(2)), random.integers(3), constant_values=True)
        if (~walls).sum() >= 3:
            start, *exits = random.choice(np.argwhere(~walls), random.integers(2, 4), replace=False)
            made = gw.Maze(gw.Grid(walls=walls), start, exits)
            assert save(made, file) == {}
            assert text(gw.load(file)) == text(made)


def test_the_command_prints_what_the_library_makes():
    result = run("generate", "noise", "--size", "12", "--density", "0.1", "--unsolvable")
    assert (result.stdout, result.stderr) == (text(maze("noise", 12, density=0.1, solvable=False)), "")


def test_an_array_holds_the_characters():
    save(maze(keys=1), "maze.npy")
    assert np.array_equal(np.load("maze.npy") == "#", maze().grid.walls)


@pytest.mark.parametrize(
    "change",
    [
        {"moves": "king"},
        {"wrap": True},
        {"breaks": 1},
        {"start": None},
        {"via": [(1, 1)]},
        {"via": [(1, 3), (3, 1)]},
        {"keys": {"red": (1, 3)}},
        {"grid": gw.Grid(costs=np.full((21, 41), 2))},
    ],
)
def test_what_cannot_be_written_is_refused_and_harms_no_file(change, tmp_path):
    (tmp_path / "old.txt").write_text("old")
    with pytest.raises(gw.ArgumentError):
        save(maze().replace(**change), "old.txt")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("cave", "choose a kind from"),
        ("--size big", "ROWSxCOLS"),
        ("--size 1,000", "no comma"),
        ("--size 99999x99999", "past the limit"),
        ("--seed -1", "--seed"),
        ("--out maze.jpg", "must end in one of"),
        ("--out mazes/", "by file name"),
        ("--out nowhere/maze.txt", "nowhere/maze.txt"),
        ("--count 3", "--count is for a test set"),
        ("runner --unsolvable", "--unsolvable is for a maze"),
        ("runner --layout polygon", "oj or kattis"),
        ("runner --count 1e9", "at most 100,000"),
    ],
)
def test_bad_usage_is_refused(words, message, tmp_path):
    result = run("generate", *words.split())
    assert result.exit_code == 2 and message in result.stderr
    assert not list(tmp_path.iterdir())


def test_a_test_set_has_the_oracles_answers(tmp_path):
    assert run("generate", "lever", "--count", "16").exit_code == 0
    inputs = sorted(tmp_path.glob("test/*.in"))
    assert len(inputs) == 16
    for file in inputs:
        answers = []
        for case in file.read_text().split("\n\n"):
            marks = np.array(list(map(list, case.split())))
            start, lever, goal = (list(map(tuple, np.argwhere(marks == mark).tolist())) for mark in "SLE")
            answers.append(str(oracle.distance(oracle.World(marks == "X"), start, goal, [lever])).replace("inf", "-1"))
        assert file.with_suffix(".out").read_text().split() == answers


@pytest.mark.parametrize("problem", ["runner", "knight", "knight-boards", "lever"])
def test_the_kattis_layout(problem, tmp_path):
    total = len(problem_named(problem).suite.fixed) + 3
    assert run("generate", problem, "--layout", "kattis", "--out", "a/b", "--count", str(total)).exit_code == 0
    inputs = list(tmp_path.glob("a/b/data/*/*.in"))
    assert len(inputs) == total and {file.parent.name for file in inputs} == {"sample", "secret"}
    assert all(re.fullmatch(r"[\w-]+", file.stem) and file.with_suffix(".ans").read_text() for file in inputs)


def test_a_test_set_overwrites_nothing_and_leaves_no_part_behind(tmp_path):
    run("generate", "knight", "--count", "5")
    *others, last = sorted(tmp_path.glob("test/*"))
    for file in others:
        file.unlink()
    last.write_text("mine")
    result = run("generate", "knight", "--count", "5")
    assert result.exit_code == 2 and f"{last.name} exists" in result.stderr
    assert [file.read_text() for file in tmp_path.glob("test/*")] == ["mine"]
