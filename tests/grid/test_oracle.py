"""Every query of Grid against the oracle, on random combinations of every option."""

import math
from dataclasses import replace
from itertools import compress

import numpy as np
import oracle
import pytest
from budget import examples
from hypothesis import assume, given
from worlds import (
    any_costs,
    any_moves,
    any_shape,
    any_walls,
    any_world,
    check_any_pairs,
    check_path,
    draws,
    grid_for,
    happens,
    measured,
    noise,
    pick,
    scatter,
    some,
    with_walls,
)

many = examples(250)


@many
@given(draws())
def test_one_start_to_one_goal(draw):
    check_any_pairs(draw, any_world(draw), goals=4)


@pytest.mark.parametrize("moves", ["orthogonal", "knight", "king", "octile"])
@examples(30)
@given(draws())
def test_the_chosen_kernel_on_larger_grids(moves, draw):
    check_any_pairs(draw, oracle.World(any_walls(draw, any_shape(draw, (35, 35)), (35, 35)), moves=moves), goals=12)


@examples(150)
@given(draws())
def test_the_chosen_kernel_over_terrain(draw):
    room = 19, 19
    shape = any_shape(draw, room)
    world = oracle.World(any_walls(draw, shape, room), any_costs(draw, shape, room), any_moves(draw, 2))
    measured(draw, world)
    assume(world.open_cells())
    check_any_pairs(draw, world, goals=6)


@many
@given(draws())
def test_several_ends_stops_avoid_and_limit(draw):
    world = any_world(draw)
    cells = world.open_cells()
    starts, goals = some(draw, cells), some(draw, cells)
    via = [some(draw, cells) for _ in range(pick(draw, [0, 0, 1, 2, 4]))]
    avoid = [cell for cell in some(draw, cells, 0, 2) if cell not in starts + goals]
    limit = pick(draw, [None, None, 0, 3, 7.5, 30])
    seen = with_walls(world, avoid)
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


@pytest.mark.slow
@examples(70)
@given(draws())
def test_short_detours_on_grids_much_larger_than_them(draw):
    shape = pick(draw, [(3, 400), (300, 3), (2, 2, 150)])
    byte = noise(draw, shape)
    costs = pick(draw, [None, 1 + byte % 3, 1 - byte / 511])
    moves = pick(draw, ["octile", any_moves(draw, len(shape))])
    world = measured(draw, oracle.World(scatter(draw, shape, 0.05), costs, moves))
    axis, grid = int(np.argmax(shape)), grid_for(world)
    middle = pick(draw, range(shape[axis]))
    near = [cell for cell in world.open_cells() if abs(cell[axis] - middle) < 7]
    starts, goals, via = some(draw, near, 1, 2), some(draw, near, 1, 2), [some(draw, near, 1, 2)] * pick(draw, [0, 1])
    is_avoided = scatter(draw, (len(near),), 0.25)
    avoid = [cell for cell in compress(near, is_avoided) if cell not in starts + goals]
    limit = pick(draw, [math.inf, 2.01, 6.01])
    seen = with_walls(world, avoid)
    reached = {cell: cost for cell, cost in oracle.distances(seen, starts, via).items() if cost <= limit}

    path = grid.path(starts, goals, via=via, avoid=avoid, limit=limit, closest=True)
    if not reached:
        assert path is None
        return
    gap = {cell: round(min(world.gap(cell, goal) for goal in goals), 9) for cell in reached}
    nearest = [cell for cell in reached if gap[cell] == min(gap.values())]
    check_path(seen, path, starts, nearest, min(reached[cell] for cell in nearest))
    assert path.partial == (nearest[0] not in goals)


def test_a_detour_may_be_far_longer_than_the_route_that_it_replaces():
    walls = np.zeros((3, 50_000), bool)
    walls[1, 1:200] = True
    path = grid_for(oracle.World(walls)).path((0, 0), (2, 0), avoid=(1, 0))
    assert (path.cost, path.cells[:, 1].max()) == (402, 200)


