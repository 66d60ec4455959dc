"""What a layer's tiles mean. Any tile is a wall, unless the legend names IDs."""

import re
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from gridway.base.errors import ArgumentError, argument
from gridway.base.wording import quoted
from gridway.puzzle.text.characters import Characters, character_for
from gridway.puzzle.text.legend import ROLES, Legend, meanings


def tile_characters(tiles: NDArray[np.int64], legend: Legend) -> tuple[Characters, Legend]:
    """The layer as a text, with the legend that reads it. Tiles 1 to 9 may have any role, as their digits."""
    present = set(np.unique(tiles).tolist())
    walls, floor = (_named_ids(role, getattr(legend, role), present) for role in ("wall", "floor"))
    legend = replace(legend, wall="", floor="")
    for role in ROLES:
        if re.fullmatch("[1-9][0-9]{1,8}", marks := getattr(legend, role)) and int(marks) in present:
            raise ArgumentError(f"a tile with an ID past 9, such as {marks}, can be wall or floor but not {role}")
    roles = meanings(legend)
    is_wall = np.isin(tiles, walls) if walls and not floor else ~np.isin(tiles, [0, *floor]) | np.isin(tiles, walls)
    codes = np.where(is_wall, ord(character_for("wall", roles)), ord(character_for("floor", roles))).astype(np.uint32)
    for digit in roles.keys() & set("123456789") - set(map(str, walls)):
        codes[tiles == int(digit)] = ord(digit)
    return Characters(codes, list(range(1, len(codes) + 1))), legend


def _named_ids(role: str, text: str, present: set[int]) -> list[int]:
    """IDs with commas between them. Bare digits may be one ID or one each, so the layer must settle which."""
    if not re.fullmatch("(?:[0-9]{1,9}(?:[, ]+|$))*", text):
        example = argument("legend", {role: "12,40"})
        raise ArgumentError(f"{quoted(text)} is no list of tiles' IDs", advice=["write it like ", example])
    if len(text) < 2 or not text.isdigit():
        return list(map(int, text.replace(",", " ").split()))
    readings = [ids for ids in ([int(text)], list(map(int, text))) if present.issuperset(ids)]
    if len(readings) != 1:
        one, each = (argument("legend", {role: f"{ids},"}) for ids in (text, ",".join(text)))
        raise ArgumentError(f"{role} {text} may be one tile or several", advice=["pass ", one, " or ", each])
    return readings[0]
