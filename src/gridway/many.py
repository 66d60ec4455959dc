"""Solving a stream of mazes or files, in this thread or on an Executor."""

from __future__ import annotations

import math
import os
import warnings
from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Unpack

from gridway.base.arguments import count
from gridway.base.chunked_map import cells_in_file, map_in_chunks, names_a_descriptor
from gridway.base.errors import ArgumentError, GridwayError
from gridway.base.limits import MAX_STATES
from gridway.formats.loading import LoadKeywords, load
from gridway.model.path import Path
from gridway.puzzle.keywords import PlaceKeywords
from gridway.puzzle.maze import Maze, rules_of
from gridway.search.batches import usable_cores

if TYPE_CHECKING:
    from concurrent.futures import Executor

CHUNKS_PER_CORE = 4
# Roughly the time to pickle a maze to another process and its path back, in both processes together.
SEND_SECONDS_PER_MAZE = 5e-4
SEND_SECONDS_PER_CELL = 3e-9
ITEM_ERRORS = (GridwayError, OSError, MemoryError)


def solve_many(
    mazes_or_files: Iterable[Maze | str | os.PathLike[str]],
    executor: Executor | None = None,
    *,
    max_states: int = MAX_STATES,
    in_flight: int | None = None,
    **load_options: Unpack[LoadKeywords],
) -> Iterator[Path | Exception | None]:
    """Solve many mazes or files, and yield the results in the same order.

    Items are read only as they are needed and sent in chunks of up to 256 items or about a million cells, so memory
    does not grow with the input, which may be endless.

    Args:
        mazes_or_files: Mazes, and paths of files that `load` can read. Workers must see the files at the same paths.
            A file such as `/dev/fd/N`, which a worker could not open, is read by the calling process.
        executor: Any `concurrent.futures.Executor`, or a Dask `Client`. By default the work is done in this thread.
            A `Maze` with no rules other than `via` also stays in this thread while that is faster than sending it.
        max_states: As for `Maze.solve`.
        in_flight: The maximum number of chunks in progress, which limits memory use. The default is four per core
            of this machine, and at least 16. For a cluster, give about four per core of the cluster.
        **load_options: Keywords of `load`, applied to the files. If one sets a place, a rule or the moves, the
            result for each `Maze` is an `ArgumentError`.

    Returns:
        An iterator with one result per item: a `Path`, None if there is no route, or the `GridwayError`, `OSError` or
        `MemoryError` that the item caused. An error does not stop the other items.

    Raises:
        ConnectionError: The connection to a Dask scheduler is lost. If a scheduler has no workers, the call issues a
            `RuntimeWarning` and waits.

    Example:
        >>> list(solve_many([Maze.parse("S.E"), Maze.parse("S#E"), Maze.parse("..E")]))
        [Path(cost=2, steps=2, from (0, 0) to (0, 2)), None, ArgumentError('the maze has no start; ...')]
    """
    if isinstance(mazes_or_files, str | bytes) or not isinstance(mazes_or_files, Iterable):
        raise ArgumentError(f"solve_many takes several mazes or files, not one {type(mazes_or_files).__name__}")
    if executor is not None and not callable(getattr(executor, "submit", None)):
        raise ArgumentError(f"executor must be a concurrent.futures.Executor, not {type(executor).__name__}")
    in_flight = (
        max(16, CHUNKS_PER_CORE * usable_cores()) if in_flight is None else count(in_flight, "in_flight", least=1)
    )
    solve = partial(_solve, max_states=count(max_states, "max_states", least=1), load_options=load_options)
    items = map(_checked, mazes_or_files)
    if executor is None:
        return map(solve, items)
    portable = map(partial(_portable, load_options=load_options), items)
    warn = partial(warnings.warn, category=RuntimeWarning)
    send_time = partial(_seconds_to_send, per_cell=0 if _shares_memory(executor) else SEND_SECONDS_PER_CELL)
    return map_in_chunks(solve, portable, _cells, executor, in_flight, warn, send_time)


def _checked(item: object) -> Maze | str | Exception:
    if isinstance(item, str | os.PathLike):
        return os.fsdecode(item)
    return item if isinstance(item, Maze) else ArgumentError(f"a {type(item).__name__} is neither a Maze nor a path")


def _portable(item: Maze | str | Exception, load_options: LoadKeywords) -> Maze | str | Exception:
    """Prepare an item for a worker, which may have a different working folder and different open files."""
    if not isinstance(item, str):
        return item
    if not names_a_descriptor(item):
        return os.path.join(os.getcwd(), item)
    try:
        return load(item, **load_options)
    except ITEM_ERRORS as error:
        return _without_traceback(error)


def _cells(item: Maze | str | Exception) -> int:
    return math.prod(item.grid.shape) if isinstance(item, Maze) else cells_in_file(item) if isinstance(item, str) else 0


def _shares_memory(executor: Executor) -> bool:
    from concurrent.futures import ThreadPoolExecutor

    return isinstance(executor, ThreadPoolExecutor)


def _seconds_to_send(item: Maze | str | Exception, per_cell: float) -> float | None:
    """Estimate the time to send an item, or return None if it must always be sent.

    A file or a maze with rules may take any time to solve, and solving it here would leave the workers idle.
    """
    if isinstance(item, str) or (isinstance(item, Maze) and not rules_of(item).has_only_stops):
        return None
    return SEND_SECONDS_PER_MAZE + per_cell * _cells(item)


def _solve(item: Maze | str | Exception, max_states: int, load_options: LoadKeywords) -> Path | Exception | None:
    if isinstance(item, Exception):
        return item
    if isinstance(item, Maze) and (unused := sorted(load_options.keys() & PlaceKeywords.__optional_keys__)):
        return ArgumentError(f"{unused[0]} applies only to files; for a Maze, pass maze.replace({unused[0]}=...)")
    try:
        return (item if isinstance(item, Maze) else load(item, **load_options)).solve(max_states)
    except ITEM_ERRORS as error:
        return _without_traceback(error)


def _without_traceback(error: Exception) -> Exception:
    """Drop the traceback, which would keep the item's arrays alive as long as the error."""
    error.__context__ = error.__cause__ = None
    return error.with_traceback(None)
