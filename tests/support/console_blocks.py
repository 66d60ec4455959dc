"""Runs the `console` blocks of a Markdown page, and checks their output. `...` matches any text."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

BLOCK = re.compile(r"^( *)```console\n(.*?)^\1```", re.MULTILINE | re.DOTALL)
# A command continues over lines that end in a backslash, and to the end of a here-document.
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


def check_console_blocks(markdown, folder):
    environment = {
        **{name: value for name, value in os.environ.items() if name != "FORCE_COLOR"},
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        "COLUMNS": "100",
        "LINES": "50",
        "PYTHONUTF8": "1",
        "PYTHONUNBUFFERED": "1",
    }
    for command, shown in commands(markdown):
        printed = subprocess.run(
            command,
            shell=True,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=120,
        ).stdout
        assert matches(shown, printed), f"$ {command}printed:\n{printed}\nbut the page shows:\n{shown}"
