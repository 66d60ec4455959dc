"""Noticing a table whose numbers look like codes for floor, wall, start and exit, and not like costs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridway.base.cautions import caution
from gridway.base.errors import Phrase, argument
from gridway.puzzle.origin import Origin
from gridway.puzzle.text.legend import Legend, meanings


def noting_codes(numbers: NDArray[Any], legend: Legend, origin: Origin) -> Origin:
    """Warn if the numbers that are read as costs look like codes, and keep the legend that would fit them."""
    if legend.costs is not None or origin.likely_legend or not (likely := _likely_legend(numbers, meanings(legend))):
        return origin
    phrase: Phrase = [
        "the numbers are read as costs, but look like codes; if they are, pass ",
        argument("legend", likely),
    ]
    caution([*phrase, ", and if not, ", argument("legend", {"costs": "digits"})], origin.name)
    return origin._replace(likely_legend=likely)


def _likely_legend(numbers: NDArray[Any], roles: dict[str, str]) -> dict[str, str] | None:
    """For a table of 0 and 1 but for one or two other digits. Each stands once, though 3 may be several exits."""
    if numbers.ndim != 2 or not ((is_zero := numbers == 0).any() and (is_one := numbers == 1).any()):
        return None
    others = numbers[~(is_zero | is_one)]
    if not np.isin(others, range(10)).all():
        return None
    counts = {str(digit): count for digit, count in enumerate(np.bincount(others.astype(int)).tolist()) if count}
    are_ends = list(counts.values()) in ([1], [1, 1]) or (list(counts) == ["2", "3"] and counts["2"] == 1)
    unnamed = [digit for digit in counts if digit not in roles]
    if not (are_ends and unnamed):
        return None
    named = {roles[digit]: digit for digit in counts if digit in roles}
    ends = [role for role in ("start", "exit") if role not in named][-len(unnamed) :]
    return {"wall": "0" if roles.get("0") == "wall" else "1"} | named | dict(zip(ends, unnamed, strict=False))
