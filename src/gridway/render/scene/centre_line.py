"""Move a route to the middle of a picture's corridors.

A shortest route touches every corner, so it is hard to see. The cells near it are searched again, with a cost that
rises steeply toward the walls. The result is only for drawing.
"""

import math
from typing import NamedTuple

import numpy as np

from gridway.base.arrays import Floats, Ints, Mask
from gridway.grid.grid import Grid, engine_of
from gridway.model.moves import MoveName, Moves
from gridway.puzzle.maze import Maze, origin_of, rules_of
from gridway.render.thin_walls import has_barriers
from gridway.search.clearance import squared_gaps

MOVES: tuple[MoveName, ...] = ("orthogonal", "king", "octile")


class CentredRoute(NamedTuple):
    lines: list[Floats]  # One for each leg, in rows and columns.
    corridor: float  # The typical corridor width, in cells.


def along_the_middle(maze: Maze, legs: list[Ints]) -> CentredRoute | None:
    """Return the centred legs, or None if corridors are too narrow or the exact cells matter, as on a ROS map."""
    grid = maze.grid
    terrain = engine_of(grid).terrain
    is_walls_only = (
        terrain.is_regular and grid.costs is None and not has_barriers(grid) and origin_of(maze).frame is None
    )
    has_rules = maze.breaks or maze.doors or rules_of(maze).restrictions
    if not is_walls_only or terrain.has_surface or has_rules or grid.moves not in map(Moves.named, MOVES):
        return None
    if (
        not has_wide_corridors(grid.walls)
        or not grid.walls.any()
        or any(grid.walls[tuple(leg.T)].any() for leg in legs)
    ):
        return None
    clearance = np.sqrt(squared_gaps(terrain, grid.walls, math.inf))
    # Across a corridor, clearance is spread evenly from 0 to half its width.
    corridor = max(4 * float(np.median(clearance[~grid.walls][::7])) - 2, 2)
    return CentredRoute(
        [_smoothed(_centred(grid, leg, clearance, corridor), clearance, corridor) for leg in legs], corridor
    )


def has_wide_corridors(walls: Mask) -> bool:
    """Return True if corridors are wide: in a sample of rows, over 5% of the floor has no wall next to it."""
    every = len(walls) // 200 | 1
    rows = walls[1:-1:every]
    near = walls[:-2:every] | rows | walls[2::every]
    near = near[:, :-2] | near[:, 1:-1] | near[:, 2:]
    return bool(np.count_nonzero(~near) > np.count_nonzero(~rows) / 20)


def _centred(grid: Grid, leg: Ints, clearance: Floats, corridor: float) -> Ints:
    reach = math.ceil(corridor)
    corner = np.maximum(leg.min(axis=0) - reach, 0)
    box = tuple(map(slice, corner, leg.max(axis=0) + reach + 1))
    leg = leg - corner
    # Measure distance along the floor, so that the line stays in the corridors that the route took.
    near = Grid(walls=grid.walls[box]).field(leg, limit=reach).distance < math.inf
    costs = np.full(near.shape, math.inf)
    costs[near] = (corridor / np.minimum(clearance[box][near], corridor)) ** 3
    moves: MoveName = "king" if grid.moves == Moves.named("king") and _cuts_a_corner(grid.walls[box], leg) else "octile"
    middle = Grid(costs=costs, moves=moves).path(leg[0], leg[-1])
    cells: Ints = (leg if middle is None else middle.cells) + corner
    return cells


def _cuts_a_corner(walls: Mask, leg: Ints) -> bool:
    """Return True if a diagonal step passes between two walls."""
    return bool((walls[leg[:-1, 0], leg[1:, 1]] & walls[leg[1:, 0], leg[:-1, 1]]).any())


def _smoothed(cells: Ints, clearance: Floats, corridor: float) -> Floats:
    """Smooth the cells with a moving average, limited wherever the line would come near a wall."""
    half = max(1, round(corridor / 3))
    sums = np.cumsum(np.pad(cells, [(half + 1, half), (0, 0)], "edge"), axis=0)
    pull = (sums[2 * half + 1 :] - sums[: -2 * half - 1]) / (2 * half + 1) - cells
    pull[[0, -1]] = 0
    allowed = (clearance[tuple(cells.T)] - 1) / 2
    line: Floats = cells + pull * np.minimum(1, allowed / np.maximum(np.hypot(*pull.T), 1e-9))[:, None]
    return line
