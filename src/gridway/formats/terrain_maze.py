"""From what a reader found to a Maze."""

from typing import Any

from numpy.typing import ArrayLike

from gridway.grid.grid import Grid
from gridway.puzzle.maze import GRID_ARGUMENTS, Maze
from gridway.puzzle.origin import Setting


def unmarked_maze(
    walls: ArrayLike | None, costs: ArrayLike | None, rules: dict[str, Any], no_ends: str | None, radius: float = 0
) -> Maze:
    """A maze of bare terrain, with its walls grown by a radius in cells. Any ends come from the rules."""
    arguments: dict[str, Any] = {"start": None, "exits": []} | rules
    moulding = {name: arguments.pop(name) for name in GRID_ARGUMENTS if name in rules}
    grid = Grid(walls=walls, costs=costs, **moulding)
    maze = Maze(grid.inflate(radius) if radius else grid, **arguments)
    maze._setting = Setting(no_ends=no_ends)
    return maze


def regridded(grid: Grid, **changes: Any) -> Grid:
    """A grid with some of its arguments changed."""
    names = ("walls", "costs", "moves", "move_costs", "wrap", "portals")
    return Grid(**{name: getattr(grid, name) for name in names} | changes)
