"""When the fire of a text reaches each cell of a grid, which may have changed since the text was read."""

import math

import numpy as np

from gridway.base.arrays import Floats
from gridway.base.errors import ArgumentError
from gridway.grid.grid import Grid, engine_of
from gridway.model.moves import Moves, spaced
from gridway.model.thin_walls import walled_toward
from gridway.puzzle.text.characters import Characters
from gridway.puzzle.text.legend import Legend, character_costs

SPREAD = Moves.named("orthogonal")


def burning_times(characters: Characters, legend: Legend, grid: Grid) -> Floats | None:
    """None if nothing burns. It spreads a unit of length for each of cost. A wall burns, but passes nothing on."""
    # Walling a cell puts its fire out, unless the legend itself makes that fire impassable.
    impassable = [mark for mark, cost in character_costs(legend).items() if cost == math.inf]
    fire = characters.has(legend.fire) & (~grid.walls | characters.has(impassable))
    if not fire.any():
        return None
    fireproof = characters.has(legend.fireproof)
    walls, delays = (grid.walls & ~fire) | fireproof, _delays(characters, legend, grid)
    if engine_of(grid).base.row_spacing is not None:
        raise ArgumentError("fire does not spread on a grid with spacing by row; give deadlines")
    lengths = spaced(SPREAD, grid.spacing).lengths
    delays = None if delays is None else delays * lengths
    floor = Grid(walls=walls, move_costs=delays, wrap=grid.wrap, spacing=grid.spacing).field(fire).distance
    first = np.full(grid.shape, math.inf)
    for move, offset in enumerate(SPREAD.offsets):
        beside = np.roll(floor, np.negative(offset), (0, 1))
        for axis, step in enumerate(offset):
            if step and not grid.wrap[axis]:
                beside.swapaxes(0, axis)[-1 if step > 0 else 0] = math.inf
        np.minimum(first, beside + (lengths[move] if delays is None else delays[..., move]), out=first)
    first[fireproof] = math.inf
    return np.where(walls, first, floor)


def _delays(characters: Characters, legend: Legend, grid: Grid) -> Floats | None:
    """For each step of the fire 1, or inf at a thin wall and where `move_costs` bans a step both ways."""
    offsets, sides, shut = grid.moves.offsets, engine_of(grid).terrain.thin_walls, []
    if sides is not None:
        shut.append([walled_toward(sides, grid.moves, offset) for offset in SPREAD.offsets])
    if grid.move_costs is not None and not grid.moves.row_shift and set(SPREAD.offsets) <= set(offsets):
        is_banned, is_arrow = np.isinf(grid.move_costs), characters.has(legend.arrows)
        shut.append([])
        for down, right in SPREAD.offsets:
            back = -down, -right
            out, home = is_banned[..., offsets.index((down, right))], is_banned[..., offsets.index(back)]
            # Two arrows may ban it with no wall between them.
            shut[-1].append(out & np.roll(home, back, (0, 1)) & ~(is_arrow & np.roll(is_arrow, back, (0, 1))))
    return np.where(np.moveaxis(np.any(shut, axis=0), 0, -1), math.inf, 1.0) if shut else None
