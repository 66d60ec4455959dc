"""Each cell's exits are the steps that the oracle allows."""

import numpy as np
from budget import examples
from hypothesis import assume, given
from worlds import any_world, draws, grid_for

from gridway.grid.grid import engine_of
from gridway.search.views.move_tables import move_table


@examples(300)
@given(draws())
def test_exits_in_both_directions(draw):
    world = any_world(draw)
    engine = engine_of(grid_for(world))
    table = move_table(engine.base)
    assume(table.has_exits)
    expected = np.zeros((2, *world.walls.shape, table.count), bool)
    for cell in world.open_cells():
        for target, _, move in world.steps(cell):
            if move is not None and not world.is_wall(target):
                expected[(0, *cell, move)] = expected[(1, *target, move)] = True
    for backward in 0, 1:
        bits = np.unpackbits(table.exits(engine.cells, backward), axis=1, count=table.count, bitorder="little")
        assert np.array_equal(bits, expected[backward].reshape(bits.shape)[:, table.columns])
