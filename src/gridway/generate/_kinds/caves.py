"""Caves: noise that a cellular automaton wears smooth."""

import numpy as np

from gridway._kernels.carving import RandomStream
from gridway.generate._kinds.simple import scattered
from gridway.generate._plan import FloorPlan, Shape, corner_to_corner, dig, largest_region, nearest_to_origin

ROUNDS = 4


def caves(shape: Shape, random: RandomStream, density: float = 0.45) -> FloorPlan:
    """Each round, a cell takes the side of the majority of its 3×3 block. Only the largest cave is kept."""
    walls = scattered(shape, random, density)
    for _ in range(ROUNDS):
        counts = walls.view(np.uint8)
        columns = counts[:-2] + counts[1:-1] + counts[2:]
        walls[1:-1, 1:-1] = columns[:, :-2] + columns[:, 1:-1] + columns[:, 2:] >= 5
    walls[1, 1] &= not walls.all()
    cave = largest_region(walls)
    walls = ~cave
    # On a small or narrow map the rock wins, so tunnels reach the corners that the cave is far from.
    for turned in (np.s_[:, :], np.s_[::-1, ::-1]):
        mouth = nearest_to_origin(cave[turned])
        if 4 * sum(mouth) >= sum(shape):
            dig(walls[turned], (1, 1), mouth)
    return corner_to_corner(walls)
