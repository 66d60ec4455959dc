"""Caves: random noise, smoothed by a cellular automaton."""

import numpy as np

from gridway._kernels.carving import RandomStream
from gridway.generate._kinds.simple import scattered
from gridway.generate._plan import FloorPlan, Shape, corner_to_corner, dig, largest_region, nearest_to_origin

ROUNDS = 4


def caves(shape: Shape, random: RandomStream, density: float = 0.45) -> FloorPlan:
    """In each round, a cell takes the value of the majority of its 3×3 block. Only the largest cave is kept."""
    walls = scattered(shape, random, density)
    for _ in range(ROUNDS):
        counts = walls.view(np.uint8)
        columns = counts[:-2] + counts[1:-1] + counts[2:]
        walls[1:-1, 1:-1] = columns[:, :-2] + columns[:, 1:-1] + columns[:, 2:] >= 5
    walls[1, 1] &= not walls.all()
    cave = largest_region(walls)
    walls = ~cave
    # On a small or narrow map most cells become walls, so dig a tunnel to each corner that is far from the cave.
    for view in (np.s_[:, :], np.s_[::-1, ::-1]):
        entrance = nearest_to_origin(cave[view])
        if 4 * sum(entrance) >= sum(shape):
            dig(walls[view], (1, 1), entrance)
    return corner_to_corner(walls)
