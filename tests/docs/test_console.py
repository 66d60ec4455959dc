"""Runs the console blocks of the manual, a page at a time, in a folder that holds the examples."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^( *)```console\n(.*?)^\1```", re.MULTILINE | re.DOTALL)
# A command goes on over lines that end in a backslash, and to the end of a here-document.
COMMAND = re.compile(r"^\$ (.*<<-? *['\"]?(\w+).*\n(?:.*\n)*?\2\n|(?:.*\\\n)*.*\n)", re.MULTILINE)


def commands(markdown):
    """Yield each command with the output that the page shows for it."""
    for indent, block in BLOCK.findall(markdown):
        before, *parts = COMMAND.split(re.sub(f"(?m)^{indent}", "", block))
        assert parts and not before.strip(), f"a console block must start with '$ ':\n{block}"
        yield from zip(parts[::3], parts[2::3], strict=True)


def matches(shown, printed):
    shown, printed = (re.sub(r"(?m) +$", "", text).strip("\n") for text in (shown, printed))
    return doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS)


PAGES = [
    page
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")), *sorted(ROOT.glob("tests/docs/released/*.md"))]
    if "```console" in page.read_text(encoding="utf-8")
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: f"{page.parent.name}/{page.name}")
def test_console_blocks_print_what_the_page_shows(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    environment = {
        **{name: value for name, value in os.environ.items() if name != "FORCE_COLOR"},
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        "COLUMNS": "100",
        "LINES": "50",
        "PYTHONUTF8": "1",
        "PYTHONUNBUFFERED": "1",
    }
    for command, shown in commands(page.read_text(encoding="utf-8")):
        printed = subprocess.run(
            command,
            shell=True,
            cwd=tmp_path,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=120,
        ).stdout
        assert matches(shown, printed), f"$ {command}printed:\n{printed}\nbut the page shows:\n{shown}"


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
