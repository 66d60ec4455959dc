"""What the characters of a text maze mean."""

from dataclasses import dataclass, fields

from gridway.core.errors import ArgumentError

DEFAULTS = {"S": "start", "E": "exit", "L": "via", "#": "wall", "X": "wall"} | dict.fromkeys(".O- ", "floor")


@dataclass(frozen=True, kw_only=True, repr=False)
class Legend:
    """The meaning of each character, beyond the defaults.

    By default `S` is the start, `E` the exit and `L` a lever; `#` and `X` are walls; and `.`, `O`, `-`
    and space are floor. A character given here loses its default meaning, and the others keep theirs.

    Args:
        wall: Characters that are walls. If these are `1` or `0`, the other digit is floor.
        floor: Characters that are plain floor.
        start: Characters that mark a start.
        exit: Characters that mark an exit.
        via: Stops in order, a character each. Where one occurs several times, any of its cells will do.

    Example:
        >>> Legend(start="*", exit="X")
        Legend(start='*', exit='X')
    """

    wall: str = ""
    floor: str = ""
    start: str = ""
    exit: str = ""
    via: str = ""

    def __post_init__(self) -> None:
        meanings(self)

    def __repr__(self) -> str:
        given = [f"{field.name}={value!r}" for field in fields(self) if (value := getattr(self, field.name))]
        return f"Legend({', '.join(given)})"


def meanings(legend: Legend) -> dict[str, str]:
    """Each known character, with the name of its role."""
    given: dict[str, str] = {}
    for field in fields(legend):
        characters = getattr(legend, field.name)
        if not isinstance(characters, str):
            raise ArgumentError(f"a legend's {field.name} is a string of characters, not {characters!r}")
        for character in characters:
            if given.setdefault(character, field.name) != field.name:
                raise ArgumentError(f"{character!r} cannot be both {given[character]} and {field.name}")
    for digit, other in ("01", "10"):
        if given.get(digit) in ("wall", "floor"):
            given.setdefault(other, "floor" if given[digit] == "wall" else "wall")
    return DEFAULTS | given
