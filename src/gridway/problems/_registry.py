"""Finds a built-in problem by the name that the commands use.

Each problem has a module here that defines `answers`, and a module of the same name in `_inputs` that defines
`PROBLEM`. They are imported on demand, so that `gridway judge` does not load the test inputs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any, cast

from gridway.base.errors import ArgumentError
from gridway.base.wording import quoted
from gridway.problems._reading import Judge

if TYPE_CHECKING:
    from gridway.problems._problem import Problem

PROBLEMS = ("runner", "knight", "knight-boards", "lever")


def judge_of(name: str) -> Judge:
    return cast(Judge, import_module(f"gridway.problems.{_module(name)}").answers)


def problem_named(name: str) -> "Problem[Any]":
    return cast("Problem[Any]", import_module(f"gridway.problems._inputs.{_module(name)}").PROBLEM)


def _module(name: str) -> str:
    if name not in PROBLEMS:
        raise ArgumentError(f"no problem is named {quoted(name)}; choose from {', '.join(PROBLEMS)}")
    return name.replace("-", "_")
