"""A maze as a picture that reads back: a pixel a cell, so that a route has as many steps in both."""

import io
from itertools import product
from typing import NamedTuple

import numpy as np
from PIL import Image

from gridway.core.errors import ArgumentError, CellError
from gridway.core.numbers import Ints, Mask
from gridway.formats.picture import read_picture
from gridway.puzzle.maze import Maze

# Floor, wall, start and exit.
PALETTE = (255, 255, 255, 0, 0, 0, 0, 200, 0, 255, 0, 0)
MARKS = {"start": 2, "exits": 3}
MARGINS = (16, 64)
LONGEST_GIF_SIDE = 2**16 - 1


class Painting(NamedTuple):
    content: bytes
    margin: int
    unmarked: dict[str, Ints]  # The ends that a reader must be told, as pixels.


def painted(maze: Maze, kind: str) -> Painting:
    """A picture in one of Pillow's formats.

    A reader has to judge what is floor, wall and mark. A white margin guides it, and reading back makes sure.
    """
    if kind == "GIF" and max(maze.grid.shape) + 2 * MARGINS[-1] > LONGEST_GIF_SIDE:
        raise ArgumentError("the maze is too long for a GIF; write a PNG")
    for is_marked, margin in product((True, False), MARGINS):
        ends = {name: getattr(maze, name) + margin for name in MARKS}
        shades = np.pad(maze.grid.walls, margin).astype(np.uint8)
        if is_marked:
            for name, cells in ends.items():
                shades[tuple(cells.T)] = MARKS[name]
        image, buffer = Image.fromarray(shades), io.BytesIO()
        image.putpalette(PALETTE)
        image.save(buffer, kind)
        painting = Painting(buffer.getvalue(), margin, {} if is_marked else ends)
        if _reads_as(painting, np.pad(maze.grid.walls, margin, constant_values=True), ends):
            return painting
    raise ArgumentError("a picture of this maze would not read back the same; write it as text or .npy")


def _reads_as(painting: Painting, walls: Mask, ends: dict[str, Ints]) -> bool:
    try:
        read = read_picture(io.BytesIO(painting.content), painting.unmarked)
    except CellError:
        return False
    return np.array_equal(read.grid.walls, walls) and all(np.array_equal(getattr(read, end), ends[end]) for end in ends)
