"""The gallery lists every example, and the small scripts print their expected output."""

import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SCRIPTS = sorted((ROOT / "examples").glob("*.py"))
OUTPUTS = Path(__file__).parent / "outputs"


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.name)
def test_a_script_prints_its_expected_output(script, capsys):
    runpy.run_path(str(script), run_name="__main__")
    assert capsys.readouterr().out == (OUTPUTS / f"{script.stem}.out").read_text(encoding="utf-8")


def test_every_expected_output_has_a_script():
    assert {output.stem for output in OUTPUTS.glob("*.out")} == {script.stem for script in SCRIPTS} != set()


def test_the_gallery_lists_every_script():
    listed = re.findall(r"(\w+\.py)`", (ROOT / "docs/gallery.md").read_text(encoding="utf-8"))
    assert set(listed) == {script.name for script in (ROOT / "examples").rglob("*.py")}
