"""Long histories of edits: every version, old or new, answers as the oracle does, on any thread."""

import gc
import math
import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import oracle
import pytest
from budget import examples
from forcing import GRID_KERNELS, grid_kernel
from hypothesis import given
from worlds import any_world, check_path, draws, grid_for, pick, some

import gridway as gw


def edit_both(world, grid, block=(), clear=(), reweighted=(), step_cost=1):
    walls = world.walls.copy()
    costs = np.ones(walls.shape) if world.costs is None else world.costs.astype(float)
    for cell in clear:
        walls[cell], costs[cell] = False, world.entry_cost(cell)
    for cell in reweighted:
        costs[cell] = step_cost
    for cell in block:
        walls[cell] = True
    edited = grid.edit(block=list(block), clear=list(clear), cost=(list(reweighted), step_cost) if reweighted else None)
    return replace(world, walls=walls, costs=costs if reweighted or world.costs is not None else None), edited


def check_version(world, grid, start, goal):
    expected = oracle.distances(world, [start])
    check_path(world, grid.path(start, goal), [start], [goal], expected.get(goal, math.inf))
    distance = grid.field(start).distance
    assert all(oracle.same(distance[cell], expected.get(cell, math.inf)) for cell in world.cells())


@examples(150)
@given(draws())
def test_a_tree_of_edits_on_any_grid(draw):
    world = any_world(draw, side=7)
    versions, cells = [(world, grid_for(world))], world.cells()
    for _ in range(8):
        clear = some(draw, cells, 0, 2)
        block = [cell for cell in some(draw, cells, 0, 2) if cell not in clear]
        step_cost = pick(draw, [1, 2, 0, 0.5, 300, 1e6, math.inf])
        versions.append(edit_both(*pick(draw, versions[::-1]), block, clear, some(draw, cells, 0, 1), step_cost))
        for world, grid in (versions[-1], pick(draw, versions)):
            if ends := world.open_cells():
                check_version(world, grid, pick(draw, ends), pick(draw, ends))
    world, grid = versions[-1]
    for copy in (grid, pickle.loads(pickle.dumps(grid))):
        assert (copy.walls == grid_for(world).walls).all()
        assert np.array_equal(copy.costs, world.costs)


def random_history(rng, world, step_costs, length):
    cells = world.cells()
    versions = [(world, grid_for(world))]
    for _ in range(length):
        block, clear, reweighted = ([cells[at]] for at in rng.choice(len(cells), 3, replace=False))
        before = versions[-1] if rng.random() < 0.8 else versions[rng.integers(len(versions))]
        reweighted = reweighted if step_costs and rng.random() < 0.3 else []
        versions.append(edit_both(*before, block, clear, reweighted, float(rng.choice(step_costs or [1]))))
    return versions


def ask(versions, seed, queries):
    rng = np.random.default_rng(seed)
    for at in rng.integers(len(versions), size=queries):
        world, grid = versions[at]
        cells = world.open_cells()
        start, goal = (cells[place] for place in rng.integers(len(cells), size=2))
        check_version(world, grid, start, goal)
        assert oracle.same(grid_for(world).distance(start, goal), grid.distance(start, goal))
        assert oracle.same(grid.field(start).distance[goal], grid.distance(start, goal))


@pytest.mark.slow
@pytest.mark.parametrize("name", GRID_KERNELS)
def test_each_kernel_follows_a_long_history_from_several_threads(name):
    rng, served = np.random.default_rng(1), False
    plain = [("orthogonal", []), ("octile", []), ("knight", [])]
    for moves, step_costs in [*plain, ("orthogonal", [2, 9]), ("octile", [0, 0.5, 3])]:
        costs = rng.integers(1, 10, (12, 13)) if step_costs == [2, 9] else None
        with grid_kernel(name) as given:
            versions = random_history(rng, oracle.World(rng.random((12, 13)) < 0.2, costs, moves), step_costs, 120)
            ask(versions, 0, 4)
            if name in given.values():
                served = True
                with ThreadPoolExecutor(3) as threads:
                    list(threads.map(lambda seed, versions=versions: ask(versions, seed, 12), range(3)))
    assert served


def test_a_much_edited_grid_starts_afresh_and_stays_right():
    rng = np.random.default_rng(2)
    walls = np.zeros((200, 200), bool)
    first = grid = gw.Grid(walls=walls, moves="octile")
    for number, cell in enumerate(map(tuple, rng.integers(1, 199, (1500, 2)).tolist())):
        walls[cell], grid = True, grid.edit(block=cell)
        if number % 100 == 0:
            assert grid.distance((0, 0), (199, 199)) == gw.Grid(walls=walls, moves="octile").distance(
                (0, 0), (199, 199)
            )
    assert (grid.walls == walls).all() and not first.walls.any()


def test_past_edits_are_freed():
    grid = gw.Grid(walls=np.zeros((64, 64)))

    def toggle(times):
        nonlocal grid
        for _ in range(times):
            grid = grid.edit(block=(5, 5)).edit(clear=(5, 5))
            grid.distance((0, 0), (9, 9))
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        held = [toggle(1000) for _ in range(4)]
    finally:
        tracemalloc.stop()
    # The test runner's own thread is traced too, and may take memory in one round. A leak grows in all of them.
    assert np.diff(held).min() < 2000


def test_avoid_never_blocks_the_start():
    grid = gw.Grid(walls=np.zeros((2, 3)))
    assert grid.path((0, 0), (0, 2), avoid=[(0, 0), (0, 1)]).cost == 4
    assert grid.path((0, 0), (0, 2)).cost == 2


def test_with_closest_a_goal_may_be_a_wall_or_avoided():
    grid = gw.Grid(walls=[[0, 0, 0, 1, 1], [0, 0, 0, 1, 1]])
    path = grid.path((1, 0), (0, 4), closest=True)
    assert (path.cells[-1].tolist(), path.cost, path.partial) == ([0, 2], 3, True)
    assert grid.path((0, 0), (0, 2), avoid=(0, 2), closest=True).cells[-1].tolist() == [0, 1]
    with pytest.raises(gw.CellError, match="on a wall"):
        grid.path((1, 0), (0, 4))


@examples(100)
@given(draws())
def test_batches_with_a_limit_and_closest(draw):
    world = any_world(draw, side=6)
    grid, limit = grid_for(world), pick(draw, [math.inf, 2.25, 6.25])
    starts, goals = some(draw, world.open_cells(), 4, 4), some(draw, world.cells(), 4, 4)
    for start, goal, path in zip(starts, goals, grid.paths(starts, goals, limit=limit, closest=True), strict=True):
        reached = {cell: cost for cell, cost in oracle.distances(world, [start]).items() if cost <= limit}
        gaps = {cell: round(world.gap(cell, goal), 9) for cell in reached}
        nearest = [cell for cell in reached if gaps[cell] == min(gaps.values())]
        check_path(world, path, [start], nearest, min(reached[cell] for cell in nearest))
        assert path.partial == (goal not in reached)
    for start, goal, cost in zip(starts, starts[::-1], grid.distances(starts, starts[::-1], limit=limit), strict=True):
        expected = oracle.distance(world, [start], [goal])
        assert oracle.same(cost, expected if expected <= limit else math.inf)
