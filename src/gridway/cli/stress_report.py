"""Printing what `gridway stress` found, for people and as JSON."""

import json
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field, fields

from gridway.base.wording import counted
from gridway.cli.messages import printable
from gridway.cli.report import print_picture
from gridway.cli.stress import StressFlags
from gridway.problems.inputs.knight import SQUARES, Journey
from gridway.stress.running import Verdict
from gridway.stress.search import Search
from gridway.stress.solution import Command, Function, Trial

MOST_LINES, MOST_COLUMNS = 30, 200
MOST_INPUT_LINES = 110
MOST_DRAWN = 3


@dataclass
class Report:
    """The result of a stress test.

    Attributes:
        shrunk: The smallest failure, or None if the solution passed.
        is_finished: Whether shrinking ended before its time ran out.
        saved: The files that hold the failing input and its answer.
    """

    flags: StressFlags
    solution: Command
    seen: Search
    shrunk: Trial | None = None
    is_finished: bool = True
    saved: list[str] = field(default_factory=list)

    def print(self) -> None:
        if self.flags.as_json:
            print(json.dumps(self._as_object()))
        elif self.shrunk and self.seen.failure:
            self._print_failure(self.seen.failure, self.shrunk)
        else:
            peaks = f"at most {self.seen.most_seconds:.2f} s and {self.seen.most_megabytes:.0f} MB"
            print(f"AC: passed {counted(self.seen.runs, 'input')}, in {peaks} each")
        print(end="", flush=True)

    def _as_object(self) -> dict[str, object]:
        trial = self.shrunk
        return {
            "verdict": trial.verdict if trial else Verdict.AC,
            "input": trial and trial.text,
            "expected": trial and trial.expected,
            "actual": trial and trial.run.output,
            "stderr": trial and trial.run.errors,
            "cause": trial and trial.cause,
            "saved": self.saved,
            "runs": self.seen.runs,
            "seed": self.flags.seed,
            "repeat": self._repeat(),
        }

    def _print_failure(self, first: Trial, trial: Trial) -> None:
        print(f"{trial.verdict}: {trial.cause}")
        sizes = "" if _size(trial) == _size(first) else f", and shrunk from {_size(first)} to {_size(trial)}"
        unfinished = "" if self.is_finished else " A longer --shrink-time may make it smaller."
        print(f"Found on input {self.seen.runs} ({self.seen.name}){sizes}.{unfinished}")
        _print_block("input", trial.text, MOST_INPUT_LINES)
        if isinstance(self.solution, Function):
            calls = (", ".join(map(json.dumps, self.solution.form.arguments(case))) for case in trial.cases)
            _print_block("called as", "\n".join(f"{self.solution.name}({call})" for call in calls))
        _print_block("expected", trial.expected)
        _print_block("actual", trial.run.output if trial.run.output.strip() else "(nothing)")
        if trial.run.errors.strip():
            _print_block("stderr", trial.run.errors)
        for index in _suspects(trial)[:MOST_DRAWN]:
            self._print_route(trial, index)
        print()
        for line in self._next_steps():
            print(printable(line))

    def _print_route(self, trial: Trial, index: int) -> None:
        case = trial.cases[index]
        maze = self.solution.form.maze(case)
        path = maze.solve()
        place = f" in case {index + 1}" if len(trial.cases) > 1 else ""
        if path is None:
            print(f"\nThere is no route{place}.", "" if isinstance(case, Journey) else maze.why_unsolvable())
        elif isinstance(case, Journey):
            squares = " ".join(SQUARES[row, col] for row, col in path.cells.tolist())
            print(f"\nThe right route{place} has {counted(path.steps, 'move')}: {squares}")
        else:
            print(f"\nThe right route{place} has {counted(path.steps, 'step')}.")
        print_picture(maze, path)

    def _next_steps(self) -> Iterator[str]:
        if self.saved:
            yield f"Saved {' and '.join(self.saved)}"
            if not isinstance(self.solution, Function):
                yield f"Run this input:    {shlex.join(self.solution.words)} < {shlex.quote(self.saved[0])}"
        yield f"Repeat the search: {self._repeat()}"

    def _repeat(self) -> str:
        """The command again, with the seed and every flag that differs from its default."""
        words = ["gridway", "stress", self.flags.problem]
        for flag in fields(self.flags):
            value = getattr(self.flags, flag.name)
            if flag.name == "seed" or (flag.name not in ("problem", "as_json") and value != flag.default):
                name = "-c" if flag.name == "command" else f"--{flag.name.replace('_', '-')}"
                words += [name, f"{value:g}" if isinstance(value, float) else str(value)]
        return shlex.join(words)


def _suspects(trial: Trial) -> list[int]:
    """The cases whose line of output is wrong or missing, or all of them if none is."""
    actual = [line.split() for line in trial.run.output.splitlines() if line.strip()]
    expected = [line.split() for line in trial.expected.splitlines()]
    wrong = [index for index, tokens in enumerate(expected) if actual[index : index + 1] != [tokens]]
    return wrong or list(range(len(expected)))


def _size(trial: Trial) -> str:
    size = counted(trial.size, "blocked square" if isinstance(trial.cases[0], Journey) else "cell")
    return size if len(trial.cases) == 1 else f"{size} in {len(trial.cases)} cases"


def _print_block(title: str, text: str, most_lines: int = MOST_LINES) -> None:
    """Print text that may be long or hold escape codes, leaving out its middle."""
    lines = text.replace("\r\n", "\n").rstrip("\n").split("\n")
    if len(lines) > most_lines:
        kept = most_lines // 3
        lines = [*lines[:kept], f"({len(lines) - 2 * kept:,} lines left out)", *lines[-kept:]]
    print(f"\n{title}:")
    for line in lines:
        print(printable(line.expandtabs()[:MOST_COLUMNS]) + (" (cut short)" if len(line) > MOST_COLUMNS else ""))
