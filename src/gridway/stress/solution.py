"""The solution under test: a whole program, or a function.

    made = build("main.c", problem.parameters)        # harnesses.compiling; Build(words) for a plain command
    solution = solution_of(problem, made)             # a Command or a Function
    trial = solution.attempt(supervisor, cases, limits)

A C or C++ source has a second build, with sanitizers. `attempt` and `attempt_together` run it automatically, after the
plain build and on the same supervisor, so callers need no second one.

- `trial.run` has the output, time and memory of the plain build. The sanitizer's short report ends its `errors`.
- `trial.finding` is that report as a `sanitizer.Finding`, or None. A command that the user
  built with sanitizers gives one too.
- If `finding.is_memory_error`, the verdict is RE, even when the answer is correct. Any other finding, such as a signed
  overflow or a stack overflow, changes no verdict, and comes only with a trial that failed anyway.
- `solution.sanitized` is the second build as a solution of its own, or None. Its verdicts mean little, as it is slow.
- `solution.plain` is the solution without the second build, for experiments on its answers or its time alone.

Any supervisor can run any of the three.
"""

import copy
import json
import math
import os
import re
import shutil
import signal
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Self

from gridway.base import shell
from gridway.base.errors import ArgumentError, argument
from gridway.problems._problem import Cases, Problem
from gridway.stress.harnesses.compiling import Build, as_words, build, is_source
from gridway.stress.process.client import NamedFiles, Supervisor
from gridway.stress.process.verdict import Limits, Run, Verdict
from gridway.stress.sanitizer import Finding, read_report

_SCRIPT = re.compile(r"[^-].*\.(py|js|mjs|ts|rb|pl|php|lua|sh|jar|java|go|kts?)")
_NUMBER = re.compile(r"-?[0-9]{1,20}")
SHELL_OPERATORS = {"<", ">", ">>", "|", "||", "&&", ";", "2>&1"}
SANITIZER_TIME_FACTOR = 30  # The sanitized build gets this many times the plain build's time, plus its start-up.
SANITIZER_START = 3.0  # Seconds for start-up.
SANITIZER_BRIEF_RUN = 0.5  # Seconds for an input that the plain build did not finish.
SANITIZER_TRIES = 3  # A sanitized build that fails to run this often, and has never run, is dropped.


class Trial(NamedTuple):
    """The result of running the solution on one input."""

    cases: Cases
    text: str
    expected: str
    run: Run
    verdict: Verdict
    cause: str
    finding: Finding | None = None

    @property
    def size(self) -> int:
        return sum(case.size for case in self.cases)

    def suspects(self) -> list[int]:
        """Return the indices of the cases whose output line is wrong or missing, or of all cases if there are none."""
        actual = [line.split() for line in self.run.output.splitlines() if line.strip()]
        expected = [line.split() for line in self.expected.splitlines()]
        wrong = [index for index, tokens in enumerate(expected) if actual[index : index + 1] != [tokens]]
        return wrong or list(range(len(expected)))


