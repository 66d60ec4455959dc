"""Being told whether a picture's walls are dark or light, and asking when it does not show."""

from typing import Literal, TypeAlias

from gridway.base.errors import FormatError, argument
from gridway.puzzle.text.legend import Legend

Shade: TypeAlias = Literal["dark", "light"]

SHADES: dict[str, Shade] = {"dark": "dark", "black": "dark", "light": "light", "white": "light"}
OTHER: dict[Shade | None, Shade] = {"dark": "light", "light": "dark"}
ADVICE = (
    "say which the walls are, with ",
    argument("legend", {"wall": "dark"}),
    " or ",
    argument("legend", {"wall": "light"}),
)


def wall_shade(legend: Legend) -> Shade | None:
    """The shade that a legend gives the walls. Any other legend is for the text files that are read with it."""
    return SHADES.get(legend.wall.lower()) or OTHER.get(SHADES.get(legend.floor.lower()))


def either_shade() -> FormatError:
    return FormatError(
        "the picture does not show whether its walls are the dark colour or the light one", advice=ADVICE
    )
