"""A piece of work that is measured at two sizes."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

# Takes the side of a square grid, makes the input, and returns the call to measure.
# It runs in a new process, so it must pickle: a module-level function, or a `partial` of one.
Setup: TypeAlias = Callable[[int], Callable[[], object]]


class Row(NamedTuple):
    name: str
    setup: Setup
    reference_name: str = ""  # Of other work that this is compared with, at the smaller size.
    reference: Setup | None = None
    sides: tuple[int, int] = (1000, 3162)
