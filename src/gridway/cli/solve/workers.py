"""Run a job on many files: in this process, in a process pool, or on a Dask cluster."""

import os
import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from types import FrameType
from typing import TYPE_CHECKING

from gridway.base.chunked_map import cells_in_file, map_in_chunks, names_a_descriptor
from gridway.base.errors import ArgumentError
from gridway.cli.messages import fail, warn
from gridway.cli.solve.job import FileResult, SolveJob
from gridway.formats.extras import how_to_install
from gridway.search.batches import MAX_WORKERS

if TYPE_CHECKING:
    from concurrent.futures import Executor
    from multiprocessing.connection import Connection

# An input file and its output file.
Task = tuple[str, str | None]

CHUNKS_PER_WORKER = 4
SECONDS_TO_CONNECT = 10
SECONDS_BETWEEN_INTERRUPTS = 0.05


@contextmanager
def outcomes(job: SolveJob, tasks: list[Task], jobs: int, scheduler: str | None) -> Iterator[Iterator[FileResult]]:
    """Yield an iterator over the results of the tasks, in order."""
    run = partial(_run, job)
    if scheduler is None and min(jobs, len(tasks)) == 1:
        yield map(run, tasks)
        return
    if any(file == "-" for file, _ in tasks):
        raise ArgumentError("workers cannot read standard input; leave out -j and --scheduler")
    # Only this process can read its own descriptors. Try a closed one now, before the pool reuses its number.
    local = {task for task in tasks if names_a_descriptor(task[0])}
    not_open = {task: run(task) for task in local if not os.path.exists(task[0])}
    with _processes(min(jobs, len(tasks), MAX_WORKERS)) if scheduler is None else cluster(scheduler) as (pool, size):
        if scheduler is None and _workers_are_forked():
            local = set(not_open)
        remote = (task for task in tasks if task not in local)
        answers = map_in_chunks(run, remote, lambda task: cells_in_file(task[0]), pool, CHUNKS_PER_WORKER * size, warn)
        yield (not_open.get(task) or run(task) if task in local else next(answers) for task in tasks)


def _workers_are_forked() -> bool:
    """Return True if workers are forked, and so share this process's open files."""
    import multiprocessing

    return multiprocessing.get_start_method() == "fork"


def _run(job: SolveJob, task: Task) -> FileResult:
    return job.run(*task)


@contextmanager
def _processes(count: int) -> Iterator[tuple["Executor", int]]:
    import multiprocessing
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    # Windows cannot wait for more processes than this.
    count = min(count, 61) if os.name == "nt" else count
    stop, stopper = multiprocessing.Pipe(duplex=False)
    with stop, stopper, ProcessPoolExecutor(count, initializer=_watch_parent, initargs=(stop,)) as pool:
        try:
            yield pool, count
        except BrokenExecutor:
            fail("a worker process died, perhaps because it ran out of memory; try a smaller -j")
        finally:
            stopper.send(None)


def _watch_parent(stop: "Connection") -> None:
    """Make this worker abandon its mazes once `stop` is readable, and exit if the parent process is killed.

    Only the work on a maze is interrupted, because the pool would wait forever for the rest of a half-sent result.
    """
    import multiprocessing
    from multiprocessing.connection import wait

    command = multiprocessing.parent_process()
    assert command is not None

    def interrupt(_: int, frame: FrameType | None) -> None:
        if stop.poll() and any(caller.f_code is _run.__code__ for caller, _ in traceback.walk_stack(frame)):
            raise KeyboardInterrupt

    def watch() -> None:
        wait([stop, command.sentinel])
        while not wait([command.sentinel], SECONDS_BETWEEN_INTERRUPTS):
            if sys.platform == "win32":
                signal.raise_signal(signal.SIGINT)
            else:
                # A signal sent to the thread also interrupts a blocking read.
                signal.pthread_kill(solver, signal.SIGINT)
        os._exit(1)

    solver = threading.get_ident()
    signal.signal(signal.SIGINT, interrupt)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def cluster(address: str) -> Iterator[tuple["Executor", int]]:
    """Connect to a Dask scheduler. Yield the client and its number of threads."""
    import logging
    from concurrent.futures import CancelledError

    from gridway.base.dask_watch import SchedulerLostError

    try:
        import distributed
    except ImportError:
        needs, command = how_to_install("dask")
        fail(f"--scheduler {needs}, which is part of Dask; {command}")
    # Dask would follow our message about a lost scheduler with tracebacks of its own.
    logging.disable(logging.ERROR)
    try:
        client = distributed.Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        fail(f"no Dask scheduler answers at {address}: {error}")
    with client:
        threads = sum(client.nthreads().values())
        if threads == 0:
            fail(f"the Dask scheduler at {address} has no workers")
        try:
            yield client, threads
        except distributed.KilledWorker:
            fail("a task killed every worker that tried it, perhaps because it ran out of memory")
        except SchedulerLostError as error:
            fail(error)
        except CancelledError:
            fail(
                f"the Dask scheduler at {address} dropped the work, or could not load it; do the workers have gridway?"
            )
