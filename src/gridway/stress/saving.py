"""Saves a failing input and its answer under the first unused name."""

import os
from contextlib import ExitStack, suppress
from itertools import count

from gridway.base.atomic_write import replacing


def save_hack(folder: str, text: str, expected: str) -> list[str]:
    """Write `hack-000.in` and `.out`, or the next pair of unused names, and return their paths."""
    os.makedirs(folder or ".", exist_ok=True)
    for number in count():
        paths = [os.path.join(folder, f"hack-{number:03}.{ending}") for ending in ("in", "out")]
        with suppress(FileExistsError), ExitStack() as undo:
            # Create the files first, so that two searches in one folder cannot choose the same names.
            for path in paths:
                open(path, "xb").close()
                undo.callback(os.unlink, path)
            for path, content in zip(paths, (text, expected), strict=True):
                with replacing(path) as file:
                    file.write(content.encode())
            undo.pop_all()
            break
    return paths
