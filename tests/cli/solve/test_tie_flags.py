"""`gridway solve --count`, `--prefer` and `--letters`."""

import json
from decimal import Decimal

import pytest
from click.testing import CliRunner

from gridway.cli.app import app


@pytest.fixture
def solve(tmp_path):
    def run(text, *flags):
        (tmp_path / "maze.txt").write_text(text)
        return CliRunner().invoke(app, ["solve", str(tmp_path / "maze.txt"), *flags])

    return run


def test_text_and_json(solve):
    flags = "--count", "--prefer", "DLRU", "--letters"
    assert solve("S..\n..E", *flags).stdout.splitlines()[-2:] == ["3 cheapest routes", "DRR"]
    result = json.loads(solve("S..\n..E", "--prefer", "0,1/-1,0/1,0/0,-1", "--letters", "nesw", "--json").stdout)
    assert result["letters"] == "ees" and "count" not in result
    result = json.loads(solve("S#E", *flags, "--json").stdout)
    assert (result["count"], result["letters"]) == (0, None)


def test_a_count_of_thousands_of_digits(solve):
    rings = 14_400
    maze = "\n".join(["#" + "...#" * rings + "#", "S" + ".#.." * rings + "E", "#" + "...#" * rings + "#"])
    assert json.loads(solve(maze, "--count", "--json").stdout, parse_int=Decimal)["count"] == 2**rings
    assert Decimal(solve(maze, "--count").stdout.split()[-3]) == 2**rings


@pytest.mark.parametrize(
    "flags",
    [
        ["--prefer", "DL"],
        ["--prefer", "1,x"],
        ["--letters", "UD"],
        ["--letters", "--moves", "king"],
        ["--count", "--any-angle"],
    ],
)
def test_an_error_names_its_flag(solve, flags):
    result = solve("S.\n.E", *flags)
    assert result.exit_code == 2 and flags[0] in result.stderr + str(result.exception)


@pytest.mark.parametrize("files", [["1.in"], ["1.in", "2.in"]])
def test_letters_does_not_swallow_a_file(tmp_path, monkeypatch, files):
    monkeypatch.chdir(tmp_path)
    for file in files:
        (tmp_path / file).write_text("SE")
    result = CliRunner().invoke(app, ["solve", "--letters", *files])
    assert result.exit_code == 2 and "put --letters after the files" in result.stderr
