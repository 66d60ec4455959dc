"""Exact shortest paths on grids."""

from gridway.core.errors import ArgumentError, CellError, FormatError, GridwayError, LimitError
from gridway.core.field import Field
from gridway.core.grid import Grid
from gridway.core.moves import Moves
from gridway.core.path import Event, Path
from gridway.formats.loading import load
from gridway.puzzle.legend import Legend
from gridway.puzzle.maze import Maze
from gridway.render.picture import Picture, draw

__version__ = "0.1.0"

__all__ = [
    "ArgumentError",
    "CellError",
    "Event",
    "Field",
    "FormatError",
    "Grid",
    "GridwayError",
    "Legend",
    "LimitError",
    "Maze",
    "Moves",
    "Path",
    "Picture",
    "draw",
    "load",
]
