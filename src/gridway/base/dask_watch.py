"""Waiting on Dask's executor, whose futures alone tell of neither a lost scheduler nor a lack of workers."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, wait
from contextlib import contextmanager
from typing import Any

SECONDS_BETWEEN_CHECKS = 1.0


class SchedulerLostError(ConnectionError, CancelledError):
    """Also a `CancelledError`, which is what Dask itself gives for the work that it knows to be lost."""


class DaskWatch:
    """Keeps an eye on the cluster behind a `distributed.Client`."""

    def __init__(self, client: Any, warn: Callable[[str], None]) -> None:
        self.client, self.warn = client, warn
        self.name = f"the Dask scheduler at {client.scheduler.address}" if client.scheduler else "the Dask scheduler"
        # A client that connects again has dropped its work, so only this first connection counts.
        self.connection = client.scheduler_comm

    def wait_for(self, future: Future[Any]) -> None:
        """If the scheduler dies while a result is fetched, Dask only logs the error, and the future never ends."""
        had_workers = True
        while not future.done() and not wait([future], SECONDS_BETWEEN_CHECKS).done:
            self._check_connection()
            has_workers = bool(self.client.nthreads())
            if had_workers and not has_workers:
                self.warn(f"{self.name} has no workers; waiting for one to join")
            had_workers = has_workers

    @contextmanager
    def naming_the_loss(self) -> Iterator[None]:
        """Dask's own error for a lost scheduler depends on what it was doing at the time."""
        try:
            yield
        except Exception:
            self._check_connection()
            raise

    def _check_connection(self) -> None:
        if self.connection is None or self.client.scheduler_comm is not self.connection or self.connection.closed():
            raise SchedulerLostError(f"lost the connection to {self.name}") from None
