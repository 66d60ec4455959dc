"""Text as a stream of numbered lines, so that every message can name its place."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import count
from typing import BinaryIO, TextIO

from gridway.base.errors import FormatError, LimitError
from gridway.base.limits import MAX_CELLS

# A line's number, counted from 1, and its text.
Line = tuple[int, str]

MAX_LINE_LENGTH = 2**24
MAX_ROWS = 2_000_000

_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")


def numbered_lines(stream: TextIO) -> Iterator[Line]:
    """Yield lines without their endings, refusing one that is endless or was not decoded.

    Opened with `errors="surrogateescape"`, a stream gives up every line before the undecodable one.
    """
    for number in count(1):
        text = stream.readline(MAX_LINE_LENGTH + 1)
        if not text:
            return
        text = text.removesuffix("\n")
        if not text.isascii() and (found := _UNDECODED_BYTE.search(text)):
            raise _not_utf8(ord(found[0]) - 0xDC00, number)
        if len(text) > MAX_LINE_LENGTH:
            raise FormatError(f"the line is past the limit of {MAX_LINE_LENGTH:,} characters", number)
        yield number, text


def decoded(data: bytes | bytearray) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise _not_utf8(error.object[error.start], error.object.count(b"\n", 0, error.start) + 1) from None


def _not_utf8(byte: int, line: int) -> FormatError:
    return FormatError(f"byte 0x{byte:02x} is not UTF-8; save the input as UTF-8 text", line)


def collect_rows(rows: Iterable[Line]) -> list[Line]:
    """Gather the rows of one maze, stopping as soon as they are more than a maze may have."""
    collected: list[Line] = []
    cells = 0
    for row in rows:
        collected.append(row)
        cells += len(row[1])
        if cells > MAX_CELLS or len(collected) > MAX_ROWS:
            raise FormatError(f"the maze is past the limit of {MAX_ROWS:,} rows or {MAX_CELLS:,} cells", row[0])
    return collected


def joined(lines: list[Line]) -> str:
    return "\n".join([text for _, text in lines])


def check_length(file: BinaryIO, most: int, kind: str) -> None:
    """Refuse a file on disk that is too long, without reading it. A pipe's length is 0."""
    if os.fstat(file.fileno()).st_size > most:
        raise LimitError(f"the file is past the limit of {most:,} bytes for {kind}")


def read_up_to(file: BinaryIO, most: int) -> bytearray:
    """Read in pieces, so that memory follows what is there and not what was asked for."""
    data = bytearray()
    while piece := file.read(min(most - len(data), 2**22)):
        data += piece
    return data


def read_whole(file: BinaryIO, most: int, kind: str) -> bytearray:
    check_length(file, most, kind)
    data = read_up_to(file, most + 1)
    if len(data) > most:
        raise LimitError(f"the input is past the limit of {most:,} bytes for {kind}")
    return data
