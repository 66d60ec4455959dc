"""Reads the `elevation` argument of `load`: a raster, a .npy file, a table or an array.

Nodata and empty cells are walls, and a band's scale and offset apply. A CSV file may have a title, column names and
decimal commas.
"""

import io
import math
import os
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridway.base.atomic_write import file_name
from gridway.base.errors import ArgumentError, FormatError, argument
from gridway.base.limits import check_size
from gridway.base.wording import shown
from gridway.formats.geo.band import ALL_NUMBERS
from gridway.formats.geo.data_array import decoded, flat_raster, frame_of, is_data_array, map_dims
from gridway.formats.geo.heights import Heights
from gridway.formats.geo.raster import read_raster_heights
from gridway.formats.tables.delimited import rows_of_numbers
from gridway.formats.tables.npy import read_array
from gridway.model.surface import heights_of
from gridway.puzzle.text.legend import Legend
from gridway.puzzle.text.lines import collect_rows, numbered_lines


def read_heights(elevation: Any, format_of: Callable[[io.BufferedReader, str], str]) -> Heights:
    """Read heights from an array or a file. `format_of` returns the format, given an open file and its name."""
    if is_data_array(elevation):
        flat = flat_raster(elevation, "elevation")
        flat = flat.transpose(*map_dims(flat))
        return Heights(np.asarray(decoded(flat, "elevation")), frame_of(flat), flat.attrs.get("units"))
    if not isinstance(elevation, str | os.PathLike):
        return Heights(heights_of(elevation))
    name = file_name(elevation)
    with open(name, "rb") as file:
        try:
            return _read_file(file, format_of(file, name))
        except FormatError as error:
            place = f"the elevation {os.path.basename(name)!r}" + (f", line {error.line}" if error.line else "")
            raise FormatError([f"{place}: ", *error.phrase]) from None


def check_not_costs(elevation: Any, name: str | None, legend: Legend) -> None:
    """Require a legend if a raster is its own elevation, since its heights would be read as costs."""
    is_file = name is not None and isinstance(elevation, str | os.PathLike)
    if is_file and not (legend.floor or legend.costs) and os.path.samefile(elevation, str(name)):
        raise ArgumentError(
            "the raster is also the elevation, so its heights would be read as costs",
            advice=["for a cost of 1 on flat ground, pass ", argument("legend", {"floor": ALL_NUMBERS})],
        )


def _read_file(file: io.BufferedReader, format: str) -> Heights:
    if format == "npy":
        return Heights(heights_of(read_array(file)[0]))
    if format in ("csv", "text"):
        return Heights(_read_table(file))
    if format == "asc" or file.peek(2)[:2] in (b"II", b"MM"):
        return read_raster_heights(file, "AAIGrid" if format == "asc" else "GTiff")
    raise FormatError("the elevation must be a GeoTIFF, an ESRI ASCII grid, a .npy file or a CSV file")


def _read_table(file: io.BufferedReader) -> NDArray[np.float64]:
    """Read rows of numbers. An empty cell becomes NaN."""
    with io.TextIOWrapper(file, encoding="utf-8-sig", errors="surrogateescape") as stream:
        lines = collect_rows(numbered_lines(stream))
    rows: list[NDArray[np.float64]] = []
    for line, cells in rows_of_numbers(lines):
        if rows and len(cells) != len(rows[0]):
            raise FormatError(f"this row has {len(cells):,} cells, but the first has {len(rows[0]):,}", line)
        check_size((len(rows) + 1, len(cells)))
        rows.append(np.array([_height(cell.strip(), line) for cell in cells]))
    if not rows:
        raise FormatError("no row of the file holds numbers")
    return np.stack(rows)


def _height(cell: str, line: int) -> float:
    try:
        return float(cell) if cell else math.nan
    except ValueError:
        raise FormatError(f"{shown(cell)} is not a number like -12.5, or an empty cell for a wall", line) from None
