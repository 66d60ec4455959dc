"""The cookbook shows every example script as it is, with what it prints."""

import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SCRIPTS = sorted((ROOT / "examples").glob("*.py"))
COOKBOOK = (ROOT / "docs" / "cookbook.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.name)
def test_cookbook_shows_the_script_and_its_output(script, capsys):
    runpy.run_path(str(script), run_name="__main__")
    source, printed = script.read_text(encoding="utf-8"), capsys.readouterr().out
    assert f"(../examples/{script.name})\n\n```python\n{source}```\n\n```text\n{printed}```\n" in COOKBOOK


def test_cookbook_shows_no_other_script():
    assert COOKBOOK.count("```python") == len(SCRIPTS) > 0
