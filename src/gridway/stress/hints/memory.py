"""The `memory` experiments: an access outside an array, at the same line on a second run."""

import os
import re

from gridway.stress.hints.lab import Hint, Lab
from gridway.stress.solution import Trial

_PYTHON = re.compile(
    r'File "(?P<file>[^"\n]+)", line (?P<line>\d+).*\n(?:    .*\n)*(?P<error>IndexError: .*index out of range)'
)
_JAVA = re.compile(
    r"java\.lang\.(?P<error>\w*IndexOutOfBoundsException.*)\n(?:\s+at java\..*\n)*"
    r"\s+at .*\((?P<file>[^:\n]+):(?P<line>\d+)\)"
)
_BOUNDS_FIRST = "Check that the bounds are tested before the array is read"
RANDOM_CASES = 8


def memory(lab: Lab) -> Hint | None:
    """Report the line at which a sanitizer finds a memory error."""
    finding, place = lab.failure.finding, _overrun(lab.failure)
    if not finding or not place or _overrun(lab.run(lab.failure.cases)) != place:
        return None
    if finding.kind == "empty-container":
        advice = "Check that the container is not empty before an element is read."
    elif "free" in finding.kind or "use-after" in finding.kind:
        advice = "Check that no pointer or reference is used after its memory is freed."
    elif finding.subscript is not None and finding.subscript < 0:
        advice = f"{_BOUNDS_FIRST}."
    else:
        advice = f"{_BOUNDS_FIRST}, and that the array has room for the largest input and a string's final '\\0'."
    is_right = not lab.failure.run.status and lab.failure.run.output.split() == lab.failure.expected.split()
    remark = ", even though the answer is right" if is_right else ""
    text = f"A sanitizer reports {finding.message} at line {finding.line} of {finding.file}{remark}. {advice}"
    return Hint("memory", text, place, lambda trial: _overrun(trial) == place)


def index_error(lab: Lab) -> Hint | None:
    """Report the line at which Python or Java raises an index error."""
    if not (found := _exception(lab.failure)):
        return None

    def is_same(trial: Trial) -> bool:
        return (other := _exception(trial)) is not None and other["line"] == found["line"]

    if not any(
        map(is_same, lab.trials(case for case in lab.random_cases(RANDOM_CASES) if (case,) != lab.failure.cases))
    ):
        return None
    place = f"line {found['line']} of {os.path.basename(found['file'])}"
    text = f"It stops at {place} on this input and on another, with {found['error'].strip()}. {_BOUNDS_FIRST}."
    return Hint("memory", text, place, is_same)


def _overrun(trial: Trial | None) -> str:
    finding = trial.finding if trial else None
    return f"{finding.file}:{finding.line}" if finding and finding.is_memory_error and finding.line else ""


def _exception(trial: Trial) -> re.Match[str] | None:
    errors = trial.run.errors[-4000:] if trial.run.status else ""
    return _PYTHON.search(errors) or _JAVA.search(errors)
