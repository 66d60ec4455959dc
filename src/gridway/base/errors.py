"""The errors that bad input raises. No route is an answer, never one of these.

A message may mention an argument, or a line of the input. The error keeps those parts apart from its words, so that
the command can spell an argument as its flag.
"""

from collections.abc import Callable, Sequence
from typing import TypeAlias

# An argument's name, and a value for it or None. It is plain data, so that errors pickle by their public names.
Mention: TypeAlias = tuple[str, object]
Phrase: TypeAlias = Sequence[str | Mention]


def argument(name: str, value: object = None) -> Mention:
    """A mention of one of the library's arguments. The value of `legend` is a dict of its roles."""
    return name, value


def as_keyword(name: str, value: object) -> str:
    if name == "legend" and isinstance(value, dict):
        return f"legend=Legend({', '.join(f'{role}={marks!r}' for role, marks in value.items())})"
    if name == "nearest_open":
        return "Grid.nearest_open finds the nearest open cell"
    return name if value is None else f"{name}={value!r}"


def open_cell_advice(nearby: tuple[int, ...] | None = None) -> Mention:
    """What to do about a cell on a wall. The library names a method, and the command the open cell `nearby`."""
    return "nearest_open", nearby


def other_line(number: int) -> Mention:
    """A mention of a line other than the one at fault."""
    return "line", number


def words(phrase: Phrase, spell: Callable[[str, object], str] = as_keyword) -> str:
    said, has_legend = "", False
    for part in phrase:
        if isinstance(part, str):
            said += part
        elif part[0] == "line":
            said += f"the one on line {part[1]}"
        else:
            # A choice of legends names the flag just once, unless another flag comes between them.
            said += spell(*part).removeprefix(f"{spell('legend', None)} ") if has_legend else spell(*part)
            has_legend = part[0] == "legend"
    return said


class GridwayError(ValueError):
    """The base of every error that gridway raises for bad input."""

    def __init__(self, *args: object, advice: Phrase = ()) -> None:
        """The cause is text, or a list of text and mentions. The advice follows it after a semicolon."""
        cause = args[0] if args else ""
        self.phrase: Phrase = (
            *(cause if isinstance(cause, list) else [str(cause)]),
            *(["; ", *advice] if advice else []),
        )
        super().__init__(*([words(self.phrase)] if advice or isinstance(cause, list) else args))


class ArgumentError(GridwayError):
    """An array, move set, rule or option that makes no sense."""


class CellError(GridwayError):
    """Something that is no cell, or a cell outside the grid or on a wall."""

    def __init__(self, *args: object, advice: Phrase = (), is_on_wall: bool = False) -> None:
        super().__init__(*args, advice=advice)
        self.is_on_wall = is_on_wall


class LimitError(GridwayError):
    """Input or work past a stated limit of size, states or exactness."""


class FormatError(GridwayError):
    """Text or a file that cannot be read.

    Attributes:
        cause: What is wrong, without the place.
        line: The line at fault, counted from 1, or None.
    """

    def __init__(self, cause: Phrase, line: int | None = None, *, advice: Phrase = ()) -> None:
        super().__init__(cause, advice=advice)
        self.cause, self.line = words(self.phrase), line
        self.args = self.cause, line

    def __str__(self) -> str:
        return message_of(self, as_keyword)


def message_of(error: GridwayError, spell: Callable[[str, object], str]) -> str:
    """With the caller's own spelling of the arguments that it mentions."""
    line = error.line if isinstance(error, FormatError) else None
    return ("" if line is None else f"line {line}: ") + words(error.phrase, spell)


def counted_in(unit: str, error: FormatError, line: int | None = None) -> FormatError:
    """An error whose lines were really rows or strings, with its true line if that is known."""
    place = [] if error.line is None else [f"{unit} {error.line}: "]
    parts = (part if isinstance(part, str) or part[0] != "line" else f"{unit} {part[1]}" for part in error.phrase)
    return FormatError([*place, *parts], line)
