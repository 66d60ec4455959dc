"""The distances that a film or a page shows unasked, where those of the bare grid would mislead."""

from gridway.base.errors import GridwayError
from gridway.grid.field import Field
from gridway.puzzle.maze import Maze, rules_of

# Enough to settle a puzzle of a usual size, and few enough that drawing never waits on a hard one.
QUICK_STATES = 100_000
# Slides alone need a few states for each cell, however large the grid.
STATES_A_CELL = 8


def ruled_field(maze: Maze) -> Field | None:
    """The field of a maze with slides, hazards or a Rule. None for any other, or if it cannot be had quickly."""
    if not rules_of(maze).is_dynamic:
        return None
    try:
        return maze.field(QUICK_STATES + (STATES_A_CELL * maze.grid.walls.size if maze.rule is None else 0))
    except GridwayError:
        return None
