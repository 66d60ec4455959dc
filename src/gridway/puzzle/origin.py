"""Where a maze came from. This affects how it is rebuilt, and how its answer is reported or drawn."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridway.puzzle.frame import Frame
from gridway.puzzle.text.characters import Characters
from gridway.puzzle.text.fences import Fences
from gridway.puzzle.text.legend import Legend

# The units of a frame, as messages abbreviate them.
UNIT_SYMBOLS = {"metres": "m", "feet": "ft", "degrees": "degrees", "pixels": "px", "units": "units"}


class Origin(NamedTuple):
    name: str | None = None  # The file's name.
    picture: NDArray[np.uint8] | None = None  # The original, one pixel per cell, in grey or RGB, to draw over.
    frame: Frame | None = None
    no_ends: str | None = None  # If the start or exits could not be identified: what was found instead.
    characters: Characters | None = None  # The text that it was read from.
    legend: Legend = Legend()
    overridden: frozenset[str] = frozenset()  # The arguments that did not come from the text.
    reading: str | None = None  # For a picture: how its walls, start, exits and outside were identified.
    unit: str = "metres"  # The frame's unit.
    repeated: int = 0  # The number of columns dropped from a global raster because they repeat its first ones.

    def text_gives(self, argument: str) -> bool:
        return self.characters is not None and argument not in self.overridden

    def has_lever(self, stops: int) -> bool:
        """Return True if the text has more stops than its legend lists. The extra one is the lever."""
        return self.text_gives("via") and stops > len(self.legend.via)


def origin_state(origin: Origin) -> dict[str, Any]:
    """Return the origin as plain data, for a pickle."""
    characters = _plain(origin.characters)
    if characters:
        characters["fences"] = _plain(characters["fences"])
    return origin._asdict() | {"characters": characters}


def restored_origin(characters: Any = None, **rest: Any) -> Origin:
    rest.pop("likely_legend", None)  # Older pickles have it.
    if crs := rest.pop("crs", None):  # Older pickles have it beside the frame.
        rest["frame"] = Frame(rest["frame"].transform, crs)
    if characters:
        characters = Characters(**characters | {"fences": characters["fences"] and Fences(**characters["fences"])})
    return Origin(characters=characters, **rest)


def _plain(record: Characters | Fences | None) -> dict[str, Any] | None:
    return None if record is None else record._asdict()
