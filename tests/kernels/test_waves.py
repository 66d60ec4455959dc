"""The kernels for paths whose steps all cost the same, under every rule that they serve."""

import math
from dataclasses import replace
from unittest import mock

import numpy as np
import oracle
import pytest
from budget import examples
from forcing import GRID_KERNELS, grid_kernel
from hypothesis import given, note
from worlds import check_pairs, draws, generator, grid_for, happens, pick, some, with_corners_and_thin_walls

import gridway as gw
from gridway.grid.grid import engine_of
from gridway.search.choice.case import PAIR

NEIGHBOURLY = ["orthogonal", "king", "hex"]
SERVED = {
    "TwoWayBfs": NEIGHBOURLY,
    "WaveAStar": [*NEIGHBOURLY, "knight", "leaps", "leaps"],
    "UnitMoveAStar": ["orthogonal", "king", "knight", "leaps"],
}
SIDES = [1, 2, 3, 7, 8, 9, 16, 21, 30]


def leaps(draw, ndim, reach):
    offsets = [tuple(some(draw, range(-reach, reach + 1), ndim, ndim)) for _ in range(pick(draw, [1, 3, 6, 12]))]
    return [(offset, 1) for offset in list(dict.fromkeys(filter(any, offsets))) or [(1,) * ndim]]


def unit_world(draw, name):
    rng, moves = generator(draw), pick(draw, SERVED[name])
    shape = (pick(draw, SIDES), pick(draw, SIDES))
    if name == "UnitMoveAStar" and happens(draw, 0.6):
        shape = tuple(some(draw, [1, 2, 5, 6], 3, 3))
    walls = rng.random(shape) < pick(draw, [0, 0.1, 0.35])
    walls.flat[0] = False
    if moves == "leaps":
        moves = leaps(draw, len(shape), pick(draw, [1, 2, 3, 7 if name == "WaveAStar" else 11]))
    world = oracle.World(walls, moves=moves)
    world.wrap = (
        happens(draw, 0.4) and not (moves == "hex" and shape[0] % 2),
        *(happens(draw, 0.4) for _ in shape[1:]),
    )
    if happens(draw, 0.4):
        is_forbidden = rng.random((*shape, len(world.move_list()))) < pick(draw, [0.01, 0.3])
        is_forbidden[0, 0] = False
        world.move_costs = np.where(is_forbidden, math.inf, pick(draw, [1, 2.5]))
    return with_corners_and_thin_walls(draw, world)


def check_some_pairs(world, grid, rng, goals):
    cells = world.open_cells()
    start, *ends = (cells[at] for at in rng.integers(len(cells), size=1 + goals))
    check_pairs(world, start, ends, grid)
    if (path := grid.path(start, ends[0])) is not None:
        assert oracle.same(path.prices.sum(), path.cost)
        assert ((path.cells[:-1] + path.directions) % world.walls.shape == path.cells[1:]).all()


def edited(world, grid, rng):
    flipped = {
        tuple(cell) for cell in rng.integers(world.walls.shape, size=(6, world.walls.ndim)).tolist() if any(cell)
    }
    block, clear = ([cell for cell in flipped if world.walls[cell] == is_wall] for is_wall in (False, True))
    grid = grid.edit(block=block, clear=clear)
    if world.thin_walls:
        sides = {frozenset(pair) for pair in world.sides() if rng.random() < 0.05}
        added, removed = (list(map(sorted, pairs)) for pairs in (sides - world.thin_walls, sides & world.thin_walls))
        grid = grid.edit(block_between=added, clear_between=removed)
        world = replace(world, thin_walls=world.thin_walls ^ sides)
    return replace(world, walls=grid.walls.copy()), grid


@pytest.mark.parametrize("name", SERVED)
@examples(80)
@given(draws())
def test_any_rules_and_their_edits(name, draw):
    world, rng = unit_world(draw, name), generator(draw)
    note(world)
    with grid_kernel(name) as given:
        first = grid = grid_for(world)
        later = world
        for _ in range(3):
            check_some_pairs(later, grid, rng, goals=5)
            later, grid = edited(later, grid, rng)
        check_some_pairs(world, first, rng, goals=2)
    assert given["pair"] == name


