"""Running small task graphs on Dask's current scheduler, several at once and each as soon as a worker is free."""

from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import Any, TypeAlias

import cloudpickle
import dask
import dask.multiprocessing
import dask.threaded
from dask.base import get_scheduler
from dask.system import CPU_COUNT

from gridway.base.waiting import SECONDS_BETWEEN_SIGNALS

Graph: TypeAlias = dict[Any, Any]


class Runner:
    """`start` gives a future for one key of a graph, and `width` is how many should be running."""

    def __init__(
        self, start: Callable[[Graph, Any], Any], width: Callable[[], int], check: Callable[[], None] = lambda: None
    ) -> None:
        self.start, self.width, self.check = start, width, check
        self.running: dict[Hashable, Any] = {}
        self.finished: SimpleQueue[Hashable] = SimpleQueue()

    def submit(self, name: Hashable, graph: Graph, key: Any) -> None:
        self.running[name] = future = self.start(graph, key)
        future.add_done_callback(lambda _: self.finished.put(name))

    def next_result(self) -> tuple[Any, Any]:
        """Wait for any task. Return its name and its result."""
        while True:
            with suppress(Empty):
                name = self.finished.get(timeout=SECONDS_BETWEEN_SIGNALS)
                break
            self.check()
        return name, self.running.pop(name).result()


@contextmanager
def current_runner(array: Any) -> Iterator[Runner]:
    """For the scheduler on which the array would be computed. Leaving cancels what has not begun."""
    get = get_scheduler(collections=[array])
    pool, workers = dask.config.get("pool", None), dask.config.get("num_workers", None) or CPU_COUNT
    with ExitStack() as stack:
        if hasattr(client := getattr(get, "__self__", None), "nthreads"):
            runner = _on_cluster(client, stack)
        elif get is dask.threaded.get:
            threads = pool if isinstance(pool, Executor) else stack.enter_context(ThreadPoolExecutor(workers))
            runner = Runner(lambda graph, key: threads.submit(_compute, graph, key), lambda: workers)
        elif get is dask.multiprocessing.get:
            # Dask's own function would start new processes for each graph, and pass each chunk through this one.
            if not isinstance(pool, Executor):
                pool = stack.enter_context(ProcessPoolExecutor(workers, dask.multiprocessing.get_context()))
            runner = Runner(lambda *task: pool.submit(_compute_pickled, cloudpickle.dumps(task)), lambda: workers)
        else:
            runner = Runner(lambda graph, key: _finished(get(graph, key)), lambda: 1)
        try:
            yield runner
        finally:
            for future in runner.running.values():
                future.cancel()


def _on_cluster(client: Any, stack: ExitStack) -> Runner:
    threads = max(sum(client.nthreads().values()), 1)
    return Runner(lambda graph, key: client.get(graph, key, sync=False), lambda: threads, client.nthreads)


def _compute(graph: Graph, key: Any) -> Any:
    # Dask's global callbacks cannot be shared by graphs that run at the same time.
    return dask.get(graph, key, callbacks=[])


def _compute_pickled(task: bytes) -> Any:
    return _compute(*cloudpickle.loads(task))


def _finished(result: Any) -> Future[Any]:
    future: Future[Any] = Future()
    future.set_result(result)
    return future
