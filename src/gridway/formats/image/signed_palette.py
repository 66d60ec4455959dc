"""Reads generated pictures with one pixel per cell, in which each exact colour means one character."""

import colorsys
from typing import Any, BinaryIO

import numpy as np

from gridway.formats.image.decode import decode
from gridway.puzzle.maze import Maze, maze_from
from gridway.puzzle.origin import Origin
from gridway.puzzle.text.characters import KEY_LETTERS, Characters
from gridway.puzzle.text.legend import Legend

# A PNG, GIF or BMP lists its colours within this many bytes of its start.
PALETTE_BYTES = 2048


def _tint(key: str, lightness: float) -> bytes:
    """Return a key's colour. Hues run from cyan to pink, far from green and red, and successive keys differ clearly."""
    degrees = 170 + KEY_LETTERS.index(key) * 8 % len(KEY_LETTERS) * 8
    return bytes(round(255 * level) for level in colorsys.hls_to_rgb(degrees / 360, lightness, 0.9))


PLAIN_COLOURS = {".": b"\xff\xff\xff", "#": b"\0\0\0", "S": b"\0\xc8\0", "E": b"\xff\0\0"}
RULE_COLOURS = {
    "L": b"\xfd\xbf\x13",
    **{key: _tint(key, 0.7) for key in KEY_LETTERS},
    **{key.upper(): _tint(key, 0.35) for key in KEY_LETTERS},
}
# Four unused palette colours spell this. It identifies a generated picture that has no lever, key or door.
SIGNATURE = b"gridway maze"
# A BMP puts blue first, and pads each colour.
BMP_SIGNATURE = b"\0".join(SIGNATURE[place : place + 3][::-1] for place in range(0, len(SIGNATURE), 3))


def read_signed_palette(file: BinaryIO, rules: dict[str, Any], origin: Origin) -> Maze | None:
    """Return the maze, or None unless the picture has only these colours and a signature, lever, key or door."""
    head = file.read(PALETTE_BYTES)
    is_signed = SIGNATURE in head or BMP_SIGNATURE in head
    # This avoids decoding most other pictures twice.
    if not is_signed and not any(colour in head or colour[::-1] in head for colour in RULE_COLOURS.values()):
        return None
    pixels, opacity = decode(file, upright=True)
    if pixels.ndim != 3 or opacity is not None:
        return None
    code_by_colour = np.zeros((256, 256, 256), np.uint8)
    for character, colour in (PLAIN_COLOURS | RULE_COLOURS).items():
        code_by_colour[*colour] = ord(character)
    characters = Characters(code_by_colour[*np.moveaxis(pixels, -1, 0)], list(range(1, len(pixels) + 1)))
    if not characters.codes.all() or (not is_signed and characters.has(PLAIN_COLOURS).all()):
        return None
    origin = origin._replace(reading="read one pixel per cell, by the exact colours of a generated maze")
    return maze_from(characters, Legend(keys=KEY_LETTERS, doors=KEY_LETTERS.upper()), rules, origin)
