"""Writing a file so that a failure leaves no partial file and does not damage the old one."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from gridway.base.errors import ArgumentError


def file_name(path: object) -> str:
    """Return a path as a string. A number is rejected, since `open` would treat it as a file descriptor."""
    if not isinstance(path, str | os.PathLike) or "\0" in (name := os.fsdecode(path)):
        raise ArgumentError(f"a file is named by a string or a path, not {path!r:.60}")
    return name


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Open a binary file that replaces `path` only if the block ends without an error.

    A link is followed, and an old file's permissions are kept. A device or a pipe is written to directly.

    Raises:
        OSError: The file cannot be written. The error names `path`, not the temporary file.
    """
    if not os.path.basename(path):
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), os.fspath(path))
    target = os.path.realpath(path)
    temporary = os.path.join(os.path.dirname(target), f".gridway-{os.urandom(8).hex()}.tmp")
    old_mode = os.stat(path).st_mode if os.path.exists(path) else None
    if old_mode is not None and not stat.S_ISREG(old_mode):
        with open(path, "wb") as file:
            yield file
        return
    try:
        if old_mode is not None:
            # Fail if the old file is read-only. A rename alone would succeed.
            os.close(os.open(path, os.O_WRONLY))
        with open(temporary, "xb") as file:
            if old_mode is not None:
                os.chmod(temporary, stat.S_IMODE(old_mode))
            yield file
        os.replace(temporary, target)
    except BaseException as error:
        with suppress(OSError):
            os.unlink(temporary)
        if isinstance(error, OSError) and error.errno and error.filename in (temporary, None):
            raise OSError(error.errno, error.strerror, os.fspath(path)) from None
        raise
