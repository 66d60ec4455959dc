"""Follows each tutorial in an empty folder, and compares the pictures that it draws with those on the page.

To replace the page's pictures, run these tests with GRIDWAY_REDRAW=1.
"""

import os
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from console_blocks import check_console_blocks
from PIL import Image

TUTORIALS = sorted((Path(__file__).resolve().parents[2] / "docs" / "tutorials").glob("*.md"))
# A code block, after the name of the file that it creates or changes, if any.
BLOCK = re.compile(r"(?:`(?P<file>[\w.]+)`:\n\n)?(?P<block>^```(?P<language>\w+)\n(?P<text>.*?)^```)", re.M | re.S)


def apply_diff(diff, file):
    old, new = ("".join(re.findall(rf"(?m)^[{sign} ](.*\n)", diff)) for sign in "-+")
    text = file.read_text(encoding="utf-8")
    assert text.count(old) == 1
    file.write_text(text.replace(old, new), encoding="utf-8")


def follow(markdown, folder):
    for step in BLOCK.finditer(markdown):
        if step["language"] == "console":
            check_console_blocks(step["block"], folder)
        elif step["language"] == "sh":
            assert "pip install" in step["text"], "only the installation is not run"
        elif step["language"] == "diff":
            apply_diff(step["text"], folder / step["file"])
        else:
            assert step["file"], f"the page does not say where to save this:\n{step['text']}"
            (folder / step["file"]).write_text(step["text"], encoding="utf-8")


def same_picture(drawn, shown):
    if drawn.suffix == ".svg":
        return drawn.read_text(encoding="utf-8") == shown.read_text(encoding="utf-8")
    with Image.open(drawn) as first, Image.open(shown) as second:
        if (first.size, first.n_frames) != (second.size, second.n_frames):
            return False
        first.seek(first.n_frames - 1)
        second.seek(second.n_frames - 1)
        # Text is rendered slightly differently by each version of Pillow.
        difference = np.abs(np.asarray(first.convert("RGB"), int) - np.asarray(second.convert("RGB"), int))
        return (difference > 32).mean() < 0.005


@pytest.mark.slow
@pytest.mark.parametrize("page", TUTORIALS, ids=lambda page: page.stem)
def test_a_tutorial_prints_and_draws_what_it_shows(page, tmp_path):
    markdown = page.read_text(encoding="utf-8")
    follow(markdown, tmp_path)
    pictures = [page.parent / link for link in re.findall(r"!\[.*?\]\((.*?)\)", markdown)]
    assert pictures
    for shown in pictures:
        drawn = tmp_path / shown.name.removeprefix(f"{page.stem}-")
        if os.environ.get("GRIDWAY_REDRAW"):
            shutil.copyfile(drawn, shown)
        assert same_picture(drawn, shown), f"{shown.name} is out of date; run this test with GRIDWAY_REDRAW=1"
