"""Searches under rules on grids that are mostly wall: the states are scattered, and memory must follow their number."""

import numpy as np
import pytest
from forcing import rule_kernel

import gridway as gw

REGIONS = {
    "room": [(row, col) for row in range(4) for col in range(4)],
    "row": [(0, col) for col in range(16)],
    "column": [(row, 0) for row in range(16)],
    "stairs": [((step + 1) // 2, step // 2) for step in range(16)],
}


def padded(cells, side, **options):
    walls = np.ones((side, side), bool)
    walls[tuple(np.transpose(cells))] = False
    return gw.Grid(walls=walls, **options)


def counter(most, extra=0):
    return gw.Rule(lambda count, move, here, there: (min(count + 1, most), extra), 0, lambda count: count == most)


def is_walk(path, cells):
    steps = np.abs(np.diff(path.cells, axis=0)).sum(axis=1)
    return (steps == 1).all() and set(map(tuple, path.cells.tolist())) <= set(cells)


@pytest.mark.parametrize("extra", [0, 0.5])
@pytest.mark.parametrize("region", REGIONS)
def test_a_counter_needs_room_for_the_states_that_it_reaches(region, extra):
    cells, most = REGIONS[region], 2000
    maze = gw.Maze(padded(cells, 1000), cells[0], cells[2], rule=counter(most, extra))
    # Half of the 16 cells can be reached at each count.
    path = maze.solve(max_states=10 * 8 * most)
    assert (path.steps, path.cost) == (most, most * (1 + extra)) and is_walk(path, cells)
    assert list(path.states) == list(range(most + 1))


@pytest.mark.parametrize("region", REGIONS)
def test_padding_changes_no_field_and_no_best_cells(region):
    cells = REGIONS[region]
    small, large = (gw.Maze(padded(cells, side), cells[0], cells[2], rule=counter(12)) for side in (16, 1000))
    assert np.array_equal(large.field(max_states=2000).distance[:16, :16], small.field().distance)
    assert np.array_equal(np.argwhere(large.on_best_paths(max_states=2000)), np.argwhere(small.on_best_paths()))


@pytest.mark.parametrize("kernel", ["LayerDijkstra", "GeneralAStar"])
def test_many_layers_of_flags_in_a_small_room(kernel):
    cells = REGIONS["room"]
    grid = padded(cells, 500)
    with rule_kernel(kernel) as used:
        path = gw.Maze(grid, (0, 0), (3, 0), collect=cells[1:12]).solve(max_states=2 * 10**6)
    # Every cell of the first three rows, and a way down to the exit, whose parity takes one step more.
    assert path.cost == 13 and is_walk(path, cells) and set(cells[:12]) <= set(map(tuple, path.cells.tolist()))
    assert used == {kernel, "GeneralAStar"}
