"""Warnings about input that was read, but perhaps not as the user intended."""

import sys
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import takewhile

from gridway.base.errors import Phrase, words

_collected: ContextVar[list[Phrase] | None] = ContextVar("collected", default=None)


def caution(phrase: Phrase, file: str | None) -> None:
    """Issue a `UserWarning` from the line that called gridway."""
    if (collected := _collected.get()) is not None:
        collected.append(phrase)
        return
    modules = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(sys._getframe()))
    depth = len(list(takewhile(lambda module: module.startswith("gridway."), modules)))
    warnings.warn(f"{file}: {words(phrase)}" if file else words(phrase), stacklevel=depth + 1)


@contextmanager
def collecting_cautions() -> Iterator[list[Phrase]]:
    """Collect this thread's warnings in a list. `warnings.catch_warnings` would mix those of several threads."""
    collected: list[Phrase] = []
    token = _collected.set(collected)
    try:
        yield collected
    finally:
        _collected.reset(token)
