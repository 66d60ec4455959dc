"""`gridway solve` on text mazes."""

import json
import re

import pytest
from click.testing import CliRunner
from processes import on_terminal

from gridway.cli.app import app

MAZE = "S#E\n...\n"
PICTURE = "4 steps\nS#E\n→→↑\n"


@pytest.fixture
def solve(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(text, *flags, charset="utf-8"):
        if text is not None:
            (tmp_path / "maze.txt").write_bytes(text if isinstance(text, bytes) else text.encode())
        runner = CliRunner(charset=charset, env={"COLUMNS": "40", "LINES": "20"})
        result = runner.invoke(app, ["solve", "maze.txt", *flags], catch_exceptions=False)
        return result.exit_code, result.stdout, result.stderr

    return run


@pytest.mark.parametrize(
    ("text", "flags", "printed"),
    [
        (MAZE, "", PICTURE),
        ("\ufeff\r\n  S # E \r\n  . . .\r\n\r\n", "", PICTURE),
        ("SE", "", "1 step\nSE\n"),
        ("L.S.E", "", "6 steps\nL↔S→E\nstep 2  (0, 0)  lever\n"),
        (MAZE, "--moves king", "2 steps\nS#E\n.↗.\n"),
        ("S....\n.....\n....E", "--moves knight", "2 steps\n S . . . .\n . . 1 . .\n . . . . E\n"),
        ("010\n000", "--legend wall=1 --start 0,0 --goal (0,2)", "4 steps\nS1E\n→→↑\n"),
        ("S..a", "--legend exit=a --goal 0,3 --goal 0,2", "2 steps\nS→EE\n"),
        ("S" + "." * 40 + "E", "", "41 steps\n"),
        ("S\n" + ".\n" * 70 + "E", "", "71 steps\n"),
    ],
)
def test_route_is_counted_and_drawn(solve, text, flags, printed):
    assert solve(text, *flags.split()) == (0, printed, "")


def test_arrows_fall_back_to_ascii(solve):
    assert solve(MAZE, charset="ascii") == (0, "4 steps\nS#E\n>>^\n", "")


def test_a_control_character_in_the_maze_is_not_printed(solve):
    assert solve("S\x1bE\n...", "--legend", "wall=\x1b") == (0, PICTURE, "")


def test_no_route_says_why(solve):
    assert solve("SEXL") == (1, "No route. The lever at (0, 3) cannot be reached from the start.\nSEXL\n", "")


def test_json(solve):
    status, printed, _ = solve("SLE", "--json")
    found = json.loads(printed)
    assert (status, [event["cell"] for event in found.pop("events")]) == (0, [[0, 1]])
    cells = [[0, 0], [0, 1], [0, 2]]
    assert found == {"file": "maze.txt", "reachable": True, "cost": 2, "steps": 2, "cells": cells, "reason": None}

    status, printed, _ = solve("S.", "--json")
    given = {key: value for key, value in json.loads(printed).items() if value is not None}
    assert (status, given) == (1, {"file": "maze.txt", "reachable": False, "reason": "The maze has no exit."})


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        (None, "", "maze.txt: No such file"),
        ("", "", "maze.txt: the maze is empty"),
        (b"S.\n\xffE", "", "maze.txt: line 2: byte 0xff is not UTF-8"),
        ("\nS.\n?E", "", "maze.txt: line 3: unknown character '?'"),
        ("..E", "", "--start ROW,COL"),
        (MAZE, "--start 0,1", "(0, 1)"),
        (MAZE, "--goal 9,9", "(9, 9)"),
        (MAZE, "--start a1", "--start takes ROW,COL"),
        (MAZE, "--moves bishop", "knight"),
        (MAZE, "--legend wall", "ROLE=CHARACTERS"),
    ],
)
def test_bad_input_gets_one_message(solve, text, flags, message):
    status, printed, stderr = solve(text, *flags.split())
    assert (status, printed, stderr.count("\n")) == (2, "", 1)
    assert message in stderr


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_colour_unless_no_color_is_set(no_color):
    shown, _ = on_terminal("stdout", "solve", "-", text=MAZE, NO_COLOR=no_color)
    assert ("48;5;" in shown, "\x1b" in shown) == (not no_color, not no_color)
    assert re.sub(r"\x1b\[[\d;]*m|\r", "", shown) == PICTURE
