"""`gridway stress --like` never gives a verdict that depends on a guess about its samples."""

import json
import re
import shlex
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from processes import PATIENCE

from gridway.cli.app import app

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs sh and awk")

FLOOD = "3 3\nD.*\n...\n.S.\n"
SQUARE = "3 3\nS.#\n...\n#.E\n"
STARS = "awk '{ n += gsub(/[*]/, 0) } END { print n }'"
FIRST_STAR = "awk '/[*]/ { n = 1 } END { print n + 0 }'"
# Counts the cells that are not walls, among those that the first line declares.
OPEN_CELLS = (
    "awk 'NR == 1 { h = $%d; w = $%d; next } "
    'NR <= h + 1 { row = substr($0, 1, w); n += gsub(/[^#]/, "", row) } END { print n }\''
)
ROWS_FIRST, COLUMNS_FIRST = OPEN_CELLS % (1, 2), OPEN_CELLS % (2, 1)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def stress(samples, reference="echo 0", solution="echo 0", flags="", runs=25):
    words = ["--reference", reference, "-c", solution, "-t", str(PATIENCE), "--runs", str(runs), "--json"]
    for number, text in enumerate([samples] if isinstance(samples, str) else samples):
        Path(f"{number}.in").write_text(text)
        words += ["--like", f"{number}.in"]
    return CliRunner().invoke(app, ["stress", *words, *shlex.split(flags)], catch_exceptions=False)


def choices(result):
    """Return the flags that each question offers."""
    assert result.exit_code == 2 and not result.stdout, result.output
    questions = re.split(r"(?m)^\w.*\?$", result.stderr)[1:]
    return [re.findall(r"(?m)^  (--.*?)  +\(", question) for question in questions]


AMBIGUOUS = [
    (FLOOD, ["--marks DS --cells '.#*'", "--marks 'D*S' --cells .", "--layout 'columns rows / grid'"]),
    ("1 3\nS.E\n", ["--cells .", "--cells '.#'"]),
    ("1 3\nS#E\n", ["--cells '#'", "--cells '.#'"]),
    ("2 4\nS.**\n*..E\n", ["--cells '.*'", "--cells '.#*'"]),
    ("2 4\nS.X.\n....\n", ["--marks SX --cells .", "--marks S --cells .X"]),
    ("2 3\nC.#\n#.C\n", ["--marks CC --cells '.#'", "--marks '' --cells '.#C'"]),
    (["1 4\nS.#E\n", "1 5\nS.#KE\n"], ["--marks SEK --cells '.#'", "--marks SE --cells '.#K'"]),
    ("2 4\nS.33\n#3.E\n", ["--cells '.#3'", "--cells '.#312456789'"]),
    ("2 3\n000\n000\n", ["--cells 0", "--cells 01"]),
    ("2 3\n1 2 2\n3 1 3\n", ["--cells '1 2 3'", "--range cells=1..3"]),
    ("1\n1 4\nS.#E\n", ["--layout 'cases / rows columns / grid'", "--layout 'a / rows columns / grid' --range a=1..1"]),
    ("1 4\nS.#E\n0 0\n", ["--layout 'rows columns / grid / 0 0'"]),
    ("1 4 4\nS.#E\n", [f"--layout 'rows {order} / grid' --range a=1..4" for order in ("columns a", "a columns")]),
    ("1 4 7\nS.#E\n", ["--range a=1..7"]),
    (["1\n1 4\nS.#E\n", "5\n1 4\nE.#S\n"], ["--range a=1..5"]),
    ("2 3\n..#\n#..\n1 1\n", ["--range a=0..rows-1 --range b=0..columns-1", "--range a=1..columns --range b=1..rows"]),
    ("..#\n#..\n", ["--range rows=2 --range columns=3", "--range rows=1..100 --range columns=1..100"]),
]


@pytest.mark.slow
@pytest.mark.parametrize(("samples", "expected"), AMBIGUOUS)
def test_ambiguous_samples_raise_questions_that_each_choice_answers(samples, expected):
    questions = choices(stress(samples))
    assert set(expected) <= {flags for question in questions for flags in question}
    for index, question in enumerate(questions):
        others = [other[0] for other in questions[:index] + questions[index + 1 :]]
        for flags in question:
            answer = " ".join([flags, *others, "--range k=1..3" * ("side k" in flags)])
            result = stress(samples, flags=answer, runs=1)
            assert result.exit_code == 0, (answer, result.stderr)


