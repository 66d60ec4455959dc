"""Fields on uniform-cost grids, under every kind of move, and the parents that are computed from their totals."""

import math
from dataclasses import replace

import numpy as np
import oracle
import pytest
from forcing import grid_kernel
from hypothesis import assume, given, note
from worlds import (
    any_shape,
    any_walls,
    check_path,
    draws,
    grid_for,
    happens,
    measured,
    pick,
    scatter,
    some,
    with_corners_and_thin_walls,
)

import gridway as gw
from gridway.grid.grid import engine_of
from gridway.search.choice.case import Job

NEIGHBOURS = [(row, col) for row in (0, 1, -1) for col in (1, -1, 0) if row or col]


def any_uniform_world(draw):
    room = (5, 5, 5) if happens(draw, 0.15) else pick(draw, [(14, 14), (5, 40)])
    shape = any_shape(draw, room)
    moves = pick(draw, ["orthogonal", "king", "knight"] + ["octile", "octile", "hex", "near", "far"] * (len(room) == 2))
    if moves in ("near", "far"):
        offsets = NEIGHBOURS + [(2, 1), (0, -3), (-2, 0), (0, 2)] * (moves == "far")
        lengths = [2] if moves == "far" else pick(draw, [[1], [1, 2], [1, 1 + 1e-12, 2], [0.3, 1.5, 4]])
        moves = [(offset, pick(draw, lengths)) for offset in some(draw, offsets, 1, 8)]
    world = oracle.World(any_walls(draw, shape, room), pick(draw, [None, np.full(shape, 0.1)]), moves)
    if happens(draw, 0.3):
        world.wrap = tuple(happens(draw, 0.7) and not (moves == "hex" and size % 2) for size in shape)
    if happens(draw, 0.3):
        lengths = np.array([length for _, length in world.move_list()], float)
        is_forbidden = scatter(draw, (*shape, len(lengths)), pick(draw, [0.01, 0.2]), (*room, len(lengths)))
        world.move_costs = np.where(is_forbidden, math.inf, lengths)
    elif len(shape) == 2 and np.abs([offset for offset, _ in world.move_list()]).max() == 1:
        measured(draw, world)
    return with_corners_and_thin_walls(draw, world)


def check_whole_field(world, grid, ends, limit=math.inf, toward=False):
    """Every total, and every step."""
    expected = oracle.distances_to(world, ends) if toward else oracle.distances(world, ends)
    whole = np.reshape([expected.get(cell, math.inf) for cell in world.cells()], world.walls.shape)
    field = grid.field(toward=ends, limit=limit) if toward else grid.field(ends, limit)
    assert np.allclose(field.distance, np.where(whole <= limit, whole, math.inf), rtol=1e-10, atol=0)
    assert np.array_equal(field.step(np.array(world.cells())).reshape(field.next.shape), field.next)
    for cell in world.cells():
        parent = tuple(field.next[cell].tolist())
        if field.distance[cell] in (0, math.inf):
            assert parent == (cell if cell in ends else (-1,) * len(cell))
        else:
            step = np.array([cell, parent] if toward else [parent, cell])
            assert math.isclose(whole[parent] + oracle.walk(world, step), whole[cell], rel_tol=1e-10)
    farthest = max((cell for cell in expected if whole[cell] <= limit), key=expected.get)
    check_path(world, field.path_to(farthest), *(([farthest], ends) if toward else (ends, [farthest])), whole[farthest])
    return whole


@given(draws())
def test_any_moves_as_the_grid_is_edited(draw):
    world = any_uniform_world(draw)
    note(world)
    with grid_kernel() as given:
        grid = grid_for(world)
        for _ in range(2):
            assume(cells := world.open_cells())
            for toward in (False, True):
                check_whole_field(world, grid, some(draw, cells), pick(draw, [math.inf, 0.4321, 4.321]), toward)
            flipped = set(some(draw, world.cells(), 1, 4))
            block, clear = ([cell for cell in flipped if world.walls[cell] == is_wall] for is_wall in (False, True))
            grid = grid.edit(block=block, clear=clear)
            world = replace(world, walls=grid.walls.copy())
    assert given == dict.fromkeys(["forward", "backward"], "CanonicalDijkstra")


KINDS = {
    "orthogonal": {},
    "octile": {"moves": "octile"},
    "king": {"moves": "king"},
    "hex": {"moves": "hex", "wrap": (True, True)},
    "cut corners": {"moves": "octile", "corners": "always"},
    "wide cells": {"moves": "octile", "corners": "one", "spacing": (1, 4.5)},
    "tall cells": {"spacing": (7.1, 0.3)},
    "wrapped": {"moves": "octile", "wrap": (True, True)},
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("share", "cost"), [(0.004, 1), (0.04, 0.1)])
def test_fields_that_leap_along_rows_as_they_are_limited_and_edited(kind, share, cost):
    rng = np.random.default_rng(6)
    world = oracle.World(rng.random((8, 290)) < share, np.full((8, 290), cost), **KINDS[kind])
    world.walls[4, 20:150] = True
    with grid_kernel() as given:
        grid = grid_for(world)
        for count in (1, 2):
            cells = [tuple(cell) for cell in rng.permutation(world.open_cells())[:30].tolist()]
            sources, goals = cells[:count], cells[10:]
            whole = check_whole_field(world, grid, sources)
            check_path(world, grid.path(sources, goals), sources, goals, min(whole[goal] for goal in goals))
            for limit in (2.51 * cost, 120.51 * cost, 3.51 * cost):
                within = np.where(whole <= limit, whole, math.inf)
                assert np.allclose(grid.field(sources, limit).distance, within, rtol=1e-12, atol=0)
            sides = [pair for pair in world.sides() if rng.random() < 0.003]
            grid = grid.edit(block=goals[:6], clear=[(4, 20 + 30 * count), (4, 149 - count)], block_between=sides)
            world = replace(world, walls=grid.walls.copy(), thin_walls=world.thin_walls.union(map(frozenset, sides)))
    assert given == {"forward": "CanonicalDijkstra"}


@pytest.mark.parametrize("wrap", [(True, False, False), (False, True, False), (False, False, True)])
@pytest.mark.parametrize("moves", ["orthogonal", "king", [((0, 1, 0), 1), ((0, -1, 1), 1)]])
def test_a_short_field_across_a_wrapped_edge_of_a_long_grid(moves, wrap):
    for shape in [(70, 3, 2), (2, 70, 3), (3, 2, 70)]:
        world = oracle.World(np.zeros(shape, bool), moves=moves, wrap=wrap)
        for source in [(0, 0, 0), (1, 1, 1), tuple(size - 1 for size in shape)]:
            check_whole_field(world, grid_for(world), [source], 2.5)


@pytest.mark.slow
def test_a_count_of_steps_keeps_more_digits_than_a_float32_has():
    assert gw.Grid(walls=np.zeros((1, 2**24 + 2), bool)).field((0, 0)).distance[0, -1] == 2**24 + 1


@pytest.mark.parametrize(("moves", "shape"), [("orthogonal", (2500, 2500)), ("king", (70, 70, 70))])
def test_a_cancelled_search_stops(moves, shape):
    engine = engine_of(gw.Grid(walls=np.zeros(shape, bool), moves=moves))
    searcher = engine.pool(Job()).take(engine.cells)
    searcher.cancel()
    with pytest.raises(KeyboardInterrupt):
        searcher.field(np.zeros(1, np.int32), None, math.inf)
