"""Runs the console blocks of the manual, one page at a time, in a folder that holds the examples."""

import shutil
from pathlib import Path

import pytest
from console_blocks import check_console_blocks, commands, matches

ROOT = Path(__file__).resolve().parents[2]
# The tutorials start in an empty folder, so test_tutorials.py runs them.
PAGES = [
    page
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")), ROOT / "tests/docs/released/examples.md"]
    if page.parent.name != "tutorials" and "```console" in page.read_text(encoding="utf-8")
]


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: f"{page.parent.name}/{page.name}")
def test_console_blocks_print_what_the_page_shows(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    check_console_blocks(page.read_text(encoding="utf-8"), tmp_path)


def test_blocks_are_split_into_commands():
    page = "```sh\n$ no\n```\n```console\n$ a \\\n  b\n1\n$ cat > c <<'END'\n$ d\nEND\n$ e\n2\n3\n```\n"
    assert list(commands(page)) == [
        ("a \\\n  b\n", "1\n"),
        ("cat > c <<'END'\n$ d\nEND\n", ""),
        ("e\n", "2\n3\n"),
    ]


def test_only_dots_are_a_wildcard():
    assert matches("7 steps in ... s\n", "7 steps in 0.2 s \n")
    assert not matches("7 steps in ... s\n", "8 steps in 0.2 s\n")
