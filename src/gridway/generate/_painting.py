"""A maze as a picture that reads back: a pixel a cell, so that a route has as many steps in both."""

import io
from typing import NamedTuple

import numpy as np
from PIL import Image

from gridway.core.errors import ArgumentError
from gridway.formats.picture_crisp import shows_its_floor
from gridway.puzzle.maze import Maze

# Floor, wall, start and exit.
PALETTE = (255, 255, 255, 0, 0, 0, 0, 200, 0, 255, 0, 0)
MARKS = {"start": 2, "exits": 3}
LONGEST_GIF_SIDE = 2**16 - 1


class Painting(NamedTuple):
    content: bytes
    margin: int


def painted(maze: Maze, kind: str) -> Painting:
    """A picture in one of Pillow's formats, with the first start and the first exit marked.

    A maze that does not show a reader which colour is its floor gets a black frame within a white margin.
    """
    shades = maze.grid.walls.astype(np.uint8)
    for name, shade in MARKS.items():
        shades[*np.atleast_2d(getattr(maze, name))[0]] = shade
    margin = 0
    if not shows_its_floor(shades == 1, shades == 0):
        shades, margin = np.pad(np.pad(shades, 1, constant_values=1), 1), 2
    if kind == "GIF" and max(shades.shape) > LONGEST_GIF_SIDE:
        raise ArgumentError("the maze is too long for a GIF; write a PNG")
    image, buffer = Image.fromarray(shades), io.BytesIO()
    image.putpalette(PALETTE)
    image.save(buffer, kind)
    return Painting(buffer.getvalue(), margin)
