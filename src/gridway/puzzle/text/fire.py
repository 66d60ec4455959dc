"""Computes when the fire in a text maze reaches each cell. The grid may have been edited since the text was read."""

import math

import numpy as np

from gridway.base.arrays import Floats
from gridway.base.errors import ArgumentError
from gridway.grid.grid import Grid, engine_of
from gridway.model.moves import Moves, spaced
from gridway.model.thin_walls import walled_toward
from gridway.puzzle.text.characters import Characters
from gridway.puzzle.text.legend import Legend, character_costs

FIRE_MOVES = Moves.named("orthogonal")


def burning_times(characters: Characters, legend: Legend, grid: Grid) -> Floats | None:
    """Return the time at which each cell catches fire, or None if there is no fire.

    Fire spreads one unit of length per unit of cost. A wall catches fire, but does not spread it.
    """
    # Walling a cell puts its fire out, unless the legend itself makes that fire impassable.
    impassable = [mark for mark, cost in character_costs(legend).items() if cost == math.inf]
    fire = characters.has(legend.fire) & (~grid.walls | characters.has(impassable))
    if not fire.any():
        return None
    fireproof = characters.has(legend.fireproof)
    walls, delays = (grid.walls & ~fire) | fireproof, _delays(characters, legend, grid)
    if engine_of(grid).base.row_spacing is not None:
        raise ArgumentError("fire does not spread on a grid with spacing by row; give deadlines")
    lengths = spaced(FIRE_MOVES, grid.spacing).lengths
    delays = None if delays is None else delays * lengths
    floor = Grid(walls=walls, move_costs=delays, wrap=grid.wrap, spacing=grid.spacing).field(fire).distance
    first = np.full(grid.shape, math.inf)
    for move, offset in enumerate(FIRE_MOVES.offsets):
        beside = np.roll(floor, np.negative(offset), (0, 1))
        for axis, step in enumerate(offset):
            if step and not grid.wrap[axis]:
                beside.swapaxes(0, axis)[-1 if step > 0 else 0] = math.inf
        np.minimum(first, beside + (lengths[move] if delays is None else delays[..., move]), out=first)
    first[fireproof] = math.inf
    return np.where(walls, first, floor)


def _delays(characters: Characters, legend: Legend, grid: Grid) -> Floats | None:
    """Return 1 for each step of the fire, or inf at a thin wall and where `move_costs` forbids both directions."""
    offsets, sides, blocked = grid.moves.offsets, engine_of(grid).terrain.thin_walls, []
    if sides is not None:
        blocked.append([walled_toward(sides, grid.moves, offset) for offset in FIRE_MOVES.offsets])
    if grid.move_costs is not None and not grid.moves.row_shift and set(FIRE_MOVES.offsets) <= set(offsets):
        is_banned, is_arrow = np.isinf(grid.move_costs), characters.has(legend.arrows)
        blocked.append([])
        for down, right in FIRE_MOVES.offsets:
            back = -down, -right
            out, reverse = is_banned[..., offsets.index((down, right))], is_banned[..., offsets.index(back)]
            # Two arrows may ban it with no wall between them.
            blocked[-1].append(out & np.roll(reverse, back, (0, 1)) & ~(is_arrow & np.roll(is_arrow, back, (0, 1))))
    return np.where(np.moveaxis(np.any(blocked, axis=0), 0, -1), math.inf, 1.0) if blocked else None
