"""Lists of strings, as people paste them from a problem's statement or from their code.

A string is read literally: a backslash escapes nothing.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gridway.base.errors import FormatError
from gridway.base.wording import quoted
from gridway.puzzle.text.lines import Line, collect_rows

# Editors may curl a quote in either direction, so any double quote closes any other, and likewise for single quotes.
_DOUBLE = '"“”„‟«»＂'
_SINGLE = "'‘’‚‛`"
_CLOSER = {"[": "]", "{": "}", "(": ")"}

# Repeats that can fail late are bounded, which keeps the scan linear.
_TOKEN = re.compile(
    rf"""
      (?P<string> [{_DOUBLE}] [^{_DOUBLE}]*+ [{_DOUBLE}] | [{_SINGLE}] [^{_SINGLE}]*+ [{_SINGLE}] )
    | (?P<comment> (?: // | \# ) .* )
    | (?P<code>
          [A-Za-z_] [\w\s<>:.&*\[\]]{{0,80}} :?=    # String[] maps =
        | new \s+ \w+ \s* \[\d*\] | \[\]string      # array types
        | [A-Za-z_] [\w.]{{0,80}} (?: (?=\() | !(?=\[) )    # a function's or macro's name
        | \( (?= \s* [\[{{A-Za-z_] )                # a call that leads up to the list
      )
    | (?P<open> [\[{{(] )
    | (?P<close> [\]}})] )
    | (?P<comma> , )
    | (?P<semicolon> ; )
    | (?P<other> [^\s,\]}}]+ )
    """,
    re.VERBOSE,
)


class _Token(NamedTuple):
    kind: str | None
    text: str
    line: int


def starts_list(line: str) -> bool:
    """Return whether the first line of some text opens a list, or the code that leads up to one."""
    first = _TOKEN.search(line)
    return first is not None and first.lastgroup in ("open", "code", "string")


def has_string(line: str) -> bool:
    return any(quote in line for quote in _DOUBLE + _SINGLE)


def read_lists(lines: Iterable[Line]) -> Iterator[list[Line]]:
    """Yield each list as soon as it closes, as its strings with their line numbers.

    Raises:
        FormatError: The text holds something other than lists of one or more strings.

    Examples:
        >>> list(read_lists([(1, "maps = {“SL”,"), (2, "  'XE'};")]))
        [[(1, 'SL'), (2, 'XE')]]
    """
    tokens = (
        _Token(found.lastgroup, found[0], number)
        for number, text in lines
        for found in _TOKEN.finditer(text)
        if found.lastgroup != "comment"
    )
    unfinished = None
    for token in tokens:
        if token.kind == "open":
            strings = collect_rows(_strings(token, tokens))
            if not strings:
                raise FormatError("the list is empty", token.line)
            yield strings
            unfinished = None
        elif token.kind == "code":
            unfinished = token
        elif token.text not in (",", ";", ")"):
            raise FormatError(f"expected [ or {{ to open a list, found {quoted(token.text)}", token.line)
    if unfinished:
        raise FormatError(f"no list follows {quoted(unfinished.text)}", unfinished.line)


def _strings(opener: _Token, tokens: Iterator[_Token]) -> Iterator[Line]:
    closer = _CLOSER[opener.text]
    after_string = False
    for token in tokens:
        if token.text == closer:
            return
        if token.kind != ("comma" if after_string else "string"):
            raise FormatError(_why_misplaced(token, closer, after_string), token.line)
        after_string = not after_string
        if after_string:
            yield token.line, token.text[1:-1]
    raise FormatError(f"the input is cut short: this list has no closing {closer}", opener.line)


def _why_misplaced(token: _Token, closer: str, after_string: bool) -> str:
    if token.kind == "open":
        return f"a list opens inside a list; give one list of strings per maze, each closed by {closer}"
    if token.kind == "other" and token.text[0] in _DOUBLE + _SINGLE:
        return f"the string {quoted(token.text)} has no closing quote"
    expected = "a comma" if after_string else "a quoted string"
    return f"expected {expected} or {closer}, found {quoted(token.text)}"
