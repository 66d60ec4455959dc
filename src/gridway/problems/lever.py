"""The lever problem: go from S to the lever and then to E. Each step takes one second."""

from collections.abc import Iterable, Iterator
from itertools import chain, groupby

from gridway.base.errors import FormatError
from gridway.formats.text.string_list import read_lists, starts_list
from gridway.problems._reading import Alphabet, Rows, Warn, first_of, numbered_rows, unspaced
from gridway.puzzle.text.lines import Line, collect_rows

__all__ = ["solve"]

_ALPHABET = Alphabet(marks={"S": "start", "L": "lever", "E": "exit"}, floor="O", wall="X")
# Convert only the maze's own letters, so that an error message quotes any other letter as it was typed.
_CAPITALS = str.maketrans("sleox", "SLEOX")


def solve(rows: Rows) -> int:
    """Return the minimum number of seconds to go from `S` to the lever `L` and then to `E`.

    Each step goes up, down, left or right, and takes one second. The route may cross the exit before the lever is
    pulled, and may visit a cell twice.

    Args:
        rows: The maze, one string per row. It has one each of `S`, `L` and `E`. `O` is floor and `X` is a wall.

    Returns:
        The number of seconds, or -1 if there is no route.

    Raises:
        FormatError: `S`, `L` or `E` is missing or repeated, a character is unknown, or the rows differ in width.
        ArgumentError: The rows are not strings.
        LimitError: The maze has too many rows or cells.

    Examples:
        >>> solve(["SEL"])
        3
        >>> solve(["SLXE"])
        -1
    """
    return _seconds(numbered_rows(rows))


def answers(lines: Iterable[Line], warn: Warn) -> Iterator[str]:
    """Answer pasted lists of strings, or plain rows with a blank line between cases."""
    for case, rows in enumerate(_read_cases(iter(lines)), 1):
        try:
            yield str(_seconds(rows))
        except FormatError as error:
            raise FormatError(f"case {case}: {error.cause}", error.line) from None


def _read_cases(lines: Iterator[Line]) -> Iterator[list[Line]]:
    first = first_of(line for line in lines if line[1].strip())
    lines = chain([first], lines)
    if starts_list(first[1]):
        return read_lists(lines)
    blocks = groupby(lines, key=lambda line: bool(line[1].strip()))
    return (collect_rows(block) for filled, block in blocks if filled)


def _seconds(rows: list[Line]) -> int:
    rows = [(line, text.strip().translate(_CAPITALS)) for line, text in rows]
    # Ignore spaces only if every row has them between all of its cells.
    if all(unspaced(text) != text for _, text in rows):
        rows = [(line, unspaced(text)) for line, text in rows]
    return _ALPHABET.steps(rows, len(rows[0][1]) if rows else 0)
