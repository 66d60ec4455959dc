"""The progress bar of every command."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from gridway.cli.messages import printable


@contextmanager
def progress(label: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """Show a progress bar, and yield a function to call with the number of items just finished.

    The bar is drawn on stderr, only if that is a terminal, and is erased at the end. Warnings printed
    meanwhile appear above it. Pass None if the total is unknown.
    """
    if sys.stderr is None or not sys.stderr.isatty():
        yield lambda done: None
        return

    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    # Rich sends captured output to the bar's own stream, so do not capture results that go to a pipe.
    shares_terminal = sys.stdout is not None and sys.stdout.isatty()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=shares_terminal) as bar:
        task = bar.add_task(printable(label), total=total)
        yield lambda done: bar.advance(task, done)


@contextmanager
def stopwatch(label: str) -> Iterator[Callable[[str], None]]:
    """Like `progress`, for work with no items to count. Show the time taken; yield a function to set the label."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield lambda label: None
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(printable(label), total=None)
        yield lambda label: bar.update(task, description=printable(label))
