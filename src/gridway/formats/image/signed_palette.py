"""Pictures with a pixel a cell, in which an exact colour stands for each character of a generated maze."""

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
    """Hues run from cyan to pink, well away from the marks of the ends, and successive keys are far apart."""
    degrees = 170 + KEY_LETTERS.index(key) * 8 % len(KEY_LETTERS) * 8
    return bytes(round(255 * level) for level in colorsys.hls_to_rgb(degrees / 360, lightness, 0.9))


PLAIN_COLOURS = {".": b"\xff\xff\xff", "#": b"\0\0\0", "S": b"\0\xc8\0", "E": b"\xff\0\0"}
RULE_COLOURS = {
    "L": b"\xfd\xbf\x13",
    **{key: _tint(key, 0.7) for key in KEY_LETTERS},
    **{key.upper(): _tint(key, 0.35) for key in KEY_LETTERS},
}
# Four spare colours in the palette vouch for a picture that has no lever, key or door to be known by.
SIGNATURE = b"gridway maze"
# A BMP puts blue first, and pads each colour.
BMP_SIGNATURE = b"\0".join(SIGNATURE[place : place + 3][::-1] for place in range(0, len(SIGNATURE), 3))


def read_signed_palette(file: BinaryIO, rules: dict[str, Any], origin: Origin) -> Maze | None:
    """The maze in a picture of only these colours that is signed, or shows a lever, key or door. Else None."""
    head = file.read(PALETTE_BYTES)
    is_signed = SIGNATURE in head or BMP_SIGNATURE in head
    # This spares nearly all other pictures a second decoding.
    if not is_signed and not any(colour in head or colour[::-1] in head for colour in RULE_COLOURS.values()):
        return None
    pixels, opacity = decode(file, upright=True)
    if pixels.ndim != 3 or opacity is not None:
        return None
    meant = np.zeros((256, 256, 256), np.uint8)
    for character, colour in (PLAIN_COLOURS | RULE_COLOURS).items():
        meant[*colour] = ord(character)
    characters = Characters(meant[*np.moveaxis(pixels, -1, 0)], list(range(1, len(pixels) + 1)))
    if not characters.codes.all() or (not is_signed and characters.has(PLAIN_COLOURS).all()):
        return None
    origin = origin._replace(reading="read a pixel a cell, by the exact colours of a generated maze")
    return maze_from(characters, Legend(keys=KEY_LETTERS, doors=KEY_LETTERS.upper()), rules, origin)
