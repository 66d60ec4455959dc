"""NumPy's `.npy` files. Nothing is unpickled, and the header is checked before the data is read."""

import io
import math
import sys
import warnings
from typing import Any, BinaryIO

import numpy as np
from numpy.lib import format as npy_format
from numpy.typing import NDArray

from gridway.base.errors import FormatError, GridwayError
from gridway.base.limits import check_size
from gridway.formats.tables.cells import Codes, characters_maze, numbers_maze
from gridway.formats.tables.nested_lists import counting_rows, rows_maze
from gridway.puzzle.maze import Maze
from gridway.puzzle.origin import Origin
from gridway.puzzle.text.legend import Legend
from gridway.puzzle.text.lines import read_up_to
from gridway.puzzle.text.preamble import without_keys_line

MAX_HEADER_BYTES = 2**14


def read_npy(file: BinaryIO, legend: Legend, rules: dict[str, Any], origin: Origin) -> Maze:
    array, rest = read_array(file)
    legend = _with_stated_keys(rest, legend)
    if array.dtype.kind in "US" and array.ndim == 2 and (codes := _codes(array)) is not None:
        with counting_rows():
            return characters_maze(codes, legend, rules, origin)
    if array.dtype.kind == "S":
        array = np.strings.decode(array, "latin-1")
    if array.dtype.kind != "U":
        return numbers_maze(array, legend, rules, origin)
    return rows_maze(array.tolist(), legend, rules, origin)


def _codes(array: NDArray[Any]) -> Codes | None:
    """The code of each cell's character, unless a cell has several."""
    unit = "u1" if array.dtype.kind == "S" else f"{array.dtype.str[0]}u4"
    codes = np.ascontiguousarray(array).view(unit).reshape(*array.shape, -1)
    return None if codes[..., 1:].any() else codes[..., 0].astype(np.uint32)


def _with_stated_keys(rest: bytes, legend: Legend) -> Legend:
    """Add the keys and doors to the legend, if the file has a second array whose string names them."""
    try:
        second, _ = read_array(io.BytesIO(rest))
    except GridwayError:
        return legend
    return without_keys_line([(1, str(second.flat[0]))], legend)[1]


def read_array(file: BinaryIO) -> tuple[NDArray[Any], bytes]:
    """The first array, and the beginning of what follows it."""
    head = io.BytesIO(read_up_to(file, MAX_HEADER_BYTES))
    shape, is_fortran, dtype = _read_header(head)
    if dtype.kind not in "biufUS" or dtype.itemsize == 0:
        raise FormatError(f"the array must hold real numbers, bools or characters, not {dtype}")
    if not 1 <= len(shape) <= 3 or not all(type(side) is int and side > 0 for side in shape):
        raise FormatError(f"the array's shape is {shape}; a maze has rows of cells, or planes of rows")
    characters = {"U": dtype.itemsize // 4, "S": dtype.itemsize}.get(dtype.kind, 1)
    check_size((*shape, characters) if characters > 1 else shape)

    length = math.prod(shape) * dtype.itemsize
    begun = head.read(length)
    data = read_up_to(file, length - len(begun))
    data[:0] = begun
    if len(data) < length:
        raise FormatError(f"the file is cut short: it has {len(data):,} of its array's {length:,} bytes")
    if dtype.kind == "U" and np.frombuffer(data, f"{dtype.str[0]}u4").max() > sys.maxunicode:
        raise FormatError("the array's characters are not Unicode")
    array = np.frombuffer(data, dtype).reshape(shape, order="F" if is_fortran else "C")
    return array, head.read() + file.read(MAX_HEADER_BYTES)


def _read_header(head: BinaryIO) -> tuple[tuple[int, ...], bool, np.dtype[Any]]:
    try:
        with warnings.catch_warnings(action="ignore"):
            major, _ = npy_format.read_magic(head)
            return (npy_format.read_array_header_1_0 if major == 1 else npy_format.read_array_header_2_0)(head)
    except Exception:  # NumPy parses the header as Python, so a damaged one may raise nearly anything.
        raise FormatError("this is not a .npy file, or its header is damaged") from None
