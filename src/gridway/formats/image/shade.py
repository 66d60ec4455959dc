"""The user's choice of dark or light walls, and the error that asks for it."""

from typing import Literal, TypeAlias

from gridway.base.errors import FormatError, argument
from gridway.puzzle.text.legend import Legend

Shade: TypeAlias = Literal["dark", "light"]

SHADES: dict[str, Shade] = {"dark": "dark", "black": "dark", "light": "light", "white": "light"}
OTHER: dict[Shade | None, Shade] = {"dark": "light", "light": "dark"}
ADVICE = (
    "give the colour of the walls with ",
    argument("legend", {"wall": "dark"}),
    " or ",
    argument("legend", {"wall": "light"}),
)


def wall_shade(legend: Legend) -> Shade | None:
    """Return the shade that a legend gives the walls, or None.

    Other legends are ignored, since they may be meant for text files in the same batch.
    """
    return SHADES.get(legend.wall.lower()) or OTHER.get(SHADES.get(legend.floor.lower()))


def ambiguous_shade_error() -> FormatError:
    return FormatError("it is unclear whether the picture's walls are the dark colour or the light one", advice=ADVICE)
