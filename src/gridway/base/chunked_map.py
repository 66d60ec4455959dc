"""Mapping a function over a stream on any Executor or Dask client: in order, in chunks, and with bounded memory."""

import os
import re
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext, suppress
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from gridway.base.waiting import wait_for

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

    from gridway.base.dask_watch import DaskWatch

Item = TypeVar("Item")
Result = TypeVar("Result")

# A chunk is sent once it has this many cells. Each item also counts as `ITEM_CELLS`, for its fixed overhead.
CHUNK_CELLS = 2**20
ITEM_CELLS = 2**12
MAX_RESENDS = 3
# The cap stops a long run of fast items from building up a budget that keeps many slow ones from the workers.
MAX_SECONDS_SAVED = 0.1


class ChunkTask(Generic[Item, Result]):
    """One task. Dask does not search an opaque object for futures, and the token stops it merging equal chunks."""

    def __init__(self, function: Callable[[Item], Result], items: list[Item]) -> None:
        self.function, self.items, self.token = function, items, os.urandom(16).hex()

    def __dask_tokenize__(self) -> str:
        return self.token


class ChunkResults(Generic[Result]):
    """The results of a chunk. This class must not be iterable: see `_results`."""

    def __init__(self, results: list[Result]) -> None:
        self.results = results


def run_chunk(chunk: ChunkTask[Item, Result]) -> ChunkResults[Result]:
    return ChunkResults([chunk.function(item) for item in chunk.items])


class LocalBudget(Generic[Item]):
    """The time that this thread may spend running chunks itself: the time that sending every chunk would take.

    So fast items all run here, and slow ones are nearly all sent. The first chunk is always sent, to test the executor.
    """

    def __init__(self, seconds_to_send: Callable[[Item], float | None]) -> None:
        self.seconds_to_send, self.seconds = seconds_to_send, 0.0

    def run(self, function: Callable[[Item], Result], chunk: list[Item]) -> list[Result] | None:
        """Run a chunk here and return its results, or return None if it should be sent."""
        send_times = [seconds for item in chunk if (seconds := self.seconds_to_send(item)) is not None]
        if len(send_times) < len(chunk):
            return None
        began, results = time.thread_time(), None
        if self.seconds > 0:
            # Each item is released at once, so that the next can reuse its memory.
            results = [function(chunk.pop(0)) for _ in send_times]
            self.seconds -= time.thread_time() - began
        self.seconds = min(self.seconds + sum(send_times), MAX_SECONDS_SAVED)
        return results


def map_in_chunks(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    cells_of: Callable[[Item], int],
    executor: "Executor",
    in_flight: int,
    warn: Callable[[str], None],
    seconds_to_send: Callable[[Item], float | None] = lambda _: None,
) -> Iterator[Result]:
    """Yield `function(item)` for each item, in order, with at most `in_flight` chunks in progress.

    Chunks that have not started are cancelled if the caller stops. An item for which `seconds_to_send` returns a
    number may be run in this thread instead.
    """
    from concurrent.futures import Future

    executor, watch = _watched(executor, warn)
    budget = LocalBudget(seconds_to_send)

    def send(chunk: list[Item]) -> "Future[ChunkResults[Result]]":
        return executor.submit(run_chunk, ChunkTask(function, chunk))

    def begin(chunk: list[Item]) -> "Future[ChunkResults[Result]]":
        if (results := budget.run(function, chunk)) is None:
            return send(chunk)
        done: Future[ChunkResults[Result]] = Future()
        done.set_result(ChunkResults(results))
        return done

    pending: deque[tuple[Future[ChunkResults[Result]], list[Item]]] = deque()
    failures: list[Exception] = []
    try:
        with watch.naming_the_loss() if watch else nullcontext():
            for chunk in _chunked(items, cells_of, failures):
                pending.append((begin(chunk), chunk))
                while pending and (len(pending) >= in_flight or pending[0][0].done()):
                    yield from _results(*pending.popleft(), send, watch)
            while pending:
                yield from _results(*pending.popleft(), send, watch)
    finally:
        for future, _ in pending:
            future.cancel()
    if failures:
        raise failures[0]


def _watched(executor: Any, warn: Callable[[str], None]) -> tuple["Executor", "DaskWatch | None"]:
    """Return an executor and, for Dask, a monitor. A Dask executor hides its client, so the current one is used."""
    if (distributed := sys.modules.get("distributed")) is None:
        return executor, None
    from gridway.base.dask_watch import DaskWatch

    if isinstance(executor, distributed.Client):
        return executor.get_executor(), DaskWatch(executor, warn)
    if isinstance(executor, distributed.cfexecutor.ClientExecutor):
        with suppress(ValueError):
            return executor, DaskWatch(distributed.Client.current(), warn)
    return executor, None


def _results(
    future: "Future[ChunkResults[Result]]",
    chunk: list[Item],
    send: Callable[[list[Item]], "Future[ChunkResults[Result]]"],
    watch: "DaskWatch | None",
) -> list[Result]:
    """Wait for a chunk, and send it again if Dask dropped its results.

    When a worker dies just after its result was fetched, Dask's executor mistakes that result for an error and unpacks
    it, which raises a TypeError. Dask recovers from any other loss of a worker.
    """
    for resends in range(MAX_RESENDS + 1):
        (watch.wait_for if watch else wait_for)(future)
        if resends == MAX_RESENDS or not isinstance(future.exception(), TypeError):
            break
        future = send(chunk)
    return future.result().results


def _chunked(items: Iterable[Item], cells_of: Callable[[Item], int], failures: list[Exception]) -> Iterator[list[Item]]:
    """Group items into chunks. If the stream raises, the error goes in `failures`, so earlier items still run."""
    chunk: list[Item] = []
    cells = sent = 0
    try:
        for item in items:
            chunk.append(item)
            cells += ITEM_CELLS + cells_of(item)
            # The first chunks are small, so that a few slow items still spread over the workers.
            if cells >= CHUNK_CELLS or len(chunk) > sent // 4:
                sent += len(chunk)
                yield chunk
                chunk, cells = [], 0
    except Exception as error:
        failures.append(error)
    if chunk:
        yield chunk


def names_a_descriptor(name: str) -> bool:
    """Return True if the name means a different file in each process, like the name of a shell's `<(...)`."""
    return re.fullmatch(r"/dev/stdin|/(dev|proc/self)/fd/[0-9]+", os.path.normpath(name)) is not None


def cells_in_file(name: str) -> int:
    """Estimate a file's cells from its size. An unreadable file counts as 0, since it fails at once."""
    try:
        return os.path.getsize(name)
    except (OSError, ValueError):
        return 0
