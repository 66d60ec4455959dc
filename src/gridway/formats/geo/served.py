"""Gives GDAL access to one file through Python, so that it sees no other file and hides no failed read or write."""

import io
import os
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import rasterio
from rasterio.abc import FileContainer

NAME = "raster.data"
# The filters of warnings are shared by all threads.
_OPENING = threading.Lock()


@contextmanager
def served(path: str, sidecars: dict[str, bytes], mode: str, **options: Any) -> Iterator[Any]:
    """A rasterio dataset for the file. GDAL sees `sidecars` beside it, and any that it writes are put there.

    Do not use it in the main thread: GDAL would discard a KeyboardInterrupt raised while it calls Python.

    Raises:
        OSError: A read or a write failed.
    """
    folder = _Folder(path, sidecars, is_new=mode == "w")
    try:
        with ExitStack() as stack:
            with _OPENING, warnings.catch_warnings(action="ignore", category=rasterio.errors.NotGeoreferencedWarning):
                raster = stack.enter_context(rasterio.open(f"folder/{NAME}", mode, opener=folder, **options))
            yield raster
    finally:
        if folder.errors:
            raise folder.errors[0]


class _File(io.FileIO):
    """A file that records errors, since an exception cannot pass through GDAL. After an error, it writes nothing."""

    errors: list[OSError]

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        try:
            return super().seek(offset, whence)
        except (OSError, OverflowError):  # A damaged offset. Make the next read return nothing.
            return super().seek(0, os.SEEK_END)

    def read(self, size: int | None = -1) -> bytes:
        try:
            return super().read(min(size or 0, os.fstat(self.fileno()).st_size))
        except OSError as error:
            self.errors.append(error)
            return b""

    def write(self, data: Any) -> int:
        rest = view = memoryview(data)
        try:
            while rest and not self.errors:
                rest = rest[super().write(rest) :]
        except OSError as error:
            self.errors.append(error)
        return len(view)  # Report success, or libtiff would print its own message.


class _Sidecar(io.BytesIO):
    sidecars: dict[str, bytes]
    name: str

    def close(self) -> None:
        if not self.closed:
            self.sidecars[self.name] = self.getvalue()
        super().close()


class _Folder(FileContainer):  # type: ignore[misc]
    def __init__(self, path: str, sidecars: dict[str, bytes], *, is_new: bool) -> None:
        self._path, self._sidecars, self._is_new = path, sidecars, is_new
        self._size = os.path.getsize(path)
        self.errors: list[OSError] = []

    def open(self, path: str, mode: str = "rb", **_: Any) -> Any:
        name = os.path.basename(path)
        if "w" not in mode:
            self.size(path)
        if name == NAME:
            try:
                file = _File(self._path, "r+" if self._is_new else "r")
            except OSError as error:
                self.errors.append(error)
                raise
            file.errors = self.errors
            return file
        sidecar = _Sidecar(b"" if "w" in mode else self._sidecars[name])
        sidecar.sidecars, sidecar.name = self._sidecars, name
        return sidecar

    def size(self, path: str) -> int:
        if not self.isfile(path):
            raise FileNotFoundError(path)
        name = os.path.basename(path)
        return self._size if name == NAME else len(self._sidecars[name])

    def isfile(self, path: str) -> bool:
        return os.path.basename(path) in self.ls(path)

    def isdir(self, path: str) -> bool:
        return False

    def ls(self, path: str) -> list[str]:
        return [*self._sidecars] if self._is_new else [NAME, *self._sidecars]

    def mtime(self, path: str) -> int:
        return 0

    def rm(self, path: str) -> None:
        self._sidecars.pop(os.path.basename(path), None)
