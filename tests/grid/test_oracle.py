"""Every query of Grid against the oracle, on random combinations of every option."""

import math
from dataclasses import replace
from unittest import mock

import numpy as np
import oracle
import pytest
from hypothesis import given, settings
from worlds import (
    check_path,
    grid_for,
    pick,
    random_corridors,
    random_moves,
    random_prices,
    random_walls,
    random_world,
    seeds,
    some,
)

from gridway.search import choice as kernels
from gridway.search import detours
from gridway.search.views import bit_planes as bitmaps

many = settings(max_examples=400)


def check_pairs(world, rng, goals=12):
    grid, cells = grid_for(world), world.open_cells()
    for start in some(rng, cells, 2, 2):
        expected = oracle.distances(world, [start])
        for goal in some(rng, cells, goals, goals):
            cost = expected.get(goal, math.inf)
            check_path(world, grid.path(start, goal), [start], [goal], cost)
            assert oracle.same(grid.distance(start, goal), cost)
            if 0 < cost < math.inf:
                assert oracle.same(grid.distance(start, goal, limit=cost), cost)
                assert grid.distance(start, goal, limit=cost * (1 - 1e-6)) == math.inf


@many
@given(seeds)
def test_one_start_to_one_goal(rng):
    check_pairs(random_world(rng), rng, goals=4)


@pytest.mark.parametrize("moves", ["orthogonal", "knight", "king", "octile"])
@settings(max_examples=30)
@given(seeds)
def test_fast_paths_on_larger_grids(moves, rng):
    check_pairs(oracle.World(random_walls(rng, rng.integers(1, 36, 2)), moves=moves), rng)


@pytest.mark.parametrize("is_thicket", [False, True])
@settings(max_examples=60)
@given(seeds)
def test_both_octile_kernels_on_any_walls(is_thicket, rng):
    with mock.patch.object(kernels, "is_thicket", return_value=is_thicket):
        check_pairs(oracle.World(random_walls(rng, rng.integers(1, 30, 2)), moves="octile"), rng)


@pytest.mark.parametrize("share", [0.12, 0.3, 0.4])
def test_long_routes_among_scattered_walls(share):
    rng = np.random.default_rng(5)
    world = oracle.World(rng.random((150, 128)) < share, moves="octile")
    assert isinstance(grid_for(world)._engine.pair.take(), kernels.Thicket)
    check_pairs(world, rng, goals=40)


@settings(max_examples=150)
@given(seeds)
def test_fast_paths_over_terrain(rng):
    shape = tuple(rng.integers(1, 20, 2).tolist())
    world = oracle.World(random_walls(rng, shape), random_prices(rng, shape), random_moves(rng, 2))
    if world.open_cells():
        check_pairs(world, rng, goals=6)


@pytest.mark.parametrize("moves", ["orthogonal", "octile"])
@settings(max_examples=15)
@given(seeds)
def test_mazes_of_corridors(moves, rng):
    world = oracle.World(random_corridors(rng, 33), moves=moves)
    for is_corridors in (False, True):
        with mock.patch.object(bitmaps.Texture, "is_corridors", is_corridors):
            check_pairs(world, rng)


@pytest.mark.parametrize("moves", ["orthogonal", "knight", "octile"])
@pytest.mark.parametrize("side", [1, 7, 8, 9, 55, 56, 57, 63, 64, 65, 127, 128, 129])
def test_sizes_on_both_sides_of_a_word(moves, side):
    rng = np.random.default_rng(side)
    for shape in [(side, 1), (1, side), (side, 4), (4, side)]:
        for share in (0, 0.03, 0.2):
            walls = rng.random(shape) < share
            walls[0, 0] = False
            check_pairs(oracle.World(walls, moves=moves), rng, goals=3)


