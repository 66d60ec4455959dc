"""Waiting for another thread or process so that Ctrl-C still works."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from concurrent.futures import Future

SECONDS_BETWEEN_SIGNALS = 0.1


def wait_for(future: "Future[Any]") -> None:
    """Wait for a future in short intervals. On Windows, a wait with no timeout ignores signals."""
    from concurrent.futures import wait

    while not future.done():
        wait([future], SECONDS_BETWEEN_SIGNALS)
