"""Read a GeoTIFF band as a Dask array, and run one task per window."""

import tempfile
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, closing, suppress
from functools import partial
from typing import Any
from uuid import uuid4

import dask.array as da
import numpy as np
from dask.optimization import cull

from gridway.cli.field.outputs import naming_file
from gridway.cli.progress import progress
from gridway.formats.geo.band import Survey, check_surveys
from gridway.formats.geo.large import Band
from gridway.formats.geo.windows import DiskArray, Window, windows
from gridway.raster.scheduling import current_runner


def results(label: str, tasks: Sequence[tuple[Any, ...]], *arrays: Any) -> Generator[Any]:
    """Run tasks, which may refer to chunks of the arrays, a few at a time. Yield each result when it is ready."""
    graph = {key: task for array in arrays for key, task in array.__dask_graph__().items()}
    waiting = list(reversed(tasks))
    with current_runner(da.empty(0)) as runner, progress(label, len(tasks)) as advance:

        def fill() -> None:
            while waiting and len(runner.running) < runner.width:
                task, key = waiting.pop(), f"field-{uuid4().hex}"
                runner.submit(key, cull(graph, list(task[1:]))[0] | {key: task}, key)

        fill()
        while runner.running:
            result = runner.next_result()[1]
            fill()
            yield result
            advance(1)


def copied_to_disk(band: Band, side: int, folder: str, stack: ExitStack) -> DiskArray:
    """Check the band, and decode it into a temporary file, since the search reads each chunk several times."""
    with naming_file(folder):
        file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115

    @stack.callback
    def close() -> None:
        with suppress(OSError):  # Closing would repeat a write that has failed.
            file.close()

    copy = DiskArray(file, band.shape, band.dtype)

    def store(window: Window) -> Survey | None:
        values, survey = band.read(window)
        with naming_file(f"a temporary file in {folder}"):
            copy[window] = values
        return survey

    _check(band, side, store)
    return copy


def on_workers(band: Band, side: int) -> Any:
    """Check the band, and return an array whose chunks the workers read from the file."""
    _check(band, side, partial(_survey, band))
    size = band.window_size(side)
    array = da.from_array(band, size, name=False, meta=np.empty((0, 0), band.dtype), inline_array=True)
    # A strip spans many chunks, so the workers keep the chunks instead of decoding it again for each.
    return array if size == (side, side) else array.rechunk(side, method="tasks").persist()


def _survey(band: Band, window: Window) -> Survey | None:
    return band.read(window)[1]


def _check(band: Band, side: int, survey: Callable[[Window], Survey | None]) -> None:
    tasks = [(partial(survey, window),) for window in windows(band.shape, band.window_size(side))]
    surveys = []
    with closing(results("Reading", tasks)) as found:
        for each in filter(None, found):
            surveys.append(each)
            if each.invalid or each.free_edge:
                break
    if surveys:
        check_surveys(surveys)
