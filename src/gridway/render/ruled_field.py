"""The distances that a film or a page shows by default. Those of the bare grid would ignore the maze's rules."""

from gridway.base.errors import GridwayError
from gridway.base.limits import MAX_STATES
from gridway.grid.field import Field
from gridway.puzzle.maze import Maze

# Enough to settle a puzzle of a usual size, and few enough that drawing never waits on a hard one.
QUICK_STATES = 100_000
# Slides or turns need a few states per cell, however large the grid.
STATES_PER_CELL = 8


def ruled_field(maze: Maze) -> Field | None:
    """The distances from the start under the maze's rules, or None if they cannot be found quickly."""
    for_cells = STATES_PER_CELL * maze.grid.walls.size if maze.rule is None else 0
    try:
        return maze.field(min(QUICK_STATES + for_cells, MAX_STATES))
    except GridwayError:
        return None