@pytest.mark.slow
@pytest.mark.parametrize("is_baseline", [False, True])
@pytest.mark.parametrize("wrap", [(False, False), (True, True)])
@pytest.mark.parametrize("moves", [*NEIGHBOURLY, "knight", [(offset, 1) for offset in gw.Moves.leaper(3, 2).offsets]])
def test_tiles_far_from_the_goal_on_any_processor(moves, wrap, is_baseline):
    """Such tiles share their patterns, also between queries."""
    rng, kernel = np.random.default_rng(7), GRID_KERNELS["WaveAStar"]
    walls = (rng.random((23, 27)) < 0.3).repeat(4, axis=0).repeat(4, axis=1)[:90, : 105 + is_baseline]
    world = oracle.World(walls, moves=moves, wrap=wrap)
    chosen = kernel._replace(arguments=lambda case: (*kernel.arguments(case), is_baseline))
    with mock.patch.dict(GRID_KERNELS, WaveAStar=chosen), grid_kernel("WaveAStar") as given:
        check_some_pairs(world, grid_for(world), rng, goals=60)
    assert given == {"pair": "WaveAStar"}


@pytest.mark.parametrize("moves", ["orthogonal", "king"])
@pytest.mark.parametrize("goal", [(30, 2), (30, 59), (1, 30), (58, 30)])
def test_a_route_along_an_open_line_is_straight(moves, goal):
    path = gw.Grid(walls=np.zeros((60, 60), bool), moves=moves, wrap=True).path((30, 30), goal)
    assert len(np.unique(np.diff(path.cells, axis=0), axis=0)) == 1


def test_octile_moves_go_diagonally_where_only_a_wrapped_edge_leaves_room():
    walls = np.ones((40, 50), bool)
    walls[1:3, [0, -1]] = False
    assert gw.Grid(walls=walls, moves="octile", wrap=True).distance((1, 0), (2, 49)) == pytest.approx(math.sqrt(2))


@pytest.mark.parametrize("wrap", [(False, False), (True, True)])
@pytest.mark.parametrize("has_one_way_cells", [False, True])
def test_octile_moves_in_corridors_go_four_ways(wrap, has_one_way_cells):
    rng = np.random.default_rng(1)
    walls = rng.random((34, 36)) < 0.1
    walls[1::2, 1::2] = True
    move_costs = np.where(rng.random((34, 36, 8)) < 0.05, math.inf, gw.Moves.named("octile").lengths)
    world = oracle.World(walls, moves="octile", wrap=wrap, move_costs=move_costs if has_one_way_cells else None)
    with grid_kernel() as given:
        check_some_pairs(world, grid_for(world), rng, goals=10)
    assert given == {"pair": "WaveAStar"}


@pytest.mark.parametrize("moves", NEIGHBOURLY)
def test_a_large_maze_is_searched_from_both_ends(moves):
    walls = np.zeros((131, 131), bool)
    walls[1::2, 1:] = True
    with grid_kernel() as given:
        assert gw.Grid(walls=walls, moves=moves).distance((0, 0), (0, 130)) == 130
    assert given == {"pair": "TwoWayBfs"}


def test_a_maze_of_thin_walls_is_searched_from_both_ends():
    comb = [((row, col), (row + 1, col)) for row in range(39) for col in range(1, 40)]
    with grid_kernel() as given:
        assert gw.Grid(walls=np.zeros((40, 40), bool), thin_walls=comb).distance((0, 39), (1, 39)) == 79
    assert given == {"pair": "TwoWayBfs"}


@pytest.mark.parametrize("name", SERVED)
def test_one_long_search_can_be_interrupted(name):
    walls = np.zeros((2201, 2201), bool)
    walls[1::4, :-1] = walls[3::4, 1:] = True
    with grid_kernel(name):
        engine = engine_of(gw.Grid(walls=walls))
        searcher = engine.pool(PAIR).take(engine.cells)
    costs = np.full(1, math.nan)
    searcher.cancel()
    with pytest.raises(KeyboardInterrupt):
        searcher.distances(np.int32([0]), np.int32([walls.size - 1]), math.inf, costs)
    assert np.isnan(costs[0])
