"""Hints and `--keep-going` in the command's output."""

import json
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from processes import PATIENCE

from gridway.cli.app import app
from gridway.stress import failures

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs awk")

WALLS = "awk '{ n += gsub(/#/, 0) } END { print n }'"


@pytest.fixture(autouse=True)
def _beside_a_sample(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(failures, "SECONDS", PATIENCE)
    Path("sample.in").write_text("2 3\nS.#\n#.E\n")


def stress(program, *words):
    like = "--like", "sample.in", "--reference", WALLS, "--max-size", "12", "--runs", "50", "-t", str(PATIENCE)
    return CliRunner().invoke(app, ["stress", *like, "-c", f"awk '{program}'", *words], catch_exceptions=False)


def test_a_right_solution_has_no_hint():
    result = json.loads(stress("{ n += gsub(/#/, 0) } END { print n }", "--json", "--keep-going").stdout)
    assert (result["verdict"], result["hints"], result["failures"]) == ("AC", [], [])


def test_a_custom_problem_gets_a_hint():
    result = stress("NR == 1 { h = $1 } { row = substr($0, 1, h); n += gsub(/#/, 0, row) } END { print n }")
    assert "Why it fails:\n- It passes when this map is transposed." in result.stdout


@pytest.mark.slow
def test_each_distinct_failure_is_saved_with_its_hints():
    program = "NR == 1 && $1 > 9 { exit 3 } { n += gsub(/#/, 0) } END { print n + (n > 0) }"
    result = json.loads(stress(program, "--json", "--keep-going").stdout)
    first, second = result["failures"]
    assert first.items() <= result.items() and "--keep-going" in result["repeat"].split()
    assert (first["verdict"], second["verdict"]) == ("WA", "RE")
    for failure in first, second:
        assert Path(failure["saved"][0]).read_text() == failure["input"]
    assert second["input"].split()[0] == "10"
