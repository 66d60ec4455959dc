"""The output files of `field`. They are written under temporary names, and all renamed at the end."""

import math
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from gridway.base.arrays import Floats
from gridway.base.atomic_write import replacing
from gridway.base.errors import ArgumentError
from gridway.cli.solve.out_files import file_identity, inputs_of
from gridway.cli.values import bad_value
from gridway.formats.extras import from_extra
from gridway.formats.geo.windows import Window
from gridway.formats.geo.writing import Write, geotiff_writer, npy_writer, replace_sidecars, sidecar_names
from gridway.puzzle.frame import Frame, is_staggered
from gridway.render.picture import SUFFIXES

GEOTIFFS = (".tif", ".tiff")
ARRAYS = (*GEOTIFFS, ".npy")


@dataclass(frozen=True)
class ResultPart:
    """One window of the result."""

    window: Window
    distance: Floats
    nearest: NDArray[Any] | None = None


def _with_repeats(parts: Iterable[ResultPart], width: int, repeated: int) -> Iterator[ResultPart]:
    """Yield the parts, and copies of their first columns if the raster spans more than 360 degrees."""
    for part in parts:
        yield part
        rows, cols = part.window
        if (count := min(cols.stop, repeated) - cols.start) > 0:
            nearest = None if part.nearest is None else part.nearest[:, :count]
            yield ResultPart(
                (rows, slice(width + cols.start, width + cols.start + count)), part.distance[:, :count], nearest
            )


def suffix_of(name: str | None) -> str:
    return PurePath(name or "").suffix.lower()


class Outputs:
    def __init__(self, out: str | None, nearest: str | None) -> None:
        self.out, self.nearest = out, nearest
        self.is_picture = suffix_of(out) in SUFFIXES
        self.names = {flag: name for flag, name in (("--out", out), ("--nearest", nearest)) if name is not None}
        self.temporaries: dict[str, BinaryIO] = {}
        self._sidecars: dict[str, dict[str, bytes]] = {
            name: {} for name in self.names.values() if suffix_of(name) in GEOTIFFS
        }

    @property
    def folder(self) -> str:
        """The folder of the first output, which is known to be writable."""
        return os.path.dirname(os.path.realpath(next(iter(self.names.values()))))

    def check_names(self, file: str, format: str | None, other_inputs: Sequence[str | None]) -> None:
        if not self.names:
            raise ArgumentError("name a file for the totals with --out, or for the zones with --nearest")
        others = [0 if name == "-" else name for name in other_inputs if name is not None]
        inputs = {file_identity(name) for name in (*inputs_of(file, format), *others)}
        for flag, name in self.names.items():
            allowed = (*ARRAYS, *SUFFIXES) if flag == "--out" else ARRAYS
            if suffix_of(name) not in allowed:
                raise bad_value(flag, f"a name that ends in {', '.join(allowed[:-1])} or {allowed[-1]}", name)
            for replaced in [name, *sidecar_names(name)] if name in self._sidecars else [name]:
                if file_identity(replaced) in inputs:
                    raise ArgumentError(f"{flag} would overwrite the input {replaced}; choose another name")
            if suffix_of(name) in ARRAYS and os.path.exists(name) and not os.path.isfile(name):
                raise ArgumentError(f"{flag} needs a regular file, and {name} is not one")
        if len({file_identity(name) for name in self.names.values()}) < len(self.names):
            raise ArgumentError("--out and --nearest name the same file")
        if self._sidecars:
            from_extra("rasterio", "geo", "a GeoTIFF")

    def check_map(self, shape: tuple[int, ...], frame: Frame | None) -> None:
        if self._sidecars and (len(shape) != 2 or is_staggered(frame)):
            raise ArgumentError("a GeoTIFF holds a 2-D map of rectangular cells; write this one as .npy")

    @contextmanager
    def temporary_files(self) -> Iterator[None]:
        """Open a temporary file for each output. Replace the outputs only if the block ends without an error."""
        with ExitStack() as stack:
            self.temporaries = {name: stack.enter_context(replacing(name)) for name in self.names.values()}
            yield
            for name, temporary in self.temporaries.items():
                with naming_file(name):
                    temporary.flush()
        # An old .aux.xml, .aux, .ovr or .msk file would describe the new GeoTIFF wrongly.
        for name, sidecars in self._sidecars.items():
            replace_sidecars(name, sidecars)

    def write(
        self, parts: Iterable[ResultPart], shape: tuple[int, ...], repeated: int, frame: Frame | None, jobs: int
    ) -> tuple[int, float]:
        """Write the arrays. Return the number of cells reached and the largest total."""
        reached, farthest = 0, 0.0
        parts, shape = _with_repeats(parts, shape[-1], repeated), (*shape[:-1], shape[-1] + repeated)
        with ExitStack() as stack:
            # A float32 would round whole totals past 2**24.
            write_distance, write_nearest = (
                stack.enter_context(self._writer(name, shape, dtype, frame, jobs))
                for name, dtype in ((self.out, "float64"), (self.nearest, "int32"))
            )
            for part in parts:
                write_distance(part.window, part.distance)
                if part.nearest is not None:
                    write_nearest(part.window, part.nearest)
                is_reached = part.distance < math.inf
                reached += int(np.count_nonzero(is_reached))
                farthest = float(part.distance.max(where=is_reached, initial=farthest))
        return reached, farthest

    @contextmanager
    def _writer(
        self, name: str | None, shape: tuple[int, ...], dtype: str, frame: Frame | None, jobs: int
    ) -> Iterator[Write]:
        if name is None or suffix_of(name) not in ARRAYS:
            yield lambda window, values: None
            return
        temporary = self.temporaries[name]
        if name in self._sidecars:
            writer = geotiff_writer(temporary.name, shape, dtype, frame, self._sidecars[name], jobs)
        else:
            writer = npy_writer(temporary, shape, np.dtype(dtype))

        def write(window: Window, values: NDArray[Any]) -> None:
            with naming_file(name):
                write_window(window, values)

        stack = ExitStack()
        with naming_file(name):
            write_window = stack.enter_context(writer)
        try:
            yield write
        finally:
            with naming_file(name):  # After a failed write, closing raises the same error again.
                stack.close()


@contextmanager
def naming_file(file: str) -> Iterator[None]:
    """Make a failed write name the user's file instead of a temporary one."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), file) from None
