"""The roles of tiles. Any tile is a wall, unless the legend names IDs or a property selects them."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gridway.base.arrays import Mask
from gridway.base.errors import ArgumentError, argument
from gridway.base.wording import quoted
from gridway.formats.tiled.tile_data import Tiles
from gridway.puzzle.text.characters import Characters, character_for
from gridway.puzzle.text.legend import ROLES, Legend, meanings


class TileRoles:
    """Turns tiles into a text, which `legend` reads. Tiles 1 to 9 may have any role, as their digits.

    Args:
        legend: The user's legend, whose `wall` and `floor` are tile IDs.
        present: The IDs in the chosen layers.
        marked: The IDs whose property is true, or None if no property was asked for.
    """

    def __init__(self, legend: Legend, present: set[int], marked: list[int] | None) -> None:
        walls, self._floor = (_named_ids(role, getattr(legend, role), present) for role in ("wall", "floor"))
        self.legend = replace(legend, wall="", floor="")
        for role in ROLES:
            if re.fullmatch("[1-9][0-9]{1,8}", marks := getattr(self.legend, role)) and int(marks) in present:
                raise ArgumentError(f"a tile with an ID above 9, such as {marks}, can be wall or floor but not {role}")
        self._roles = meanings(self.legend)
        self._digits = [digit for digit in range(1, 10) if str(digit) in self._roles and digit not in walls]
        self._walls = walls + sorted(set(marked or []) - set(self._floor))
        self._others_are_floor = marked is not None or bool(walls and not self._floor)
        self._ends = [digit for digit in self._digits if str(digit) in legend.start + legend.exit]

    def is_wall(self, tiles: Tiles) -> Mask:
        is_named = np.isin(tiles, self._walls)
        is_wall = is_named if self._others_are_floor else is_named | ~np.isin(tiles, [0, *self._floor])
        return is_wall & ~np.isin(tiles, self._digits)

    def leaves_no_floor(self, tiles: Tiles) -> bool:
        """Return whether every tile except the ends is a wall because the legend names no floor."""
        if self._others_are_floor or self._floor:
            return False
        is_wall = self.is_wall(tiles)
        return bool(is_wall.any() and (is_wall | np.isin(tiles, [0, *self._ends])).all())

    def characters(self, layers: Sequence[Tiles], walls: Mask) -> Characters:
        """Merge the layers into characters.

        A wall in any layer blocks its cell; for other roles, the top layer wins.
        """
        codes = np.full(walls.shape, ord(character_for("floor", self._roles)), np.uint32)
        for tiles in layers:
            walls = walls | self.is_wall(tiles)
            for digit in self._digits:
                codes[tiles == digit] = ord(str(digit))
        codes[walls] = ord(character_for("wall", self._roles))
        return Characters(codes, list(range(1, len(codes) + 1)))


def _named_ids(role: str, text: str, present: set[int]) -> list[int]:
    """Parse IDs separated by commas. Bare digits may be one ID or several, so the IDs in the layer decide."""
    if not re.fullmatch("(?:[0-9]{1,9}(?:[, ]+|$))*", text):
        example = argument("legend", {role: "12,40"})
        raise ArgumentError(f"{quoted(text)} is not a list of tile IDs", advice=["write it like ", example])
    if len(text) < 2 or not text.isdigit():
        return list(map(int, text.replace(",", " ").split()))
    readings = [ids for ids in ([int(text)], list(map(int, text))) if present.issuperset(ids)]
    if len(readings) != 1:
        one, each = (argument("legend", {role: f"{ids},"}) for ids in (text, ",".join(text)))
        raise ArgumentError(f"{role} {text} may be one tile or several", advice=["pass ", one, " or ", each])
    return readings[0]
