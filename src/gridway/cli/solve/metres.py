"""A route on a robot's map, told in metres."""

import numpy as np

from gridway.base.arrays import Ints
from gridway.model.path import Path
from gridway.puzzle.maze import Maze, origin_of

# Nanometres, which drops only the noise of binary fractions.
DECIMALS = 9
# A longer route keeps this many waypoints at each end.
END_WAYPOINTS = 8


def length_in_metres(maze: Maze, path: Path) -> float:
    """The length of the line through the cells' centres, whatever the steps cost. Portals add none."""
    assert origin_of(maze).frame is not None
    lengths = np.hypot(*path.directions.T)
    lengths[[event.step - 1 for event in path.events if event.kind == "portal"]] = 0
    return round(float(lengths.sum()) * origin_of(maze).frame.metres_a_cell, DECIMALS)


def points_in_metres(maze: Maze, cells: Ints) -> list[list[float]]:
    from gridway.formats.maps.ros import to_metres

    # Adding 0 turns -0.0 into 0.0.
    points: list[list[float]] = (np.round(to_metres(maze, cells), DECIMALS) + 0).tolist()
    return points


def waypoint_lines(maze: Maze, path: Path) -> list[str]:
    """A line for each end and corner of the route."""
    lines = [f"x {x:8.3f}  y {y:8.3f}" for x, y in points_in_metres(maze, path.corners)]
    if (left_out := len(lines) - 2 * END_WAYPOINTS) > 1:
        lines[END_WAYPOINTS:-END_WAYPOINTS] = [f"... {left_out:,} more corners; --json lists every point"]
    return lines
