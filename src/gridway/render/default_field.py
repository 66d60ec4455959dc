"""The distances that a GIF or an HTML page shows by default. Unlike the grid's, they follow the maze's rules."""

from gridway.base.errors import GridwayError
from gridway.base.limits import MAX_STATES
from gridway.grid.field import Field
from gridway.puzzle.maze import Maze

# Enough for a typical puzzle, but few enough that a hard one does not make drawing slow.
QUICK_STATES = 100_000
# Slides or turns need a few states per cell, however large the grid.
STATES_PER_CELL = 8


def default_field(maze: Maze) -> Field | None:
    """Return the distances from the start under the maze's rules, or None if that needs a large search."""
    for_cells = STATES_PER_CELL * maze.grid.walls.size if maze.rule is None else 0
    try:
        return maze.field(min(QUICK_STATES + for_cells, MAX_STATES))
    except GridwayError:
        return None
