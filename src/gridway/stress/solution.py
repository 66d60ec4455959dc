"""The thing under test: a command, or a function."""

import json
import os
import re
import shutil
import sys
import tempfile
import weakref
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from gridway.base import shell
from gridway.base.errors import ArgumentError, argument
from gridway.problems._problem import Cases, Problem
from gridway.stress.harnesses.compiling import BUILDERS, as_words
from gridway.stress.process.client import NamedFiles, Supervisor
from gridway.stress.process.verdict import Limits, Run, Verdict

_SCRIPT = re.compile(r"[^-].*\.(py|js|mjs|ts|rb|pl|php|lua|sh|jar|java|go|kts?)")
_NUMBER = re.compile(r"-?[0-9]{1,20}")
SHELL_OPERATORS = {"<", ">", ">>", "|", "||", "&&", ";", "2>&1"}


class Trial(NamedTuple):
    """One input, and how the solution fared on it."""

    cases: Cases
    text: str
    expected: str
    run: Run
    verdict: Verdict
    cause: str

    @property
    def size(self) -> int:
        return sum(case.size for case in self.cases)


class Command:
    """A program that reads the problem's input and prints its output."""

    def __init__(self, problem: Problem[Any], words: list[str]) -> None:
        self.problem, self.words = problem, words
        self.files = NamedFiles()

    def use_files(self, input_file: str | None, output_file: str | None) -> None:
        """Give the input as a file of this name too, and take the answers from the other."""
        for role, name in ("input_file", input_file), ("output_file", output_file):
            if name is not None and (os.path.basename(name) != name or name in ("", os.curdir, os.pardir)):
                raise ArgumentError([argument(role), f" takes a name with no folder, such as maze.txt, not {name!r}"])
        self.files = NamedFiles(input_file, output_file)

    def hint(self, failure: Trial, spell: Callable[[str, str], str]) -> str | None:
        """What a failure suggests about named files. `spell` writes an argument with its value."""
        run = failure.run
        if not run.has_read_input and not self.files.input:
            flag = spell("input_file", "in.txt")
            return f"the program did not read its standard input; if it opens a file, name that, as in {flag}"
        if run.status != 0 or run.output.strip():
            return None
        if self.files.output:
            return f"the program wrote nothing to {self.files.output}"
        return (
            f"the program printed nothing; if it writes to a file, name that, as in {spell('output_file', 'out.txt')}"
        )

    def check(self, supervisor: Supervisor, limits: Limits) -> None:
        """Refuse an interpreter that stops because its script is missing: that is no fault of the solution."""
        missing = [word for word in self.words[1:] if _SCRIPT.fullmatch(word) and not os.path.exists(word)]
        if missing:
            run = self.attempt(supervisor, self.problem.suite.fixed[0][1], limits).run
            if run.status and (word := next((word for word in missing if word in run.errors), None)):
                raise ArgumentError(f"cannot start the command: there is no file {word!r}")

    def attempt(self, supervisor: Supervisor, cases: Cases, limits: Limits, patience: Limits | None = None) -> Trial:
        """Judge one input by `limits`, stopping the program at `patience` if that is given."""
        supervisor.start(self._stdin(cases), patience or limits, self.files)
        return self._finish(supervisor, cases, limits)

    def attempt_together(
        self, supervisors: Sequence[Supervisor], inputs: Sequence[Cases], limits: Limits
    ) -> list[Trial]:
        """Judge as many inputs as there are supervisors, or fewer, at once."""
        for supervisor, cases in zip(supervisors, inputs, strict=False):
            supervisor.start(self._stdin(cases), limits, self.files)
        return [self._finish(supervisor, cases, limits) for supervisor, cases in zip(supervisors, inputs, strict=False)]

    def _finish(self, supervisor: Supervisor, cases: Cases, limits: Limits) -> Trial:
        text = self.problem.suite.write(cases)
        expected = self.problem.expected_output(text)
        run = supervisor.wait()
        run = run._replace(output=self._as_output(run.output))
        return Trial(cases, text, expected, run, *run.judged(expected, limits))

    def _stdin(self, cases: Cases) -> str:
        return self.problem.suite.write(cases)

    def _as_output(self, printed: str) -> str:
        return printed


class Function(Command):
    """A Python, C++ or Java function that takes one case and returns its answer, called in a child process."""

    def __init__(self, problem: Problem[Any], place: str) -> None:
        self.file, _, self.name = place.rpartition(":")
        if not self.file or not self.name.isidentifier():
            forms = "FILE.py:NAME, FILE.cpp:NAME or FILE.java:NAME"
            raise ArgumentError([argument("function"), f" takes {forms}, such as maze.py:solution, not {place!r}"])
        if not os.path.isfile(self.file):
            raise ArgumentError(f"cannot call {place}: there is no file {self.file!r}")
        if build := BUILDERS.get(Path(self.file).suffix.lower()):
            folder = tempfile.mkdtemp(prefix="gridway-")
            weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
            words = build(self.file, self.name, problem.parameters, Path(folder))
        else:
            caller = str(Path(__file__).parent / "process" / "call_function.py")
            words = [sys.executable, caller, self.file, self.name, *problem.parameters]
        super().__init__(problem, words)
        self._write_calls = as_words if build else json.dumps

    def use_files(self, input_file: str | None, output_file: str | None) -> None:
        if (input_file, output_file) != (None, None):
            role = "output_file" if input_file is None else "input_file"
            raise ArgumentError([argument(role), " is for a program; a function is given its arguments"])

    def hint(self, failure: Trial, spell: Callable[[str, str], str]) -> None:
        return None

    def check(self, supervisor: Supervisor, limits: Limits) -> None:
        """Refuse a file that does not load, or has no such function."""
        supervisor.start(self._stdin(()), limits)
        run = supervisor.wait()
        if run.status:
            cause = run.errors.strip().rpartition("\n")[2][:300] or f"exit status {run.status}"
            lines = re.findall(rf'File "{re.escape(self.file)}", (line \d+)', run.errors)
            raise ArgumentError(": ".join([f"cannot call {self.file}:{self.name}", *lines[-1:], cause]))

    def _stdin(self, cases: Cases) -> str:
        return self._write_calls([self.problem.arguments(case) for case in cases])

    def _as_output(self, printed: str) -> str:
        return "".join(
            f"{self.problem.answer_line(number, int(line)) if _NUMBER.fullmatch(line) else line}\n"
            for number, line in enumerate(printed.splitlines(), 1)
        )


def split_command(command: str) -> list[str]:
    """Split a command into words by a shell's rules for quotes, and by no other of its rules."""
    try:
        words = shell.split(command)
    except ValueError as error:
        raise ArgumentError(f"cannot split the command into words: {str(error).lower()}") from None
    if not words or not words[0]:
        raise ArgumentError("the command is empty")
    # Only an operator that is not quoted is both a word and a piece of the text between spaces.
    if operators := SHELL_OPERATORS.intersection(words, command.split()):
        raise ArgumentError(
            f"no shell runs the command, so {min(operators)} would reach the program as an argument; "
            "put the command in a script, or quote that word if it is meant as an argument"
        )
    return words
