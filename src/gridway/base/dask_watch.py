"""Waiting on a Dask cluster, whose futures alone report neither a lost scheduler nor a lack of workers."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, wait
from contextlib import contextmanager
from typing import Any

from distributed.comm import CommClosedError

SECONDS_BETWEEN_CHECKS = 1.0


class SchedulerLostError(ConnectionError, CancelledError):
    """Also a `CancelledError`, which is what Dask itself raises for work that it knows to be lost."""


class DaskWatch:
    """Monitors the cluster behind a `distributed.Client`."""

    def __init__(self, client: Any, warn: Callable[[str], None]) -> None:
        self.client, self.warn, self.had_workers = client, warn, True
        self.name = f"the Dask scheduler at {client.scheduler.address}" if client.scheduler else "the Dask scheduler"
        # A client that loses its connection cancels all its futures, even if it then connects again.
        self.sentinel = client.submit(int, pure=False) if client.status == "running" else None

    def wait_for(self, future: Future[Any]) -> None:
        """If the scheduler dies while a result is fetched, Dask only logs the error, and the future never ends."""
        while not future.done() and not wait([future], SECONDS_BETWEEN_CHECKS).done:
            self.check()

    def check(self) -> None:
        """Raise an error if the scheduler is lost, and warn once if its last worker has left."""
        if self._is_disconnected():
            raise self._loss()
        has_workers = bool(self.client.nthreads())
        if self.had_workers and not has_workers:
            self.warn(f"{self.name} has no workers; waiting for one to join")
        self.had_workers = has_workers

    @contextmanager
    def naming_the_loss(self) -> Iterator[None]:
        """Dask's own error for a lost scheduler depends on what it was doing at the time."""
        try:
            yield
        except Exception as error:
            if isinstance(error, CommClosedError) or self._is_disconnected():
                raise self._loss() from None
            raise

    def _is_disconnected(self) -> bool:
        return self.sentinel is None or self.sentinel.cancelled() or self.client.status != "running"

    def _loss(self) -> SchedulerLostError:
        return SchedulerLostError(f"lost the connection to {self.name}")
