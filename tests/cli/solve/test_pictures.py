"""`gridway solve` says how it read a picture, and flags can override that."""

import json
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from gridway.cli.app import app

COLOURS = {"#": (0, 0, 0), ".": (255, 255, 255), "S": (0, 200, 0), "E": (220, 0, 0)}
WINDING = ["#.#####", "#.#...#", "#.#.#.#", "#...#.#", "#####.#"]
PARTED = ["#.#####", "#S#...#", "#.#.#.#", "#.#.#E#", "#####.#"]
PENCIL = Path(__file__).parents[2] / "formats/image/faults/pencil.png"


@pytest.fixture
def solve(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(rows, *flags, margin=0):
        pixels = np.array([[COLOURS[cell] for cell in row] for row in rows], np.uint8)
        Image.fromarray(np.pad(pixels, [(margin, margin)] * 2 + [(0, 0)], constant_values=255)).save("maze.png")
        return run_on("maze.png", *flags)

    return run


def run_on(file, *flags):
    result = CliRunner().invoke(app, ["solve", str(file), *flags], catch_exceptions=False)
    return result.exit_code, result.stdout, result.stderr


def test_one_line_of_stderr_says_how_the_picture_was_read(solve):
    status, printed, said = solve(WINDING, "--json", margin=2)
    assert (status, json.loads(printed)["steps"]) == (0, 12)
    assert said == (
        "gridway: note: maze.png: read with dark walls (#000000), start at the gap (2, 3), exit at the gap (6, 7), "
        "64 pixels of floor left outside the outline\n"
    )


def test_the_note_distinguishes_marks_from_given_endpoints(solve):
    assert "start at the green mark (1, 1), exit as given, no floor left out\n" in solve(PARTED, "--goal", "3,1")[2]


def test_no_route_points_to_the_flags_and_no_outline_opens_the_margin(solve):
    status, printed, said = solve(PARTED, margin=2)
    assert (status, printed[:9]) == (1, "No route.")
    assert all(flag in said for flag in ("--no-outline", "--threshold", "--legend wall="))
    status, printed, said = solve(PARTED, "--no-outline", margin=2)
    assert (status, printed[:9]) == (0, "18 steps\n")
    assert said.endswith("no floor left out\n")


def test_a_threshold_drops_pencil_marks():
    assert run_on(PENCIL)[0] == 2
    assert json.loads(run_on(PENCIL, "--threshold", "100", "--json")[1])["steps"] == 254


@pytest.mark.parametrize("grey", ["256", "-1", "0.5", "dark"])
def test_a_threshold_is_a_grey(solve, grey):
    status, printed, said = solve(WINDING, "--threshold", grey)
    assert (status, printed) == (2, "")
    assert "--threshold" in said


def test_an_ambiguous_wall_suggests_flags_that_work():
    tiles = PENCIL.with_name("tiles.png")
    status, printed, said = run_on(tiles)
    assert (status, printed) == (2, "")
    assert "--reading normal" in said and "--reading loose" in said
    assert run_on(tiles, "--reading", "normal")[0] == 1
    assert json.loads(run_on(tiles, "--reading", "loose", "--json")[1])["steps"] == 180


@pytest.mark.parametrize(
    ("flags", "status"), [("--moves king", 1), ("--any-angle", 1), ("--moves knight", 2), ("--moves hex", 2)]
)
def test_no_move_crosses_a_drawn_wall(flags, status):
    assert run_on(PENCIL.with_name("thin.png"), *flags.split())[0] == status
