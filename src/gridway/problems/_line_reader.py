"""Reads a judge's input line by line, or all rows of a case in one block."""

import codecs
import io
from collections.abc import Iterator
from typing import TextIO, cast

from gridway.puzzle.text import lines
from gridway.puzzle.text.lines import Line, checked_line

BLOCK_BYTES = 2**16
# Above this many characters, the search takes far longer than reading line by line.
MAX_AT_ONCE = 2**20


class LineReader(Iterator[Line]):
    """An iterator over numbered lines.

    It waits only for lines that were requested, because a program that writes to a pipe may be waiting for an
    answer.
    """

    def __init__(self, stream: TextIO) -> None:
        self._bytes = cast(io.BufferedReader, stream.buffer)
        decoder = codecs.getincrementaldecoder(stream.encoding)(stream.errors or "strict")
        self._decoder = io.IncrementalNewlineDecoder(decoder, translate=True)
        self._text, self._at, self._number, self._has_ended = "", 0, 0, False

    def __next__(self) -> Line:
        while (end := self._text.find("\n", self._at)) < 0:
            if len(self._text) - self._at > lines.MAX_LINE_LENGTH or not self._read_more():
                if (end := len(self._text)) <= self._at:
                    raise StopIteration
                break
        text, self._at = self._text[self._at : end], end + 1
        self._number += 1
        return checked_line(self._number, text)

    def peek(self, height: int, width: int) -> str | None:
        """Return the next `height` lines without consuming them, or None unless each has `width` characters."""
        size = height * (width + 1)
        if not 0 < size <= MAX_AT_ONCE:
            return None
        while len(self._text) - self._at < size and self._text.count("\n", self._at) < height and self._read_more():
            pass
        rows = self._text[self._at : self._at + size]
        return rows if rows[width :: width + 1] == "\n" * height else None

    def skip(self, height: int, width: int) -> None:
        """Consume the lines that `peek` returned."""
        self._at += height * (width + 1)
        self._number += height

    def _read_more(self) -> bool:
        if self._has_ended:
            return False
        data = self._bytes.read1(max(BLOCK_BYTES, len(self._text) - self._at))
        self._has_ended = not data
        self._text, self._at = self._text[self._at :] + self._decoder.decode(data, final=self._has_ended), 0
        return True
