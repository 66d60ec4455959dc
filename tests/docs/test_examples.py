"""Each example script is listed in the manual, and prints what it always has."""

import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SCRIPTS = sorted((ROOT / "examples").glob("*.py"))
OUTPUTS = Path(__file__).parent / "released"


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.name)
def test_a_script_is_listed_and_prints_its_output(script, capsys):
    runpy.run_path(str(script), run_name="__main__")
    assert capsys.readouterr().out == (OUTPUTS / f"{script.stem}.out").read_text(encoding="utf-8")
    assert f"(../examples/{script.name})" in (ROOT / "docs/guides/puzzles.md").read_text(encoding="utf-8")


def test_no_script_has_gone():
    assert {output.stem for output in OUTPUTS.glob("*.out")} == {script.stem for script in SCRIPTS} != set()
