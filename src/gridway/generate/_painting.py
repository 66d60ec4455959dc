"""A maze as a picture that reads back: a pixel a cell, so that a route has as many steps in both."""

import io

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from gridway.core.errors import ArgumentError
from gridway.formats.picture_crisp import shows_its_floor
from gridway.formats.swatches import PLAIN_COLOURS, RULE_COLOURS

FLOOR, WALL = b".#"
LONGEST_GIF_SIDE = 2**16 - 1

Codes = NDArray[np.uint8]


def made_plain(codes: Codes) -> tuple[Codes, int]:
    """A maze of only walls and ends as any picture is read: with one start and one exit. Also its margin.

    A maze that does not show a reader which colour is its floor gets a black frame within a white margin.
    """
    codes = codes.copy()
    for mark in b"SE":
        codes.flat[np.flatnonzero(codes == mark)[1:]] = FLOOR
    if shows_its_floor(codes == WALL, codes == FLOOR):
        return codes, 0
    return np.pad(np.pad(codes, 1, constant_values=WALL), 1, constant_values=FLOOR), 2


def painted(codes: Codes, kind: str) -> bytes:
    """A maze's characters as a picture in one of Pillow's formats."""
    if kind == "GIF" and max(codes.shape) > LONGEST_GIF_SIDE:
        raise ArgumentError("the maze is too long for a GIF; write a PNG")
    content = codes.tobytes()
    colours = PLAIN_COLOURS | {mark: colour for mark, colour in RULE_COLOURS.items() if ord(mark) in content}
    shades = content.translate(bytes.maketrans("".join(colours).encode(), bytes(range(len(colours)))))
    image, buffer = Image.frombytes("P", codes.shape[::-1], shades), io.BytesIO()
    image.putpalette(b"".join(colours.values()))
    image.save(buffer, kind)
    return buffer.getvalue()