@pytest.mark.parametrize(
    ("samples", "inferred"),
    [
        (SQUARE, "--layout 'rows columns / grid' --cells '.#' --marks SE --range"),
        ("S.#\n#.E\n", "--layout grid --cells '.#' --marks SE --range"),
        ("3\nSOX\nOOO\nXOE\n", "--layout 'side / grid' --cells OX --marks SE --range"),
        ("3 5\n#####\n#S.E#\n#####\n", "--border '#'"),
        (["1\n1 4\nS.#E\n", "2\n1 2\nSE\n1 2\nES\n"], "from 3 cases, inferred the flags --layout 'cases /"),
        ([SQUARE, "4 1\nS.#E\n"], "--layout 'columns rows / grid'"),
        (["1 4\nS.*E\n", "1 5\nS#**E\n"], "--cells '.#*' --marks SE "),
        ("10\n" + "1 4\nA.#B\n" * 10, "--marks AB "),
    ],
)
def test_unambiguous_samples_need_no_flags(samples, inferred):
    result = stress(samples, runs=2)
    assert result.exit_code == 0 and inferred in result.stderr


def test_a_solution_that_sees_only_the_first_star_is_caught():
    assert choices(stress(FLOOD, STARS, FIRST_STAR))
    result = stress(FLOOD, STARS, FIRST_STAR, "--marks DS --cells '.X*' --layout 'rows columns / grid'", runs=200)
    assert sorted(re.findall(r"[^\d\s.]", json.loads(result.stdout)["input"])) == list("**DS")


def test_every_sample_is_tested():
    samples = ["1 4\nS.#E\n", "1 9\n#S.##.#E.\n", "1 5\nS.#.E\n"]
    Path("solve").write_text("cmp -s - 1.in && echo 1 || echo 0")
    assert json.loads(stress(samples, solution="sh solve", flags="--shrink-time 0").stdout)["input"] == samples[1]


def test_a_sample_that_does_not_fit_is_named():
    assert "1.in: the sample does not look like grids" in stress([SQUARE, "2\nb3 c2\na1 b2\n"]).stderr
    assert "0.in, 1.in: no single layout fits" in stress([SQUARE, "S.#\n#.E\n"]).stderr


@pytest.mark.slow
@pytest.mark.parametrize(("program", "order"), [(ROWS_FIRST, "rows columns"), (COLUMNS_FIRST, "columns rows")])
def test_the_reference_shows_the_order_of_a_square_samples_sizes(program, order):
    result = stress(SQUARE, program, program)
    assert result.exit_code == 0 and f"--layout '{order} / grid'" in result.stderr
    swapped = ROWS_FIRST if program == COLUMNS_FIRST else COLUMNS_FIRST
    assert json.loads(stress(SQUARE, program, swapped).stdout)["verdict"] == "WA"


@pytest.mark.parametrize("reference", ["echo 0", "head -n 1", "false"])
def test_the_order_is_asked_if_it_matters_and_the_reference_does_not_show_it(reference):
    assert "--layout 'columns rows / grid'" in choices(stress(SQUARE, reference, ROWS_FIRST))[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sample", "flags", "breaks_rule", "kept", "dropped"),
    [
        ("3 5\n#####\n#S.E#\n#####\n", "", "NR == 2 && /[^#]/ { n = 1 }", "--border '#'", "--border ''"),
        ("2 3\n001\n100\n", "", "NR == 2 && /^1/ { n = 1 }", "--corners 0", "--corners ''"),
        (
            "2 3\n#.#\n#..\n1 2\n",
            "--range a=1..rows --range b=1..columns",
            'NR > 1 { row[NR - 1] = $0; if (NF == 2) n = substr(row[$1], $2, 1) == "#" }',
            "--places floor",
            "--places any",
        ),
    ],
)
def test_an_inferred_rule_is_questioned_if_the_verdict_depends_on_it(sample, flags, breaks_rule, kept, dropped):
    solution = f"awk '{breaks_rule} END {{ print n + 0 }}'"
    flags += " --max-size 6"
    assert choices(stress(sample, solution=solution, flags=flags, runs=60)) == [[kept, dropped]]
    assert stress(sample, solution=solution, flags=f"{flags} {kept}", runs=60).exit_code == 0
    assert stress(sample, solution=solution, flags=f"{flags} {dropped}", runs=60).exit_code == 1
