"""What the contest problems share: counts in, plain answers and warnings out."""

import math
import re
from collections.abc import Callable, Iterator

from gridway.base.errors import FormatError
from gridway.puzzle.text.lines import Line

NO_ROUTE = -1

# Takes a fault that does not stop the reading.
Warn = Callable[[FormatError], None]

# int() alone would also take "1_0" and digits of other scripts, and fails on thousands of digits.
COUNT = re.compile(r"\+?[0-9]{1,100}")


def first_of(lines: Iterator[Line]) -> Line:
    """Take the first line or word of an input, which must have one."""
    first = next(lines, None)
    if first is None:
        raise FormatError("the input is empty", 1)
    return first


def as_answer(distance: float) -> int:
    """Write a distance as contests do."""
    return NO_ROUTE if math.isinf(distance) else int(distance)
