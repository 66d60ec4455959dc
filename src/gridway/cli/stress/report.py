"""Prints the result of `gridway stress`, as text or as JSON."""

import json
import os
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from gridway.base import shell
from gridway.base.wording import counted
from gridway.cli.messages import printable
from gridway.cli.picture import print_picture
from gridway.puzzle.maze import Maze
from gridway.stress.failures import Failure, StressResult
from gridway.stress.harnesses.compiling import is_native
from gridway.stress.process.verdict import Verdict
from gridway.stress.solution import Command, Function, Trial

MAX_LINES, MAX_COLUMNS = 30, 200
MAX_INPUT_LINES = 110
MAX_DRAWN = 3
HINT_COLUMNS = 100


@dataclass
class Report:
    """The result of a stress test.

    Attributes:
        repeat: The command that repeats the search.
        keeps_going: Whether the search continued after the first failure.
    """

    solution: Command
    result: StressResult
    seed: int
    repeat: str
    keeps_going: bool = False

    def print(self, *, as_json: bool) -> None:
        failures = self.result.failures
        if as_json:
            print(json.dumps(self._as_object()))
        elif failures:
            for number, failure in enumerate(failures, 1):
                if self.keeps_going:
                    print(f"== Failure {number} of {len(failures)} ==")
                self._print_failure(failure)
                if self.keeps_going:
                    print()
            print(printable(f"Repeat the search: {self.repeat}"))
        else:
            peaks = f"at most {self.result.max_seconds:.2f} s and {self.result.max_megabytes:.0f} MB"
            print(f"AC: passed {counted(self.result.runs, 'input')}, in {peaks} each")
            if is_native(self.solution.build.file) and not self.solution.sanitized:
                print("The compiler's sanitizers do not work here, so memory errors were not checked.")
            if self.result.skipped:
                print(
                    printable(
                        f"Skipped {self.result.skipped:,} on which the reference failed: {self.result.invalid_reason}"
                    )
                )
        print(end="", flush=True)

    def _as_object(self) -> dict[str, object]:
        failures = self.result.failures
        fields = _described(failures[0] if failures else None)
        fields |= {"runs": self.result.runs, "seed": self.seed, "repeat": self.repeat}
        return fields | ({"failures": list(map(_described, failures))} if self.keeps_going else {})

    def _print_failure(self, failure: Failure) -> None:
        first, trial = failure.first, failure.shrunk
        print(printable(f"{trial.verdict}: {trial.cause}"))
        before, after = (_size(each, self.solution.problem.unit) for each in (first, trial))
        sizes = "" if before == after else f", and shrunk from {before} to {after}"
        unfinished = "" if failure.is_finished else " A longer --shrink-time may make it smaller."
        print(f"Found on input {failure.number} ({failure.name}){sizes}.{unfinished}")
        _print_block("input", trial.text, MAX_INPUT_LINES)
        if isinstance(self.solution, Function):
            calls = (", ".join(map(json.dumps, self.solution.problem.arguments(case))) for case in trial.cases)
            _print_block("called as", "\n".join(f"{self.solution.name}({call})" for call in calls))
        _print_block("expected", trial.expected)
        _print_block("actual", trial.run.output if trial.run.output.strip() else "(nothing)")
        if trial.run.errors.strip():
            _print_block("stderr", trial.run.errors)
        if as_maze := self.solution.problem.maze:
            for index in trial.suspects()[:MAX_DRAWN]:
                self._print_route(as_maze(trial.cases[index]), trial, index)
        if failure.hints:
            print("\nWhy it fails:")
        for hint in failure.hints:
            print(textwrap.fill(printable(hint.text), HINT_COLUMNS, initial_indent="- ", subsequent_indent="  "))
        print()
        for line in self._next_steps(failure.saved):
            print(printable(line))

    def _print_route(self, maze: Maze, trial: Trial, index: int) -> None:
        path = maze.solve()
        place = f" in case {index + 1}" if len(trial.cases) > 1 else ""
        lead = f"There is no route{place}." if path is None else f"The right route{place} has"
        print(f"\n{lead} {self.solution.problem.describe(maze, path)}")
        print_picture(maze, path, every_step=True)

    def _next_steps(self, saved: list[str]) -> Iterator[str]:
        if saved:
            yield f"Saved {' and '.join(saved)}"
            if not isinstance(self.solution, Function) and not self.solution.files.input:
                program, *arguments = self.solution.words
                # Command Prompt treats a slash as the start of a flag.
                command = self.solution.build.manual_command or shell.join([program.replace("/", os.sep), *arguments])
                yield f"Run this input:    {command} < {shell.quote(saved[0])}"


def _described(failure: Failure | None) -> dict[str, object]:
    trial = failure.shrunk if failure else None
    return {
        "verdict": trial.verdict if trial else Verdict.AC,
        "input": trial and trial.text,
        "expected": trial and trial.expected,
        "actual": trial and trial.run.output,
        "stderr": trial and trial.run.errors,
        "cause": trial and trial.cause,
        "hints": [{"kind": hint.kind, "text": hint.text} for hint in failure.hints] if failure else [],
        "saved": failure.saved if failure else [],
    }


def _size(trial: Trial, unit: str) -> str:
    size = counted(trial.size, unit)
    return size if len(trial.cases) == 1 else f"{size} in {len(trial.cases)} cases"


def _print_block(title: str, text: str, max_lines: int = MAX_LINES) -> None:
    """Print text under a title. Escape codes are made visible, and the middle of a long text is left out."""
    lines = text.replace("\r\n", "\n").rstrip("\n").split("\n")
    if len(lines) > max_lines:
        kept = max_lines // 3
        lines = [*lines[:kept], f"({len(lines) - 2 * kept:,} lines left out)", *lines[-kept:]]
    print(f"\n{title}:")
    for line in lines:
        print(printable(line.expandtabs()[:MAX_COLUMNS]) + (" (truncated)" if len(line) > MAX_COLUMNS else ""))
