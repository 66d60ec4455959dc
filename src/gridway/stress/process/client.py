"""Runs a program through a supervisor process."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

from gridway.base.errors import ArgumentError, GridwayError, Phrase, argument
from gridway.base.shell import PYTHON, join
from gridway.stress.process.supervisor.program import MAX_OUTPUT
from gridway.stress.process.verdict import Limits, Run

_START = "import sys; sys.path.insert(0, sys.argv[1]); from supervisor.main import main; main()"


class NamedFiles(NamedTuple):
    """The files that a program uses in place of standard input and output."""

    input: str | None = None
    output: str | None = None


class Supervisor:
    """Runs one program at a time. To run several in parallel, call `start` on each supervisor before any `wait`."""

    def __init__(self, words: list[str]) -> None:
        self._words = words
        # With a session or a console of its own, Ctrl-C cannot end the supervisor before it has stopped the program.
        self._process = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _START, Path(__file__).parent],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):
            self._requests.close()
        self._replies.close()
        self._process.wait()

    def start(
        self,
        text: str,
        limits: Limits,
        files: NamedFiles | None = None,
        *more: str,
        max_output: int = MAX_OUTPUT,
        words: list[str] | None = None,
    ) -> None:
        """Start the program, or the command in `words`, with `text` as input and `more` as extra arguments."""
        given = {"words": [*(words or self._words), *more], "text": text, "files": files or NamedFiles()}
        request = {**given, **limits._asdict(), "max_output": max_output}
        with suppress(OSError):  # If the supervisor has exited, `wait` reports it.
            self._requests.write(json.dumps(request).encode() + b"\n")
            self._requests.flush()

    def wait(self) -> Run:
        line = self._replies.readline()
        if not line:
            raise GridwayError("the process that watches the program was killed")
        reply = json.loads(line)
        if "error" in reply:
            raise ArgumentError(f"cannot start {self._words[0]!r}: {reply['error']}", advice=_advice(self._words[0]))
        return Run(**reply)


def _advice(program: str) -> Phrase:
    if not os.path.isfile(program):
        return []
    if program.endswith(".py"):
        return ["try ", argument("command", join([PYTHON, program]))]
    if os.name == "posix" and os.access(program, os.X_OK) and os.sep not in program:
        return ["try ", argument("command", f"./{program}")]
    return ["compile it first, or name its interpreter before it"]
