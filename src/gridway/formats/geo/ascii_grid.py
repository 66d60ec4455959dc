"""Validates an ESRI ASCII grid before GDAL reads it, since GDAL reads any word as 0 and ignores extra cells."""

import re

import numpy as np

from gridway.base.errors import FormatError
from gridway.base.limits import check_size
from gridway.base.wording import quoted

SETTINGS = (
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
)
# As in GDAL, the decimal mark may be a comma.
NUMBER = rb"(?:[-+]?(?:\d++[.,]?\d*+|[.,]\d++)(?:[eE][-+]?\d++)?|(?i:-?nan|[-+]?inf))(?!\S)"
CELLS = re.compile(rb"(?:\s*+" + NUMBER + rb")*+\s*+")
SETTING = re.compile(rb"\s*+(?!" + NUMBER + rb")([A-Za-z_]{1,40})[ \t]+(\S{1,60})")
FIRST_SETTING = re.compile(rb"(?i)\b(?:(north):|n(?:cols|rows)\s+\d)")
HEAD_BYTES = 4096
CHUNK_BYTES = 2**22


def checked_ascii_grid(text: bytearray) -> bytearray:
    """Validate the grid and return it, changed in place to have a standard header and no title."""
    if not (first := FIRST_SETTING.search(text, 0, HEAD_BYTES)):
        raise FormatError("an ESRI ASCII grid begins with a header such as 'ncols 40' and 'nrows 30'")
    if first[1]:
        raise FormatError(
            "this is a GRASS ASCII grid, which is not supported", advice="export a GeoTIFF with r.out.gdal"
        )
    settings, end = _header(text, first.start())
    rows, cols = (_side(settings, name) for name in ("nrows", "ncols"))
    check_size((rows, cols))
    _check_georeference(settings)
    if (cells := CELLS.match(text, end)) and cells.end() < len(text):
        word = text[cells.end() : cells.end() + 40].split()[0].decode(errors="replace")
        raise FormatError(f"{quoted(word)} is not a number", _line(text, cells.end()))
    if (count := _count_words(text, end)) != rows * cols:
        raise FormatError(f"the header says {rows:,} rows of {cols:,} cells, but {count:,} cells follow")
    # GDAL starts the cells at the first line that has no leading letter. It needs 40 bytes to detect the format.
    text[:end] = "".join(f"{name:<14}{settings[name]}\n" for name in SETTINGS if name in settings).encode() + b" "
    return text


def _header(text: bytearray, end: int) -> tuple[dict[str, str], int]:
    """Return the settings that begin at an offset, and the offset at which they end."""
    settings: dict[str, str] = {}
    while setting := SETTING.match(text, end):
        name, value, end = setting[1].decode().lower(), setting[2].decode(errors="replace"), setting.end()
        if name not in SETTINGS:
            raise FormatError(f"{quoted(name)} is not one of {', '.join(SETTINGS)}", _line(text, end))
        if name in settings:
            raise FormatError(f"{name} is set twice", _line(text, end))
        if not re.fullmatch(NUMBER, setting[2]):
            raise FormatError(f"{name} needs a number, not {quoted(value)}", _line(text, end))
        settings[name] = value.replace(",", ".")
    return settings, end


def _side(settings: dict[str, str], name: str) -> int:
    if not re.fullmatch(r"0*[1-9]\d*(\.0*)?", value := settings.get(name, "")):
        raise FormatError(f"the header needs {name}, a whole number from 1 up")
    return int(value.partition(".")[0])


def _check_georeference(settings: dict[str, str]) -> None:
    sizes = [float(settings.get(name, 0)) for name in (["cellsize"] if "cellsize" in settings else ["dx", "dy"])]
    if not all(size > 0 for size in sizes):
        raise FormatError("the header needs a cellsize above 0, or dx and dy")
    if {name for name in settings if "ll" in name[1:3]} not in ({"xllcorner", "yllcorner"}, {"xllcenter", "yllcenter"}):
        raise FormatError("the header needs xllcorner and yllcorner, or xllcenter and yllcenter")


def _count_words(text: bytearray, start: int) -> int:
    """Count the words that begin after an offset."""
    count, codes = 0, np.frombuffer(text, np.uint8)
    for offset in range(start, len(text), CHUNK_BYTES):
        is_space = codes[offset : offset + CHUNK_BYTES + 1] <= ord(" ")
        count += int(np.count_nonzero(is_space[:-1] & ~is_space[1:]))
    return count


def _line(text: bytearray, offset: int) -> int:
    return text.count(b"\n", 0, offset) + 1
