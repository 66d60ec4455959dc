"""`gridway solve` with several files, pictures to save and robot maps."""

import json
import os
import pickle
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from PIL import Image

import gridway as gw
from gridway.cli.app import app
from gridway.cli.solve import command
from gridway.cli.solve.job import SolveJob
from gridway.cli.solve.rule_flags import RuleFlags
from gridway.formats.loading import WorldOptions

ROOM = "image: room.png\nresolution: 0.5\norigin: [-1, 2, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.1\n"
FILES = {
    "a.txt": "S.E",
    "a.csv": "S,.,E",
    "bad.txt": "S?E",
    "shut.txt": "S#E",
    "bare.txt": "+-+-+\n|   |\n+-+-+",
    "costs.json": "[[2, 3]]",
    "room.yaml": ROOM,
}


@pytest.fixture
def solve(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)
    Image.frombytes("L", (3, 2), bytes([255, 205, 255, 255, 255, 255])).save("room.png")

    def run(words):
        result = CliRunner().invoke(app, ["solve", *words.split()], catch_exceptions=False)
        return result.exit_code, result.stdout, result.stderr

    return run


def test_each_file_gets_a_line_of_json(solve):
    status, printed, stderr = solve("bad.txt a.txt none.txt shut.txt --json")
    found = [(line["file"], line["reachable"], "error" in line) for line in map(json.loads, printed.splitlines())]
    assert found == [
        ("bad.txt", None, True),
        ("a.txt", True, False),
        ("none.txt", None, True),
        ("shut.txt", False, False),
    ]
    assert (status, stderr.count("\n")) == (2, 2)


@pytest.mark.parametrize(("files", "status"), [("a.txt a.csv", 0), ("shut.txt a.txt", 1), ("bad.txt shut.txt", 2)])
def test_the_worst_status_wins(solve, files, status):
    assert solve(files)[0] == status


def test_pictures_are_named_after_their_files(solve):
    assert solve("a.txt shut.txt --out {name}.PNG")[0] == 1
    assert solve("a.txt --out hot.png --heat")[0] == 0
    assert len({Image.open(name).tobytes() for name in ("a.PNG", "shut.PNG", "hot.png")}) == 3


def test_the_heat_map_stops_at_a_locked_door(solve):
    with open("door.txt", "w") as file:
        file.write("S.A.E#a\n")
    assert solve("door.txt --legend keys=a,doors=A --heat --out door.png")[0] == 1
    maze = gw.load("door.txt", legend=gw.Legend(keys="a", doors="A"))
    gw.draw(maze, None, maze.grid.field(maze.start, avoid=(0, 2))).save("shut.png")
    with Image.open("door.png") as drawn, Image.open("shut.png") as expected:
        assert drawn.tobytes() == expected.tobytes()


def test_a_failed_picture_keeps_the_result(solve):
    os.mkdir("taken.png")
    status, printed, stderr = solve("a.txt --out taken.png")
    assert (status, printed, stderr.startswith("gridway: error: taken.png: ")) == (2, "2 steps\nS→E\n", True)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("a.txt --out a.pdf", ".png, .svg"),
        ("a.txt --out nowhere/a.png", "does not exist"),
        ("a.txt shut.txt --out both.png", "put {name} in --out"),
        ("a.txt a.csv --out {name}.png", "both be drawn in a.png"),
        ("room.png --out ./room.png", "overwrite the input"),
        ("room.png --out link.png", "overwrite the input"),
        ("room.yaml --start 0,0 --goal 0,2 --out {name}.png", "overwrite the input"),
        ("a.txt --heat", "--out"),
        ("- -", "only once"),
        ("a.txt --format docx", "movingai"),
        ("a.txt --radius 1", "ROS maps"),
        ("room.yaml --unknown grey", "wall or free"),
        ("room.yaml --metres --start 1", "X,Y"),
        ("room.yaml --metres --start nan,0", "(x, y) points"),
        ("room.yaml --metres --start 0,2", "; pass --goal ROW,COL, or X,Y with --metres"),
        ("room.yaml --start 0,0 --goal 1,2 --radius 0.5", "within 0.5 m of a wall"),
        ("bare.txt", "no gaps; pass --start ROW,COL and --goal ROW,COL"),
        ("costs.json --start 0,0", "marks no start or exit; pass --goal ROW,COL"),
    ],
)
def test_refusals_change_no_file(solve, words, message):
    os.link("room.png", "link.png")
    before = {file: file.read_bytes() for file in Path().iterdir()}
    status, printed, stderr = solve(words)
    assert (status, printed, stderr.count("\n")) == (2, "", 1)
    assert message in stderr
    assert before == {file: file.read_bytes() for file in Path().iterdir()}


@pytest.mark.parametrize("ends", ["--start 0,0 --goal 0,2", "--metres --start -0.9,2.9 --goal 0.2,2.6"])
def test_a_robot_map_answers_in_metres(solve, ends):
    around = json.loads(solve(f"room.yaml {ends} --json")[1])
    across = json.loads(solve(f"room.yaml {ends} --json --unknown free")[1])
    assert (around["length_metres"], across["length_metres"]) == (2, 1)
    assert across["route_metres"] == [[-0.75, 2.75], [-0.25, 2.75], [0.25, 2.75]]
    assert solve(f"room.yaml {ends} --moves king")[1].startswith("2 steps, 1.41421 m\n")


def test_a_picture_can_be_piped(solve):
    command = [sys.executable, "-m", "gridway", "solve", "-", "--start", "1,0", "--goal", "1,2"]
    assert subprocess.check_output(command, input=Path("room.png").read_bytes()).startswith(b"2 steps")


def test_a_job_and_its_outcome_pickle(solve):
    flags = SimpleNamespace(**command.solve.make_context("solve", ["a.csv"]).params)
    job = pickle.loads(pickle.dumps(SolveJob(RuleFlags(flags), None, WorldOptions(), 1000, heat=False)))
    assert pickle.loads(pickle.dumps(job.run("a.csv", None))).path.steps == 2


def test_solving_text_loads_nothing_heavy(solve):
    script = (
        "import atexit, sys, gridway.__main__ as command;"
        "atexit.register(lambda: print({'pydantic', 'PIL', 'yaml', 'rich'} & set(sys.modules))); command.main()"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, "solve", "a.txt", "--goal", "0,1"], text=True)
    assert printed.endswith("set()\n")


def test_a_file_is_required(solve):
    status, _, stderr = solve("--json")
    assert (status, "Missing argument" in stderr) == (2, True)


def test_the_legend_sets_the_shade_of_a_pictures_walls(tmp_path):
    picture = Image.new("L", (7, 5), "black")
    picture.paste(255, (3, 0, 4, 4))
    picture.save(file := tmp_path / "bare.png")

    def solve(*flags):
        return CliRunner().invoke(app, ["solve", str(file), "--json", *flags], catch_exceptions=False)

    across = "--start", "0,0", "--goal", "0,6"
    asked = solve(*across)
    assert asked.exit_code == 2
    assert "--legend wall=dark or wall=light" in asked.stderr
    assert json.loads(solve("--legend", "wall=light", *across).stdout)["steps"] == 14
    assert json.loads(solve("--legend", "wall=dark", "--start", "0,3", "--goal", "3,3").stdout)["steps"] == 3