@many
@given(seeds)
def test_several_ends_stops_avoid_and_limit(rng):
    world = random_world(rng)
    cells = world.open_cells()
    starts, goals = some(rng, cells), some(rng, cells)
    via = [some(rng, cells) for _ in range(pick(rng, [0, 0, 1, 2, 4]))]
    avoid = [cell for cell in some(rng, cells, 0, 2) if cell not in starts + goals]
    limit = pick(rng, [None, None, 0, 3, 7.5, 30])
    seen = replace(world, walls=world.walls.copy())
    for cell in avoid:
        seen.walls[cell] = True
    expected = oracle.distance(seen, starts, goals, via)
    if limit is not None and expected > limit * (1 + 1e-12):
        expected = math.inf

    grid = grid_for(world)
    path = grid.path(starts, goals, via=via, avoid=avoid, limit=limit)
    check_path(seen, path, starts, goals, expected)
    assert oracle.same(grid.distance(starts, goals, via=via, avoid=avoid, limit=limit), expected)
    if path:
        stops = [event for event in path.events if event.kind == "stop"]
        assert [event.step for event in stops] == sorted(event.step for event in stops)
        for event, stop in zip(stops, via, strict=True):
            assert event.cell == tuple(path.cells[event.step])
            assert event.cell in stop
        assert not ((path.cells[:-1] + path.directions - path.cells[1:]) % world.walls.shape).any()
        assert grid.path(starts, goals, via=via, limit=path.cost) is not None


@settings(max_examples=70)
@given(seeds)
def test_short_detours_on_grids_much_larger_than_them(rng):
    shape = pick(rng, [(3, 400), (300, 3), (2, 2, 150)])
    costs = pick(rng, [None, rng.integers(1, 4, shape), rng.uniform(0.5, 1, shape)])
    moves = pick(rng, ["octile", random_moves(rng, len(shape))])
    world = oracle.World(rng.random(shape) < 0.05, costs, moves)
    axis, grid = int(np.argmax(shape)), grid_for(world)
    middle = rng.integers(shape[axis])
    near = [cell for cell in world.open_cells() if abs(cell[axis] - middle) < 7]
    starts, goals, via = some(rng, near, 1, 2), some(rng, near, 1, 2), [some(rng, near, 1, 2)] * rng.integers(2)
    avoid = [cell for cell in near if rng.random() < 0.25 and cell not in starts + goals]
    limit = pick(rng, [math.inf, 2.01, 6.01])
    seen = replace(world, walls=world.walls.copy())
    for cell in avoid:
        seen.walls[cell] = True
    reached = {cell: cost for cell, cost in oracle.distances(seen, starts, via).items() if cost <= limit}

    with mock.patch.object(detours, "SMALL_GRID", 0):
        path = grid.path(starts, goals, via=via, avoid=avoid, limit=limit, closest=True)
    if not reached:
        assert path is None
        return
    gap = {cell: min(sum((a - b) ** 2 for a, b in zip(cell, goal, strict=True)) for goal in goals) for cell in reached}
    nearest = [cell for cell in reached if gap[cell] == min(gap.values())]
    check_path(seen, path, starts, nearest, min(reached[cell] for cell in nearest))
    assert path.partial == (nearest[0] not in goals)


def test_a_detour_may_be_far_longer_than_the_route_that_it_replaces():
    walls = np.zeros((3, 50_000), bool)
    walls[1, 1:200] = True
    path = grid_for(oracle.World(walls)).path((0, 0), (2, 0), avoid=(1, 0))
    assert (path.cost, path.cells[:, 1].max()) == (402, 200)


@many
@given(seeds)
def test_closest_route(rng):
    world = random_world(rng, side=6)
    cells = world.open_cells()
    start, goals, limit = pick(rng, cells), some(rng, cells, 1, 2), pick(rng, [math.inf, 2.25])
    via = [some(rng, cells) for _ in range(pick(rng, [0, 0, 1]))]
    reached = {cell: cost for cell, cost in oracle.distances(world, [start], via).items() if cost <= limit}
    path = grid_for(world).path(start, goals, via=via, limit=limit, closest=True)
    if not reached:
        assert path is None
        return
    gaps = {cell: round(min(world.gap(cell, goal) for goal in goals), 9) for cell in reached}
    nearest = [cell for cell in reached if gaps[cell] == min(gaps.values())]
    check_path(world, path, [start], nearest, min(reached[cell] for cell in nearest))
    assert path.partial == (min(gaps.values()) > 0)


