"""Writing a file so that a failure leaves neither half of it nor a harmed old one."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from gridway.base.errors import ArgumentError


def file_name(path: object) -> str:
    """A caller's path as text. A number is refused, since `open` would take it for a file descriptor."""
    if not isinstance(path, str | os.PathLike) or "\0" in (name := os.fsdecode(path)):
        raise ArgumentError(f"a file is named by a string or a path, not {path!r:.60}")
    return name


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` only if the block ends without an error.

    A link is followed, and an old file's permissions are kept. A device or a pipe is written to directly.

    Raises:
        OSError: The file cannot be written. The error names `path`, never the draft beside it.
    """
    if not os.path.basename(path):
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), os.fspath(path))
    target = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(target), f".gridway-{os.urandom(8).hex()}.tmp")
    old_mode = os.stat(path).st_mode if os.path.exists(path) else None
    if old_mode is not None and not stat.S_ISREG(old_mode):
        with open(path, "wb") as file:
            yield file
        return
    try:
        if old_mode is not None:
            # Renaming would get round a file's being read-only.
            os.close(os.open(path, os.O_WRONLY))
        with open(draft, "xb") as file:
            if old_mode is not None:
                os.chmod(draft, stat.S_IMODE(old_mode))
            yield file
        os.replace(draft, target)
    except BaseException as error:
        with suppress(OSError):
            os.unlink(draft)
        if isinstance(error, OSError) and error.errno and error.filename in (draft, None):
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        raise
