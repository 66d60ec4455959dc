"""Text as a stream of numbered lines, so that every message can name its place."""

import codecs
import os
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, repeat
from typing import BinaryIO, TextIO

from gridway.base.errors import FormatError, LimitError
from gridway.base.limits import MAX_CELLS

# A line's number, counted from 1, and its text.
Line = tuple[int, str]

MAX_LINE_LENGTH = 2**24
MAX_ROWS = 2_000_000
BLOCK_CHARACTERS = 2**16

_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")
_CONTROL_BYTE = re.compile(rb"[\0-\x08\x0e-\x19]")
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


def numbered_lines(stream: TextIO, first: int = 1) -> Iterator[Line]:
    """Yield the lines from number `first` on, without their endings. Reject a line that is too long or not UTF-8.

    Opened with `errors="surrogateescape"`, a stream yields every line before the undecodable one.
    """
    if stream.seekable():
        return chain.from_iterable(_blocks(stream, first))
    # A terminal would need its end typed twice to end a block, and a pipe may never fill one.
    lines = iter(partial(stream.readline, MAX_LINE_LENGTH + 1), "")
    return _checked(enumerate(map(str.removesuffix, lines, repeat("\n")), 1), first)


def _blocks(stream: TextIO, first: int) -> Iterator[Iterable[Line]]:
    number = 1
    while block := stream.read(BLOCK_CHARACTERS) + stream.readline(MAX_LINE_LENGTH + 1):
        texts = block.removesuffix("\n").split("\n")
        needs_no_check = block.isascii() and len(block) <= MAX_LINE_LENGTH and number >= first
        yield enumerate(texts, number) if needs_no_check else _checked(enumerate(texts, number), first)
        number += len(texts)


def _checked(lines: Iterable[Line], first: int) -> Iterator[Line]:
    for number, text in lines:
        if number >= first or len(text) > MAX_LINE_LENGTH:
            yield checked_line(number, text)


def checked_line(number: int, text: str) -> Line:
    if not text.isascii() and (found := _UNDECODED_BYTE.search(text)):
        raise _not_utf8(ord(found[0]) - 0xDC00, number)
    if len(text) > MAX_LINE_LENGTH:
        raise LimitError(f"line {number}: the line is past the limit of {MAX_LINE_LENGTH:,} characters")
    return number, text


def decoded(data: bytes | bytearray) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise _not_utf8(error.object[error.start], error.object.count(b"\n", 0, error.start) + 1) from None


def is_binary(head: bytes) -> bool:
    """Return whether a file's first bytes are neither UTF-8 nor text in another encoding."""
    text = codecs.getincrementaldecoder("utf-8")("surrogateescape").decode(head)
    return bool(_UNDECODED_BYTE.search(text) and _CONTROL_BYTE.search(head)) and not head.startswith(_WIDE_MARKS)


def _not_utf8(byte: int, line: int) -> FormatError:
    return FormatError(f"byte 0x{byte:02x} is not UTF-8; save the input as UTF-8 text", line)


def collect_rows(rows: Iterable[Line]) -> list[Line]:
    """Collect the rows of one maze, and raise LimitError as soon as there are too many."""
    collected: list[Line] = []
    cells = 0
    for row in rows:
        collected.append(row)
        cells += len(row[1])
        if cells > MAX_CELLS or len(collected) > MAX_ROWS:
            raise LimitError(f"line {row[0]}: the maze is past the limit of {MAX_ROWS:,} rows or {MAX_CELLS:,} cells")
    return collected


def joined(lines: list[Line]) -> str:
    """Join the lines, with enough empty lines in front to keep their line numbers."""
    return "\n" * (lines[0][0] - 1 if lines else 0) + "\n".join([text for _, text in lines])


def check_length(file: BinaryIO, limit: int, kind: str) -> None:
    """Reject a file on disk that is too long, without reading it. A pipe's length is 0."""
    if os.fstat(file.fileno()).st_size > limit:
        raise LimitError(f"the file is past the limit of {limit:,} bytes for {kind}")


def read_up_to(file: BinaryIO, limit: int) -> bytearray:
    """Read at most `limit` bytes, in pieces, so that memory use depends on the data and not on the limit."""
    data = bytearray()
    while piece := file.read(min(limit - len(data), 2**22)):
        data += piece
    return data


def read_whole(file: BinaryIO, limit: int, kind: str) -> bytearray:
    check_length(file, limit, kind)
    data = read_up_to(file, limit + 1)
    if len(data) > limit:
        raise LimitError(f"the input is past the limit of {limit:,} bytes for {kind}")
    return data
