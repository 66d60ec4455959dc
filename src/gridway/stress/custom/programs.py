"""The user's supporting programs: the reference solution, the input generator and the answer checker."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from gridway.base.errors import ArgumentError
from gridway.problems._problem import Cases, Problem
from gridway.problems._reading import Warn
from gridway.puzzle.text.lines import Line
from gridway.stress.harnesses.compiling import Build
from gridway.stress.process.client import NamedFiles, Supervisor
from gridway.stress.process.verdict import Limits, Run, Verdict
from gridway.stress.solution import Command, Trial

LIMIT_FACTOR = 5  # These programs get this many times the solution's limits.
CACHE_SIZE = 512  # The number of cached answers. It must exceed the number of inputs tried at once.
SMALL_INPUT = 200  # Characters. A reference that times out on so small an input has hung, and is not just slow.
MAX_GENERATED = 2**25  # Bytes.


class _Program:
    def __init__(self, words: list[str], limits: Limits, stack: ExitStack) -> None:
        self._supervisor = stack.enter_context(Supervisor(words))
        self._limits = Limits(limits.seconds * LIMIT_FACTOR, limits.megabytes * LIMIT_FACTOR)

    def _run(self, text: str, files: NamedFiles | None = None) -> tuple[Run, str]:
        self._supervisor.start(text, self._limits, files)
        return self._finish()

    def _finish(self) -> tuple[Run, str]:
        """Return the run, and the reason why it failed or ""."""
        run = self._supervisor.wait()
        verdict, cause = run.judged(run.output, self._limits)
        return run, "" if verdict == Verdict.AC else _with_last_line(cause, run.errors)


class Reference(_Program):
    """A trusted solution. An input on which it fails is invalid."""

    def __init__(self, words: list[str], limits: Limits, files: NamedFiles, stack: ExitStack) -> None:
        super().__init__(words, limits, stack)
        self._files = files
        self._longest_answered, self._too_long = SMALL_INPUT, math.inf
        self._answer = lru_cache(CACHE_SIZE)(self._run_reference)

    def invalid_reason(self, text: str) -> str:
        """Return the reason why the input is invalid, or "" if it is valid."""
        return self._answer(text)[1]

    def words(self, text: str) -> list[str] | None:
        """Return the words of the answer, or None if the input is invalid."""
        output, cause = self._answer(text)
        return None if cause else output.split()

    def answers(self, lines: Iterable[Line], warn: Warn) -> Iterator[str]:
        return iter(self._answer("".join(f"{line}\n" for _, line in lines))[0].splitlines())

    def _run_reference(self, text: str) -> tuple[str, str]:
        # Waiting for a brute force on every large input would take most of the time.
        if len(text) >= self._too_long:
            return "", "too slow on inputs this large"
        run, cause = self._run(text, self._files)
        if not cause and self._files.output and not run.output:
            cause = f"nothing written to {self._files.output}"
        if not cause:
            self._longest_answered = max(self._longest_answered, len(text))
        elif run.stopped_for == "time" and len(text) > self._longest_answered:
            self._too_long = len(text)
        return run.output, cause


class Generator(_Program):
    """A program that prints an input, given a seed as its last argument."""

    def generate(self, seed: int) -> str:
        self._supervisor.start("", self._limits, None, str(seed), max_output=MAX_GENERATED)
        run, cause = self._finish()
        if cause:
            raise ArgumentError(f"the generator failed on seed {seed}: {cause}")
        if not run.output.strip():
            raise ArgumentError(f"the generator printed nothing for seed {seed}")
        return "".join(f"{line}\n" for line in run.output.splitlines())


class Checker(_Program):
    """A program that gets the input, actual output and expected output as files, and exits with 0 to accept."""

    def __init__(self, words: list[str], limits: Limits, stack: ExitStack) -> None:
        folder = stack.enter_context(TemporaryDirectory())
        self._files = [Path(folder, name) for name in ("input.in", "actual.out", "expected.out")]
        self._is_proven = False
        super().__init__([*words, *map(str, self._files)], limits, stack)

    def rejudge(self, trial: Trial) -> Trial:
        if trial.verdict not in (Verdict.AC, Verdict.WA) or trial.run.stopped_for:
            return trial
        invalid_reason = self._rejection(trial.text, trial.run.output, trial.expected)
        if not invalid_reason:
            return trial._replace(verdict=Verdict.AC, cause="accepted", finding=None)
        # A broken checker would reject every solution, so test it on the expected output.
        if not self._is_proven and (error := self._rejection(trial.text, trial.expected, trial.expected)):
            raise ArgumentError(f"even the expected output is {error}")
        self._is_proven = True
        return trial._replace(verdict=Verdict.WA, cause=invalid_reason)

    def _rejection(self, *texts: str) -> str:
        for file, text in zip(self._files, texts, strict=True):
            file.write_bytes(text.encode())
        run, cause = self._run("")
        if run.stopped_for:
            raise ArgumentError(f"the checker failed: {cause}")
        return _with_last_line("rejected by the checker", f"{run.output}\n{run.errors}") if run.status else ""


class CheckedCommand(Command):
    """A program whose answers a checker judges."""

    def __init__(self, problem: Problem[Any], made: Build, checker: Checker) -> None:
        super().__init__(problem, made)
        self._checker = checker

    def attempt(self, supervisor: Supervisor, cases: Cases, limits: Limits, stop_at: Limits | None = None) -> Trial:
        return self._checker.rejudge(super().attempt(supervisor, cases, limits, stop_at))

    def attempt_together(
        self, supervisors: Sequence[Supervisor], inputs: Sequence[Cases], limits: Limits
    ) -> list[Trial]:
        return [self._checker.rejudge(trial) for trial in super().attempt_together(supervisors, inputs, limits)]


def _with_last_line(cause: str, output: str) -> str:
    line = output.strip().rpartition("\n")[2][:200]
    return f"{cause} ({line})" if line else cause
