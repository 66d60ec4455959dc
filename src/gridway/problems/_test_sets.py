"""Writes a problem's inputs and answers as the files that judging tools expect."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from gridway.base.errors import ArgumentError, LimitError
from gridway.problems._problem import Problem

RANDOM_INPUTS = 50
MAX_INPUTS = 100_000
# Give up once the invalid inputs reach both this total and this number per valid input.
MIN_SKIPS, SKIPS_PER_INPUT = 200, 10


class FolderLayout(NamedTuple):
    default_folder: str
    samples: str  # Where the inputs go, within the folder.
    others: str
    answer_suffix: str


LAYOUTS = {
    "oj": FolderLayout("test", "", "", ".out"),
    "kattis": FolderLayout(os.curdir, "data/sample", "data/secret", ".ans"),
}


def usual_count(problem: Problem[Any]) -> int:
    """Return the default size of a test set: every fixed input, and enough random ones to reach the largest size."""
    return len(problem.suite.fixed) + RANDOM_INPUTS


def write_set(
    problem: Problem[Any],
    folder: str | None,
    layout: FolderLayout,
    total: int,
    seed: int,
    advance: Callable[[int], None],
) -> tuple[Path, list[str]]:
    """Write all of the files or none. No file is ever overwritten.

    Returns the folder, and the reason for each invalid input that was left out.
    """
    if total > MAX_INPUTS:
        raise LimitError(f"a test set has at most {MAX_INPUTS:,} inputs")
    root, digits = Path(folder or layout.default_folder), max(3, len(str(total)))
    made: list[Path] = []
    skipped: list[str] = []
    try:
        for number, (name, text) in enumerate(islice(_valid_texts(problem, seed, skipped), total), 1):
            place = root / (layout.samples if name.startswith("sample") else layout.others)
            _make_folder(place, made)
            for suffix, content in ((".in", text), (layout.answer_suffix, problem.expected_output(text))):
                _create(place / f"{number:0{digits}}-{name}{suffix}", content, made)
            advance(1)
    except BaseException:
        for path in reversed(made):
            with suppress(OSError):
                path.rmdir() if path.is_dir() else path.unlink()
        raise
    return root / Path(layout.others).parent, skipped


def _valid_texts(problem: Problem[Any], seed: int, skipped: list[str]) -> Iterator[tuple[str, str]]:
    for tried, (name, text) in enumerate(problem.suite.texts(seed), 1):
        if not (invalid_reason := problem.invalid_reason and problem.invalid_reason(text)):
            yield name, text
            continue
        skipped.append(invalid_reason)
        if len(skipped) >= max(MIN_SKIPS, SKIPS_PER_INPUT * (tried - len(skipped))):
            share = f"{len(skipped):,} of {tried:,} inputs"
            raise ArgumentError(f"the reference failed on {share}, so nothing was written: {skipped[0]}")


def _make_folder(folder: Path, made: list[Path]) -> None:
    for path in [*reversed(folder.parents), folder]:
        if not path.exists():
            path.mkdir()
            made.append(path)


def _create(path: Path, content: str, made: list[Path]) -> None:
    try:
        with open(path, "xb") as file:
            made.append(path)
            file.write(content.encode())
    except FileExistsError:
        raise ArgumentError(f"{path} exists, so nothing was written; choose another folder") from None
