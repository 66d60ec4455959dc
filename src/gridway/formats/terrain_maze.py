"""From what a reader found to a Maze."""

from typing import Any

from numpy.typing import ArrayLike

from gridway.grid.grid import Grid
from gridway.puzzle.maze import GRID_ARGUMENTS, Maze, build_maze
from gridway.puzzle.origin import Origin


def unmarked_maze(walls: ArrayLike | None, costs: ArrayLike | None, rules: dict[str, Any], origin: Origin) -> Maze:
    """A maze of bare terrain. Any ends come from the rules."""
    arguments: dict[str, Any] = {"start": None, "exits": []} | rules
    moulding = {name: arguments.pop(name) for name in GRID_ARGUMENTS if name in rules}
    grid = Grid(walls=walls, costs=costs, **moulding)
    return build_maze({"grid": grid, **arguments}, origin)
