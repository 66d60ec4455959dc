"""Exact shortest paths on grids."""

from importlib import import_module
from typing import TYPE_CHECKING

from gridway.base import notebook
from gridway.base.errors import ArgumentError, CellError, FormatError, GridwayError, LimitError
from gridway.formats.loading import load
from gridway.grid.batch import batch_fields
from gridway.grid.field import Field
from gridway.grid.grid import Grid
from gridway.many import solve_many
from gridway.model.moves import Moves
from gridway.model.path import Event, Path
from gridway.model.plan import Plan
from gridway.model.polyline import Polyline
from gridway.puzzle.frame import Frame
from gridway.puzzle.maze import Maze
from gridway.puzzle.rule import Rule
from gridway.puzzle.text.legend import Legend
from gridway.raster.distance import cost_distance
from gridway.raster.result import CostDistance
from gridway.render.picture import Picture, draw, notebook_png

__version__ = "0.3.0"

# With the `__all__` of `generate` and of `problems`, these are all the public names.
__all__ = [
    "ArgumentError",
    "CellError",
    "CostDistance",
    "Event",
    "Field",
    "FormatError",
    "Frame",
    "Grid",
    "GridwayError",
    "Legend",
    "LimitError",
    "Maze",
    "Moves",
    "Path",
    "Picture",
    "Pieces",
    "Plan",
    "Polyline",
    "Rule",
    "Solution",
    "Traffic",
    "batch_fields",
    "cost_distance",
    "draw",
    "generate",
    "load",
    "solve_many",
]

notebook.painter = notebook_png
# This makes reprs, tracebacks and pickles use the public names, which stay the same when modules move.
for _name in __all__:
    if isinstance(_public := globals().get(_name), type):
        _public.__module__ = __name__


def __dir__() -> list[str]:
    # Tab completion offers only the public names, including those that are not loaded yet.
    return [*__all__, *(name for name in globals() if name.startswith("__"))]


if TYPE_CHECKING:
    from gridway import generate
    from gridway.fleet.traffic import Traffic
    from gridway.pieces.puzzle import Pieces, Solution
else:

    def __getattr__(name):
        if name == "generate":
            return import_module("gridway.generate")
        if name in ("Pieces", "Solution", "Traffic"):
            module = "gridway.fleet.traffic" if name == "Traffic" else "gridway.pieces.puzzle"
            globals()[name] = getattr(import_module(module), name)
            return globals()[name]
        raise AttributeError(f"module 'gridway' has no attribute {name!r}")
