"""Waiting for another thread or process in a way that Ctrl-C can end."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from concurrent.futures import Future

SECONDS_BETWEEN_SIGNALS = 0.1


def wait_for(future: "Future[Any]") -> None:
    """On Windows, a wait with no timeout is deaf to signals."""
    from concurrent.futures import wait

    while not future.done():
        wait([future], SECONDS_BETWEEN_SIGNALS)