@many
@given(seeds)
def test_fields(rng):
    world = random_world(rng, side=6)
    cells = world.open_cells()
    ends, limit, toward = some(rng, cells), pick(rng, [math.inf, math.inf, 4.25, 20.25]), rng.random() < 0.5
    grid = grid_for(world)
    field = grid.field(toward=ends, limit=limit) if toward else grid.field(ends, limit)
    outward = oracle.distances(world, ends)
    for cell in world.cells():
        cost = oracle.distance(world, [cell], ends) if toward and cell in cells else outward.get(cell, math.inf)
        cost = cost if cost <= limit else math.inf
        assert oracle.same(field.distance[cell], cost)
        if cost == math.inf:
            assert field.nearest[cell] == -1
            assert (field.next[cell] == -1).all()
            assert cell not in cells or field.path_to(cell) is None
            continue
        path, end = field.path_to(cell), [ends[field.nearest[cell]]]
        check_path(world, path, *(([cell], end) if toward else (end, [cell])), cost)
        assert not ((path.cells[:-1] + path.directions - path.cells[1:]) % world.walls.shape).any()
        from_cell = path.cells if toward else path.cells[::-1]
        assert (field.next[cell] == from_cell[min(1, path.steps)]).all()

    rings = [field.distance[tuple(ring.T)] for ring in field.layers()]
    assert sum(map(len, rings)) == np.isfinite(field.distance).sum()
    assert all(math.isclose(ring.min(), ring.max()) for ring in rings)
    assert (np.diff([ring[0] for ring in rings]) > 0).all()


@settings(max_examples=100)
@given(seeds)
def test_batches(rng):
    world = random_world(rng)
    cells, grid = world.open_cells(), grid_for(world)
    starts, goals = some(rng, cells, 7, 7), some(rng, cells, 7, 7)
    workers = pick(rng, [None, 1, 3])
    costs, paths = grid.distances(starts, goals, workers), grid.paths(starts, goals, workers)
    for start, goal, cost, path in zip(starts, goals, costs, paths, strict=True):
        expected = oracle.distance(world, [start], [goal])
        assert oracle.same(cost, expected)
        check_path(world, path, [start], [goal], expected)
        assert path == grid.path(start, goal)


@settings(max_examples=150)
@given(seeds)
def test_cells_on_best_paths(rng):
    world = random_world(rng, side=5)
    cells = world.open_cells()
    start, goal = pick(rng, cells), pick(rng, cells)
    best = oracle.distance(world, [start], [goal])
    mask = grid_for(world).on_best_paths(start, goal)
    for cell in world.cells():
        through = oracle.distance(world, [start], [goal], [[cell]])
        if through == best < math.inf:
            assert mask[cell]
        elif through == math.inf or not oracle.same(through, best):
            assert not mask[cell]


@many
@given(seeds)
def test_regions(rng):
    world = random_world(rng)
    joined = {cell: set() for cell in world.open_cells()}
    for cell in joined:
        for target, _ in world.open_steps(cell):
            joined[cell].add(target)
            joined[target].add(cell)
    expected = np.zeros(world.walls.shape, int)
    for cell in joined:
        if not expected[cell]:
            region = oracle.dijkstra([cell], lambda here, _: [(there, 1) for there in joined[here]])
            expected[tuple(np.transpose(list(region)))] = expected.max() + 1
    assert (grid_for(world).regions() == expected).all()


@settings(max_examples=150)
@given(seeds)
def test_inflate(rng):
    world, radius = random_world(rng, side=7), pick(rng, [0, 0.9, 1, math.sqrt(2), 2, 2.7, 100])
    walls = [cell for cell in world.cells() if world.is_wall(cell)]
    inflated = grid_for(world).inflate(radius).walls
    for cell in world.cells():
        assert inflated[cell] == any(world.gap(cell, wall) <= radius + 1e-9 for wall in walls)


@settings(max_examples=150)
@given(seeds)
def test_edit(rng):
    world = random_world(rng)
    grid, before = grid_for(world), world.open_cells()
    grid.path(before[0], before[-1])
    clear, priced = some(rng, world.cells()), list(set(some(rng, world.cells())))
    block = [cell for cell in some(rng, world.cells()) if cell not in clear]
    values = [pick(rng, [0, 2, 0.5]) for _ in priced]
    costs = np.ones(world.walls.shape) if world.costs is None else world.costs.astype(float)
    after = replace(world, walls=world.walls.copy(), costs=costs)
    for cell in clear:
        after.walls[cell], costs[cell] = False, world.entry_cost(cell)
    for cell, value in zip(priced, values, strict=True):
        costs[cell] = value
    for cell in block:
        after.walls[cell] = True

    edited = grid.edit(block=block, clear=clear, cost=(priced, values))
    for known, searched in [(after, edited), (world, grid)]:
        start, goal = some(rng, known.open_cells(), 2, 2)
        check_path(known, searched.path(start, goal), [start], [goal], oracle.distance(known, [start], [goal]))
