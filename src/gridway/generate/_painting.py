"""A maze as a picture that reads back: a pixel a cell, so that a route is the same in both."""

import io

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from gridway.base.errors import ArgumentError
from gridway.formats.image.signed_palette import PLAIN_COLOURS, RULE_COLOURS, SIGNATURE
from gridway.formats.image.two_colour import shows_its_floor

FLOOR, WALL = b".#"
LONGEST_GIF_SIDE = 2**16 - 1

Codes = NDArray[np.uint8]


def painted(codes: Codes, kind: str) -> bytes:
    """A maze's characters as a picture in one of Pillow's formats."""
    if kind == "GIF" and max(codes.shape) > LONGEST_GIF_SIDE:
        raise ArgumentError("the maze is too long for a GIF; write a PNG")
    content = codes.tobytes()
    colours = PLAIN_COLOURS | {mark: colour for mark, colour in RULE_COLOURS.items() if ord(mark) in content}
    shades = content.translate(bytes.maketrans("".join(colours).encode(), bytes(range(len(colours)))))
    image, buffer = Image.frombytes("P", codes.shape[::-1], shades), io.BytesIO()
    needs_signing = colours == PLAIN_COLOURS and not _reads_as_any_picture(codes)
    image.putpalette(b"".join(colours.values()) + SIGNATURE * needs_signing)
    # Optimizing a GIF drops the colours that no pixel has.
    image.save(buffer, kind, optimize=False)
    return buffer.getvalue()


def _reads_as_any_picture(codes: Codes) -> bool:
    """Whether a maze of only walls and ends has one start and one exit, and shows which colour is its floor."""
    has_two_ends = all(np.count_nonzero(codes == mark) == 1 for mark in b"SE")
    return has_two_ends and shows_its_floor(codes == WALL, codes == FLOOR)
