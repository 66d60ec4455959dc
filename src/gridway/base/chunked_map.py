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

# A chunk is sent once it has this many cells, counting a fixed price for each item.
CHUNK_CELLS = 2**20
ITEM_CELLS = 2**12
MAX_RESENDS = 3
# A long run of quick items must not earn the right to keep many slow ones from the workers.
MAX_SECONDS_SAVED = 0.1


class Chunk(Generic[Item, Result]):
    """A task. As one object it is not searched for futures by Dask, and its token keeps equal chunks apart."""

    def __init__(self, function: Callable[[Item], Result], items: list[Item]) -> None:
        self.function, self.items, self.token = function, items, os.urandom(16).hex()

    def __dask_tokenize__(self) -> str:
        return self.token


class Answers(Generic[Result]):
    """A chunk's results. It must not be iterable: see `_results`."""

    def __init__(self, results: list[Result]) -> None:
        self.results = results


def run_chunk(chunk: Chunk[Item, Result]) -> Answers[Result]:
    return Answers([chunk.function(item) for item in chunk.items])


class Allowance(Generic[Item]):
    """The time that this thread may spend on chunks itself: as much as sending every chunk would have taken.

    So quick items all stay here, and slow ones nearly all go. The first chunk always goes, which tries the executor.
    """

    def __init__(self, seconds_to_send: Callable[[Item], float | None]) -> None:
        self.seconds_to_send, self.seconds = seconds_to_send, 0.0

    def run(self, function: Callable[[Item], Result], chunk: list[Item]) -> list[Result] | None:
        """The chunk's results, or None if it should be sent."""
        prices = [price for item in chunk if (price := self.seconds_to_send(item)) is not None]
        if len(prices) < len(chunk):
            return None
        began, results = time.thread_time(), None
        if self.seconds > 0:
            # Each item is let go at once, so that the next can use its memory.
            results = [function(chunk.pop(0)) for _ in prices]
            self.seconds -= time.thread_time() - began
        self.seconds = min(self.seconds + sum(prices), MAX_SECONDS_SAVED)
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
    """At most `in_flight` chunks are held at once. Those not yet begun are cancelled if the caller stops.

    An item for which `seconds_to_send` gives a number may be run in this thread instead.
    """
    from concurrent.futures import Future

    executor, watch = _watched(executor, warn)
    allowance = Allowance(seconds_to_send)

    def send(chunk: list[Item]) -> "Future[Answers[Result]]":
        return executor.submit(run_chunk, Chunk(function, chunk))

    def begin(chunk: list[Item]) -> "Future[Answers[Result]]":
        if (results := allowance.run(function, chunk)) is None:
            return send(chunk)
        done: Future[Answers[Result]] = Future()
        done.set_result(Answers(results))
        return done

    pending: deque[tuple[Future[Answers[Result]], list[Item]]] = deque()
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
    """A Dask client becomes an executor. Dask's own executor does not tell its client, so the current one is used."""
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
    future: "Future[Answers[Result]]",
    chunk: list[Item],
    send: Callable[[list[Item]], "Future[Answers[Result]]"],
    watch: "DaskWatch | None",
) -> list[Result]:
    """Wait for a chunk, and send it again if Dask dropped its answers.

    When a worker dies just after its result was fetched, Dask's executor takes that result for an error and unpacks
    it, which raises a TypeError. Dask recovers from any other loss of a worker.
    """
    for resends in range(MAX_RESENDS + 1):
        (watch.wait_for if watch else wait_for)(future)
        if resends == MAX_RESENDS or not isinstance(future.exception(), TypeError):
            break
        future = send(chunk)
    return future.result().results


def _chunked(items: Iterable[Item], cells_of: Callable[[Item], int], failures: list[Exception]) -> Iterator[list[Item]]:
    """If the stream fails, its error goes in `failures`, so that what it gave before is still answered."""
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
    """Whether the name means another file in each process, as does the one that a shell gives for `<(...)`."""
    return re.fullmatch(r"/dev/stdin|/(dev|proc/self)/fd/[0-9]+", os.path.normpath(name)) is not None


def cells_in_file(name: str) -> int:
    """A rough size for a file that has not been read. One that cannot be read takes no time."""
    try:
        return os.path.getsize(name)
    except (OSError, ValueError):
        return 0
