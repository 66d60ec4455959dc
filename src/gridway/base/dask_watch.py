"""Monitoring a Dask cluster, since its futures do not report a lost scheduler or a lack of workers."""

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
        """Wait, checking the cluster. If the scheduler dies during a fetch, the future itself never finishes."""
        while not future.done() and not wait([future], SECONDS_BETWEEN_CHECKS).done:
            self.check()

    def check(self) -> None:
        """Raise an error if the scheduler is lost, and warn once if its last worker has left."""
        if self._is_disconnected():
            raise self._lost_error()
        has_workers = bool(self.client.nthreads())
        if self.had_workers and not has_workers:
            self.warn(f"{self.name} has no workers; waiting for one to join")
        self.had_workers = has_workers

    @contextmanager
    def naming_the_loss(self) -> Iterator[None]:
        """Turn the various errors that Dask raises for a lost scheduler into `SchedulerLostError`."""
        try:
            yield
        except Exception as error:
            if isinstance(error, CommClosedError) or self._is_disconnected():
                raise self._lost_error() from None
            raise

    def _is_disconnected(self) -> bool:
        return self.sentinel is None or self.sentinel.cancelled() or self.client.status != "running"

    def _lost_error(self) -> SchedulerLostError:
        return SchedulerLostError(f"lost the connection to {self.name}")