@many
@given(draws())
def test_closest_route(draw):
    world = any_world(draw, side=6)
    cells = world.open_cells()
    start, goals, limit = pick(draw, cells), some(draw, cells, 1, 2), pick(draw, [math.inf, 2.25])
    via = [some(draw, cells) for _ in range(pick(draw, [0, 0, 1]))]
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
@given(draws())
def test_fields(draw):
    world = any_world(draw, side=6)
    cells = world.open_cells()
    ends, limit, toward = some(draw, cells), pick(draw, [math.inf, math.inf, 4.25, 20.25]), happens(draw, 0.5)
    grid = grid_for(world)
    field = grid.field(toward=ends, limit=limit) if toward else grid.field(ends, limit)
    expected = oracle.distances_to(world, ends) if toward else oracle.distances(world, ends)
    for cell in world.cells():
        cost = expected.get(cell, math.inf)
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


@examples(100)
@given(draws())
def test_batches(draw):
    world = any_world(draw)
    cells, grid = world.open_cells(), grid_for(world)
    starts, goals = some(draw, cells, 7, 7), some(draw, cells, 7, 7)
    workers = pick(draw, [None, 1, 3])
    costs, paths = grid.distances(starts, goals, workers), grid.paths(starts, goals, workers)
    for start, goal, cost, path in zip(starts, goals, costs, paths, strict=True):
        expected = oracle.distance(world, [start], [goal])
        assert oracle.same(cost, expected)
        check_path(world, path, [start], [goal], expected)
        assert path == grid.path(start, goal)


@examples(150)
@given(draws())
def test_cells_on_best_paths(draw):
    world = any_world(draw, side=5)
    cells = world.open_cells()
    start, goal = pick(draw, cells), pick(draw, cells)
    best = oracle.distance(world, [start], [goal])
    mask = grid_for(world).on_best_paths(start, goal)
    for cell in world.cells():
        through = oracle.distance(world, [start], [goal], [[cell]])
        if through == best < math.inf:
            assert mask[cell]
        elif through == math.inf or not oracle.same(through, best):
            assert not mask[cell]


@many
@given(draws())
def test_regions(draw):
    world = any_world(draw)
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


@examples(150)
@given(draws())
def test_inflate(draw):
    world, radius = any_world(draw, side=7), pick(draw, [0, 0.5, 0.9, 1, math.sqrt(2), 2, 2.7, 100])
    inflated = grid_for(world).inflate(radius).walls
    for cell in world.cells():
        assert inflated[cell] == (world.clearance(cell) <= radius + 1e-9)


@examples(150)
@given(draws())
def test_edit(draw):
    world = any_world(draw)
    grid, before = grid_for(world), world.open_cells()
    grid.path(before[0], before[-1])
    clear, reweighted = some(draw, world.cells()), list(set(some(draw, world.cells())))
    block = [cell for cell in some(draw, world.cells()) if cell not in clear]
    values = [pick(draw, [0, 2, 0.5]) for _ in reweighted]
    costs = np.ones(world.walls.shape) if world.costs is None else world.costs.astype(float)
    after = replace(world, walls=world.walls.copy(), costs=costs)
    for cell in clear:
        after.walls[cell], costs[cell] = False, world.entry_cost(cell)
    for cell, value in zip(reweighted, values, strict=True):
        costs[cell] = value
    for cell in block:
        after.walls[cell] = True

    edited = grid.edit(block=block, clear=clear, cost=(reweighted, values))
    for known, searched in [(after, edited), (world, grid)]:
        start, goal = some(draw, known.open_cells(), 2, 2)
        check_path(known, searched.path(start, goal), [start], [goal], oracle.distance(known, [start], [goal]))


@examples(30)
@given(draws())
def test_straight_lines_before_and_after_an_edit(draw):
    walls = any_walls(draw, any_shape(draw, (40, 40)), (40, 40))
    world = oracle.World(walls, None, pick(draw, ["orthogonal", "octile"]))
    grid, start = grid_for(world), pick(draw, world.open_cells())
    for _ in range(2):
        expected = oracle.distances(world, [start])
        for goal in world.open_cells():
            rows, cols = abs(goal[0] - start[0]), abs(goal[1] - start[1])
            if rows == cols or not rows or not cols:
                cost = expected.get(goal, math.inf)
                check_path(world, grid.path(start, goal), [start], [goal], cost)
                assert grid.path(start, goal) == grid.paths(start, [goal])[0]
                assert not 0 < cost < math.inf or grid.path(start, goal, limit=cost - 0.01) is None
        if (cell := pick(draw, world.open_cells())) != start:
            grid, world.walls[cell] = grid.edit(block=cell), True
