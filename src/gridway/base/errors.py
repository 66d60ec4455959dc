"""The errors for bad input. A query with no route returns an answer, and never raises one of these.

A message may mention an argument or a line of the input. The error stores those mentions separately from its text,
so that the command can show an argument as its flag.
"""

from collections.abc import Callable, Sequence
from typing import TypeAlias

# An argument's name, and a value for it or None. It is plain data, so that errors pickle by their public names.
Mention: TypeAlias = tuple[str, object]
Phrase: TypeAlias = Sequence[str | Mention]


def argument(name: str, value: object = None) -> Mention:
    """Return a mention of one of the library's arguments. The value of `legend` is a dict of its roles."""
    return name, value


def as_keyword(name: str, value: object) -> str:
    if name == "legend" and isinstance(value, dict):
        return f"legend=Legend({', '.join(f'{role}={marks!r}' for role, marks in value.items())})"
    if name == "nearest_open":
        return "Grid.nearest_open finds the nearest open cell"
    return name if value is None else f"{name}={value!r}"


def open_cell_advice(nearby: tuple[int, ...] | None = None) -> Mention:
    """Return the advice for a cell on a wall. The library suggests a method, and the command the cell `nearby`."""
    return "nearest_open", nearby


def other_line(number: int) -> Mention:
    """Return a mention of a line other than the one with the error."""
    return "line", number


def words(phrase: Phrase, spell: Callable[[str, object], str] = as_keyword) -> str:
    """Join a phrase into a message, with `spell` formatting each argument that it mentions."""
    text, has_legend = "", False
    for part in phrase:
        if isinstance(part, str):
            text += part
        elif part[0] == "line":
            text += f"the one on line {part[1]}"
        else:
            # A choice of legends names the flag just once, unless another flag comes between them.
            text += spell(*part).removeprefix(f"{spell('legend', None)} ") if has_legend else spell(*part)
            has_legend = part[0] == "legend"
    return text


class GridwayError(ValueError):
    """The base class of every error that gridway raises for bad input. It is a `ValueError`."""

    def __init__(self, *args: object, advice: Phrase = ()) -> None:
        """The cause is text, or a list of text and mentions. The advice follows it after a semicolon."""
        cause = args[0] if args else ""
        self.phrase: Phrase = (
            *(cause if isinstance(cause, list) else [str(cause)]),
            *(["; ", *advice] if advice else []),
        )
        super().__init__(*([words(self.phrase)] if advice or isinstance(cause, list) else args))


class ArgumentError(GridwayError):
    """An array, move set, rule or option is invalid."""


class CellError(GridwayError):
    """A value is not a valid cell, or the cell is outside the grid or on a wall."""

    def __init__(self, *args: object, advice: Phrase = (), is_on_wall: bool = False) -> None:
        super().__init__(*args, advice=advice)
        self.is_on_wall = is_on_wall


class LimitError(GridwayError):
    """The input or the search exceeds a documented limit on size, states or exactness."""


class FormatError(GridwayError):
    """A text or a file cannot be read.

    Attributes:
        cause: The message without the line number.
        line: The line with the error, counted from 1, or None.
    """

    def __init__(self, cause: Phrase, line: int | None = None, *, advice: Phrase = ()) -> None:
        super().__init__(cause, advice=advice)
        self.cause, self.line = words(self.phrase), line
        self.args = self.cause, line

    def __str__(self) -> str:
        return message_of(self, as_keyword)


def message_of(error: GridwayError, spell: Callable[[str, object], str]) -> str:
    """Return an error's message, with `spell` formatting each argument that it mentions."""
    line = error.line if isinstance(error, FormatError) else None
    return ("" if line is None else f"line {line}: ") + words(error.phrase, spell)


def counted_in(unit: str, error: FormatError, line: int | None = None) -> FormatError:
    """Reword an error whose line numbers really count rows or strings. `line` is the true line, if known."""
    place = [] if error.line is None else [f"{unit} {error.line}: "]
    parts = (part if isinstance(part, str) or part[0] != "line" else f"{unit} {part[1]}" for part in error.phrase)
    return FormatError([*place, *parts], line)
