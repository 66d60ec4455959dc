"""Why a solution fails.

`gridway stress PROBLEM FILE --json` on each solution in `benchmarks/corpus`, whose programs and labels are
model-written. A faulty solution should get the first kind of hint in its label, and any kind outside the label is
false. A right solution should pass with no hint. Held-out solutions were written after the experiments were finished.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.corpus import Solution, solutions
from benchmarks.tables import duration, table
from benchmarks.tasks import Options

RIGHT_RUNS = 70  # Every fixed input and a few random ones.


class Outcome(NamedTuple):
    solution: Solution
    verdict: str
    hints: list[dict[str, str]]
    seconds: float

    @property
    def kinds(self) -> list[str]:
        return [hint["kind"] for hint in self.hints]

    @property
    def is_expected(self) -> bool:
        label = self.solution.hints
        if label is None:
            return self.verdict == "AC"
        return self.verdict != "AC" and (label[0] in self.kinds if label else not self.kinds)

    @property
    def is_false(self) -> bool:
        return not set(self.kinds) <= set(self.solution.hints or ())


def run(options: Options) -> str:
    outcomes = [stress(solution) for solution in list(solutions())[:: 4 if options.quick else 1]]
    groups: dict[str, list[Outcome]] = {"faulty": [], "faulty, held out": [], "right": []}
    for each in outcomes:
        faulty = "faulty, held out" if each.solution.is_held_out else "faulty"
        groups["right" if each.solution.hints is None else faulty].append(each)
    rows = [
        [
            name,
            str(len(group)),
            str(sum(each.is_expected for each in group)),
            str(sum(each.is_false for each in group)),
            duration(median(each.seconds for each in group)),
        ]
        for name, group in groups.items()
        if group
    ]
    summary = table(["solutions", "count", "as labelled", "false hints", "median time"], rows)
    misses = [
        [
            each.solution.file,
            ", ".join(each.solution.hints or ["none"]),
            each.verdict,
            ", ".join(each.kinds or ["none"]),
        ]
        for each in outcomes
        if each.is_false or not each.is_expected
    ]
    return f"{summary}\n\n{table(['missed', 'label', 'verdict', 'hints'], misses)}" if misses else summary


def stress(solution: Solution) -> Outcome:
    words = [sys.executable, "-m", "gridway", "stress", solution.problem, solution.file, "--json"]
    if solution.hints is None:
        words += ["--runs", str(RIGHT_RUNS)]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, solution.file).write_text(solution.source, encoding="utf-8")
        start = time.perf_counter()
        done = subprocess.run(words, cwd=folder, stdout=subprocess.PIPE, text=True, check=False)
    result = json.loads(done.stdout)
    return Outcome(solution, result["verdict"], result["hints"], time.perf_counter() - start)
