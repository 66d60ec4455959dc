"""A flag that takes one value may be given twice only if the values agree."""

import click
import pytest
from click.testing import CliRunner

from gridway.cli.app import MODULES, app

SINGLE_VALUED = [
    (name, option.opts)
    for name in MODULES
    for option in app.commands[name].params
    if isinstance(option, click.Option) and not (option.multiple or option.is_flag)
]


def run(line):
    return CliRunner().invoke(app, line.split(), catch_exceptions=False)


@pytest.fixture(autouse=True)
def _beside_a_maze(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "maze.txt").write_text("S#E\n")


@pytest.mark.parametrize(("command", "names"), SINGLE_VALUED, ids=str)
def test_two_values_conflict_under_any_of_the_flags_names(command, names):
    result = run(f"{command} {names[0]}=1 maze.txt {names[-1]} 1 {names[-1]} 2")
    assert result.exit_code == 2 and f"{names[0]} 1 conflicts with {names[0]} 2" in result.stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("generate --unsolvable --solvable", "--unsolvable conflicts with --solvable"),
        ("solve maze.txt --legend portal_cost=1 --legend portal_cost=2", "gives portal_cost both 1 and 2"),
        ("solve maze.txt --legend cost=x:1 --legend cost=x:2", "gives the cost of 'x' both 1 and 2"),
        ("solve maze.txt --out 2 --out 2.0", "--out 2 conflicts with --out 2.0"),
        ("solve maze.txt --breaks many --breaks 1", "--breaks takes a number"),
        ("generate --seed 9007199254740993 --seed 9007199254740992", "conflicts with"),
        ("stress runner -t soon -t 1", "'soon' is not a valid float"),
        ("solve maze.txt --bogus --breaks 1 --breaks 2", "No such option"),
        ("solve maze.txt --breaks 1 --breaks", "requires an argument"),
    ],
)
def test_other_conflicts_and_mistakes_are_named(line, message):
    result = run(line)
    assert result.exit_code == 2 and message in result.stderr


def test_values_that_agree_and_repeatable_flags_are_accepted():
    result = run("solve maze.txt --breaks 1 --json --breaks=1 --json --goal 0,2 --goal 0,0")
    assert result.exit_code == 0 and '"steps": 0' in result.stdout
    assert run("generate --solvable --solvable").stdout == run("generate").stdout
    assert "give either a source file" in run("stress runner -t 2 --tle 2.0 --runs 5 --runs 5.0").stderr


@pytest.mark.parametrize(
    ("flag", "first", "second"),
    [
        ("--breaks", "2", "2.0"),
        ("--max-states", "5e4", "50,000"),
        ("--turn-cost", ".5", "0.50"),
        ("--spacing", "3,2", "3.0,2"),
        ("--moves", "Knight", "knight"),
        ("--charge", "crossed", "CROSSED"),
    ],
)
def test_two_spellings_of_one_value_agree(flag, first, second):
    once, twice = (run(f"solve maze.txt --json {flag} {first} {more}") for more in ("", f"{flag} {second}"))
    assert twice.exit_code == once.exit_code != 2 and twice.stdout == once.stdout


def test_a_value_that_looks_like_a_flag_is_not_one():
    assert "--breaks: No such file" in run("solve --breaks 1 -- --breaks 2").stderr
