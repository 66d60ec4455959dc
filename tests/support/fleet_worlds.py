"""Seeded small grids of every kind that a fleet can move on."""

import numpy as np
import oracle

import gridway as gw

KINDS = ["orthogonal", "king", "hex", "3-D", "3-D king", "wrapped", "wrapped king", "wrapped hex", "lanes", "knight"]
KINDS += ["octile lanes", "thin", "thin hex", "thin wrapped king", "thin 3-D", "king past one", "thin king never"]


def fleet_grid(kind, random, side=3):
    """Its sides run from 1 to about `side`."""
    shape = [random.integers(1, side + 1), random.integers(2, side + 2)]
    moves = next((name for name in ("king", "hex", "knight", "octile") if name in kind), "orthogonal")
    if "3-D" in kind:
        shape = [2, max(2, side // 2), random.integers(1, side + 1)]
    if kind == "wrapped hex":
        shape[0] += shape[0] % 2
    walls = random.random(shape) < 0.2
    walls.flat[:2] = False
    move_costs = None
    if "lanes" in kind:
        move_costs = np.where(random.random((*shape, len(gw.Moves.named(moves)))) < 0.25, np.inf, 1)
    sides = oracle.World(walls, moves=moves, wrap=("wrapped" in kind,) * 3).sides() if "thin" in kind else []
    corners = next((rule for rule in ("one", "never") if rule in kind), None)
    return gw.Grid(
        walls=walls,
        moves=gw.Moves.named(moves, len(shape), corners=corners),
        wrap="wrapped" in kind,
        move_costs=move_costs,
        thin_walls=[pair for pair in sides if random.random() < 0.15],
    )


def fleet_ends(grid, random, agents):
    cells = np.argwhere(~grid.walls)
    return random.permutation(cells)[:agents], random.permutation(cells)[:agents]