class Command:
    """A program that reads the problem's input and prints its output."""

    def __init__(self, problem: Problem[Any], made: Build) -> None:
        self.problem, self.build = problem, made
        self.files = NamedFiles()
        self._sanitizer_tries: float = SANITIZER_TRIES
        self._has_memory_error = False

    @property
    def words(self) -> list[str]:
        return self.build.words

    @property
    def sanitized(self) -> Self | None:
        return self._running(self.build.sanitized) if self.build.sanitized else None

    @property
    def plain(self) -> Self:
        return self._running(self.words)

    def _running(self, words: list[str]) -> Self:
        other = copy.copy(self)
        other.build = self.build._replace(words=words, sanitized=None)
        return other

    def use_files(self, input_file: str | None, output_file: str | None) -> None:
        """Also provide the input as the file `input_file`, and read the answers from `output_file`."""
        for role, name in ("input_file", input_file), ("output_file", output_file):
            if name is not None and (os.path.basename(name) != name or name in ("", os.curdir, os.pardir)):
                raise ArgumentError([argument(role), f" takes a name with no folder, such as maze.txt, not {name!r}"])
        self.files = NamedFiles(input_file, output_file)

    def hint(self, failure: Trial, format_argument: Callable[[str, str], str]) -> str | None:
        """Suggest a flag for a named input or output file, if the failure points to one."""
        run = failure.run
        if not run.has_read_input and not self.files.input:
            flag = format_argument("input_file", "in.txt")
            return f"the program did not read its standard input; if it reads a file, add a flag such as {flag}"
        if run.status != 0 or run.output.strip():
            return None
        if self.files.output:
            return f"the program wrote nothing to {self.files.output}"
        flag = format_argument("output_file", "out.txt")
        return f"the program printed nothing; if it writes a file, add a flag such as {flag}"

    def check(self, supervisor: Supervisor, limits: Limits) -> None:
        """Raise `ArgumentError` if the command's script is missing. That is a usage error, not a verdict."""
        missing = [word for word in self.words[1:] if _SCRIPT.fullmatch(word) and not os.path.exists(word)]
        if missing:
            run = self.attempt(supervisor, self.problem.suite.fixed[0][1], limits).run
            if run.status and (word := next((word for word in missing if word in run.errors), None)):
                raise ArgumentError(f"cannot start the command: there is no file {word!r}")

    def attempt(self, supervisor: Supervisor, cases: Cases, limits: Limits, stop_at: Limits | None = None) -> Trial:
        """Judge one input by `limits`, stopping the program at `stop_at` if that is given."""
        return self._attempt([supervisor], [cases], limits, stop_at)[0]

    def attempt_together(
        self, supervisors: Sequence[Supervisor], inputs: Sequence[Cases], limits: Limits
    ) -> list[Trial]:
        """Judge several inputs in parallel, one per supervisor."""
        return self._attempt(supervisors, inputs, limits, None)

    def _attempt(
        self, supervisors: Sequence[Supervisor], inputs: Sequence[Cases], limits: Limits, stop_at: Limits | None
    ) -> list[Trial]:
        jobs = list(zip(supervisors, inputs, strict=False))
        for supervisor, cases in jobs:
            supervisor.start(self._stdin(cases), stop_at or limits, self.files, words=self.words)
        trials = [self._finish(supervisor, cases, limits) for supervisor, cases in jobs]
        # An invalid write can cause a hang, but running every hang twice would slow the shrinking of a real TLE.
        reruns_stopped = stop_at is None or self._has_memory_error
        again = [
            at
            for at, trial in enumerate(trials)
            if self.build.sanitized and (reruns_stopped or not trial.run.stopped_for)
        ]
        for at in again:
            run = trials[at].run
            is_brief = run.stopped_for and not self._has_memory_error
            seconds = (
                SANITIZER_BRIEF_RUN
                if is_brief
                else SANITIZER_START + SANITIZER_TIME_FACTOR * run.seconds * (not run.stopped_for)
            )
            room = Limits(seconds, 1024 + 2 * limits.megabytes)
            supervisors[at].start(self._stdin(inputs[at]), room, self.files, words=self.build.sanitized)
        for at in again:
            trials[at] = self._with_sanitized_run(trials[at], supervisors[at].wait())
        return trials

    def _finish(self, supervisor: Supervisor, cases: Cases, limits: Limits) -> Trial:
        text = self.problem.suite.write(cases)
        expected = self.problem.expected_output(text)
        run = supervisor.wait()
        errors, finding = read_report(run.errors)
        run = run._replace(output=self._as_output(run.output), errors=errors + (finding.text if finding else ""))
        verdict, cause = run.judged(expected, limits)
        return Trial(cases, text, expected, run, verdict, cause, None if verdict == Verdict.AC else finding)

    def _with_sanitized_run(self, trial: Trial, run: Run) -> Trial:
        """Add a sanitizer's report to the trial. That build's answer, time, memory and exit status are ignored."""
        finding = read_report(run.errors)[1]
        if run.status == 0 or (finding and finding.is_memory_error):
            self._sanitizer_tries = math.inf
        elif trial.run.status == 0:
            self._sanitizer_tries -= 1
            if self._sanitizer_tries <= 0:
                self.build = self.build._replace(sanitized=None)
        if finding is None:
            return trial
        if finding.is_memory_error:
            self._has_memory_error = True
            remark = ", though the answer is right" if trial.verdict == Verdict.AC else ""
            trial = trial._replace(verdict=Verdict.RE, cause=f"{finding.summary}{remark}")
        # Sanitizers make frames larger, so their stack overflow says nothing unless the plain build crashed too.
        elif trial.verdict == Verdict.AC or (finding.kind == "stack-overflow" and trial.run.status != -signal.SIGSEGV):
            return trial
        errors = "\n".join(filter(None, [trial.run.errors.rstrip("\n"), finding.text]))
        return trial._replace(run=trial.run._replace(errors=errors), finding=finding)

    def _stdin(self, cases: Cases) -> str:
        return self.problem.suite.write(cases)

    def _as_output(self, printed: str) -> str:
        return printed


