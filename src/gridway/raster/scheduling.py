"""Running small task graphs on Dask's current scheduler, each as soon as a worker is free.

One `dask.compute` for each round of chunks would leave workers idle while the slowest chunk of the round is solved.
"""

import signal
import time
import warnings
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any

import cloudpickle
import dask
import dask.multiprocessing
import dask.threaded
from dask.base import get_scheduler
from dask.system import CPU_COUNT

from gridway.base.waiting import SECONDS_BETWEEN_SIGNALS
from gridway.raster.graphs import Graph


class TaskRunner:
    """Tracks running tasks.

    `start` returns a future for one key of a graph. `reserve` is the number of tasks that may be queued beyond one per
    thread.
    """

    def __init__(self, start: Callable[[Graph, Any], Any], threads: int) -> None:
        self.start, self.threads, self.reserve = start, threads, 0
        self.running: dict[Hashable, Any] = {}
        self.finished: SimpleQueue[Hashable] = SimpleQueue()

    @property
    def width(self) -> int:
        """How many tasks to keep submitted."""
        return self.threads + self.reserve

    def submit(self, name: Hashable, graph: Graph, key: Any) -> None:
        self.running[name] = future = self.start(graph, key)
        future.add_done_callback(lambda _: self.finished.put(name))

    def next_result(self) -> tuple[Any, Any]:
        """Wait for any task. Return its name and its result."""
        while True:
            self.check()
            with suppress(Empty):
                name = self.finished.get(timeout=SECONDS_BETWEEN_SIGNALS)
                break
        return name, self.running.pop(name).result()

    def check(self) -> None:
        """Raise an error if no task can finish any more."""

    def cancel(self) -> None:
        for future in self.running.values():
            future.cancel()


class ClusterRunner(TaskRunner):
    def __init__(self, client: Any) -> None:
        from gridway.base.dask_watch import SECONDS_BETWEEN_CHECKS, DaskWatch

        super().__init__(partial(client.get, sync=False), 1)
        self.client, self.watch = client, DaskWatch(client, partial(warnings.warn, category=RuntimeWarning))
        self.interval, self.next_check = SECONDS_BETWEEN_CHECKS, 0.0

    def check(self) -> None:
        """Check the cluster, and update the thread count as workers join and leave."""
        if time.monotonic() >= self.next_check:
            self.watch.check()
            self.threads = max(sum(self.client.nthreads().values()), 1)
            # With a task in reserve, a worker need not wait for a round trip to the client.
            self.reserve = self.threads
            self.next_check = time.monotonic() + self.interval

    def cancel(self) -> None:
        # Unlike `cancel`, this does not wait for a scheduler that may be gone.
        for future in self.running.values():
            future.release()


@contextmanager
def current_runner(array: Any) -> Iterator[TaskRunner]:
    """Yield a runner for the scheduler that would compute the array.

    On exit, tasks that have not begun are cancelled.
    """
    get = get_scheduler(collections=[array])
    with ExitStack() as stack:
        if hasattr(client := getattr(get, "__self__", None), "nthreads"):
            runner: TaskRunner = (on_cluster := ClusterRunner(client))
            stack.enter_context(on_cluster.watch.naming_the_loss())
            runner.check()
        else:
            runner = _local_runner(get, stack)
        stack.callback(runner.cancel)
        yield runner


def _local_runner(get: Callable[[Graph, Any], Any], stack: ExitStack) -> TaskRunner:
    workers = dask.config.get("num_workers", None) or CPU_COUNT
    is_pooled = get in (dask.threaded.get, dask.multiprocessing.get)
    pool = dask.config.get("pool" if is_pooled else "scheduler", None)
    if not isinstance(pool, Executor):
        if not is_pooled:
            return TaskRunner(lambda graph, key: _finished(get(graph, key)), 1)
        pool = stack.enter_context(ThreadPoolExecutor(workers) if get is dask.threaded.get else _processes(workers))
    if isinstance(pool, ThreadPoolExecutor):
        return TaskRunner(lambda graph, key: pool.submit(_compute, graph, key), workers)
    return TaskRunner(lambda *task: pool.submit(_compute_pickled, cloudpickle.dumps(task)), workers)


def _processes(workers: int) -> Executor:
    """Return a process pool.

    Dask's own scheduler would start new processes for each graph, and pass each chunk through this one.
    """
    initializer = dask.config.get("multiprocessing.initializer", None)
    return ProcessPoolExecutor(workers, dask.multiprocessing.get_context(), _begin_process, (initializer,))


def _begin_process(initializer: Callable[[], object] | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent ends the work.
    if initializer is not None:
        initializer()


def _compute(graph: Graph, key: Any) -> Any:
    # Dask's global callbacks cannot be shared by graphs that run at the same time.
    return dask.get(graph, key, callbacks=[])


def _compute_pickled(task: bytes) -> Any:
    return _compute(*cloudpickle.loads(task))


def _finished(result: Any) -> Future[Any]:
    future: Future[Any] = Future()
    future.set_result(result)
    return future