class Function(Command):
    """A function that takes one case and returns its answer, called in a child process."""

    @property
    def name(self) -> str:
        return self.build.function

    def use_files(self, input_file: str | None, output_file: str | None) -> None:
        if (input_file, output_file) != (None, None):
            role = "output_file" if input_file is None else "input_file"
            raise ArgumentError(
                [argument(role), " is only for a whole program; a function gets its input as arguments"]
            )

    def hint(self, failure: Trial, format_argument: Callable[[str, str], str]) -> None:
        return None

    def check(self, supervisor: Supervisor, limits: Limits) -> None:
        """Raise `ArgumentError` if the file does not load or does not have the function."""
        supervisor.start(self._stdin(()), limits, words=self.words)
        run = supervisor.wait()
        if run.status:
            cause = run.errors.strip().rpartition("\n")[2][:300] or f"exit status {run.status}"
            lines = re.findall(rf'File "{re.escape(self.build.file)}", (line \d+)', run.errors)
            raise ArgumentError(": ".join([f"cannot call {self.build.file}:{self.name}", *lines[-1:], cause]))

    def _stdin(self, cases: Cases) -> str:
        write = json.dumps if self.build.file.lower().endswith(".py") else as_words
        return write([self.problem.arguments(case) for case in cases])

    def _as_output(self, printed: str) -> str:
        return "".join(
            f"{self.problem.answer_line(number, int(line)) if _NUMBER.fullmatch(line) else line}\n"
            for number, line in enumerate(printed.splitlines(), 1)
        )


def solution_of(problem: Problem[Any], made: Build) -> Command:
    return Function(problem, made) if made.function else Command(problem, made)


def build_command(command: str, parameters: Sequence[str] = (), *, sanitize: bool = False) -> Build:
    """Build the value of a flag such as `--reference`, which is a command or the name of a source file."""
    words = [command] if is_source(command) and os.path.isfile(command) else split_command(command)
    if len(words) > 1 or not is_source(words[0]) or _is_runnable_script(words[0]):
        return Build(words)
    return build(words[0], parameters, sanitize=sanitize)


def _is_runnable_script(file: str) -> bool:
    """Return whether the file is executable and names its own interpreter with `#!`."""
    if os.name != "posix" or not (found := shutil.which(file)) or not os.access(found, os.R_OK):
        return False
    with open(found, "rb") as script:
        return script.read(2) == b"#!"


def split_command(command: str) -> list[str]:
    """Split a command into words. Quotes work as in a shell, but nothing is expanded."""
    try:
        words = shell.split(command)
    except ValueError as error:
        raise ArgumentError(f"cannot split the command into words: {str(error).lower()}") from None
    if not words or not words[0]:
        raise ArgumentError("the command is empty")
    # An operator is unquoted if it is a word both with and without quote processing.
    if operators := SHELL_OPERATORS.intersection(words, command.split()):
        raise ArgumentError(
            f"no shell runs the command, so {min(operators)} would reach the program as an argument; "
            "put the command in a script, or quote that word if it is meant as an argument"
        )
    return words
