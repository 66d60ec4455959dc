"""The fleet's graph, whose steps are stored once for each pattern, and the limits on making it."""

import itertools
import math
import tracemalloc

import numpy as np
import pytest
from fleet_oracle import as_tuples, checked_cost, collide, steps_from
from fleet_worlds import KINDS, fleet_ends, fleet_grid

import gridway as gw
from gridway.fleet import graph, problem, steps


def assert_steps_are_right(grid):
    made, cells = graph.graph_of(grid._engine.terrain), as_tuples(np.argwhere(~grid.walls))
    expected = {(cell, target) for cell in cells for target in steps_from(grid, cell) if target != cell}
    forward = [(cells[node], cells[head]) for node, row in enumerate(made.successors) for head in row if head >= 0]
    backward = {(cells[tail], cells[node]) for node, row in enumerate(made.predecessors) for tail in row if tail >= 0}
    assert sorted(forward) == sorted(expected) == sorted(step for step in backward if step[0] != step[1])
    midpoints = made.midpoints[made.successors >= 0].tolist()
    assert all(0 <= midpoint < made.midpoint_count for midpoint in midpoints)
    return made, dict(zip(forward, midpoints, strict=True))


@pytest.mark.parametrize("kind", KINDS)
def test_steps_agree_with_the_oracle(kind, monkeypatch):
    monkeypatch.setattr(steps, "STEPS_PER_CHUNK", 200)
    for seed in range(8):
        assert_steps_are_right(fleet_grid(kind, np.random.default_rng(seed), side=14))


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_steps_share_a_midpoint_only_if_they_swap_or_cross(kind):
    for seed in range(6):
        grid = fleet_grid(kind, np.random.default_rng(seed), side=3 if "3-D" in kind else 5)
        made, midpoints = assert_steps_are_right(grid)
        has_crossings = False
        for one, other in itertools.combinations(midpoints, 2):
            if one[0] != other[0] and one[1] != other[1]:
                is_collision = collide(grid, *zip(one, other, strict=True))
                assert (midpoints[one] == midpoints[other]) == is_collision, (one, other)
                has_crossings |= is_collision and one != other[::-1]
        assert made.has_crossings >= has_crossings


@pytest.mark.slow
@pytest.mark.parametrize("wrap", [False, True, (True, False), (False, True)])
@pytest.mark.parametrize("shape", [(2, 600), (7, 9), (12, 1)])
def test_many_long_one_way_moves(shape, wrap):
    random = np.random.default_rng(0)
    offsets = sorted({tuple(offset) for offset in random.integers(-8, 9, (45, 2)).tolist()} - {(0, 0)})
    moves = gw.Moves([*offsets, offsets[20]], [1] * (len(offsets) + 1))
    assert_steps_are_right(gw.Grid(walls=random.random(shape) < 0.03, moves=moves, wrap=wrap))


@pytest.mark.parametrize("kind", KINDS)
def test_a_large_graph_gives_the_plans_of_a_small_one(kind, monkeypatch):
    def plans():
        for seed in range(10):
            random = np.random.default_rng(seed)
            grid = fleet_grid(kind, random, side=8)
            starts, goals = fleet_ends(grid, random, min(1 + seed % 4, 1 + (~grid.walls).sum() // 6))
            first, best = (grid.fleet(starts, goals, improve=seconds) for seconds in (0, 30))
            assert best is None or best.cost == checked_cost(grid, starts, goals, best.cells)
            yield first, best and best.cost

    listed = list(plans())
    monkeypatch.setattr(graph, "MAX_LISTED_STEPS", 0)
    assert list(plans()) == listed and any(first for first, _ in listed)


@pytest.mark.parametrize(
    ("shape", "moves", "wrap"),
    [
        ((700, 700), "orthogonal", False),
        ((700, 700), "king", True),
        ((700, 700), "hex", False),
        ((700, 700), "knight", False),
        ((80, 80, 80), "king", False),
    ],
)
def test_one_agent_takes_under_40_bytes_per_cell(shape, moves, wrap):
    grid = gw.Grid(walls=np.zeros(shape, bool), moves=moves, wrap=wrap)
    start, goal = (0,) * len(shape), (*(0,) * (len(shape) - 1), 3)
    tracemalloc.start()
    try:
        plan = grid.fleet([start], [goal])
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert plan.cost == 3 == checked_cost(grid, [start], [goal], plan.cells)
    assert peak < 40 * math.prod(shape)


def test_distances_are_exact_up_to_the_horizon_and_a_lower_bound_beyond():
    walls = np.random.default_rng(0).random((400, 400)) < 0.2
    walls[200] = False
    grid = gw.Grid(walls=walls)
    start, goal = np.array([[200 * 400 + 190], [200 * 400 + 200]], np.int32)
    (found,), exact = problem.problem_of(grid._engine.terrain, start, goal).to_goal, grid.field((200, 200)).distance
    exact, horizon = exact[~walls], 10 + problem.MARGIN
    assert (found == exact)[exact <= horizon].all() and (found <= exact).all()
    assert (found[exact > horizon] > horizon).all() and found.max() < exact[np.isfinite(exact)].max()


@pytest.mark.parametrize("improve", [0, 0.05])
def test_an_agent_that_must_back_far_out_of_a_dead_end(improve):
    walls = np.zeros((300, 500), bool)
    walls[1, 300:] = walls[2:, 499] = True
    grid, starts, goals = gw.Grid(walls=walls), [(0, 498), (0, 499)], [(0, 499), (0, 498)]
    plan = grid.fleet(starts, goals, improve=improve)
    # Both walk the 200 cells to the entrance, and back.
    assert 790 < plan.cost == checked_cost(grid, starts, goals, plan.cells) < 820


@pytest.mark.parametrize("seed", range(4))
def test_a_horizon_changes_no_optimal_cost(seed, monkeypatch):
    random = np.random.default_rng(seed)
    walls = random.random((150, 150)) < 0.2
    cells = np.argwhere(np.isfinite(gw.Grid(walls=walls).field(np.argwhere(~walls)[9000]).distance))
    near = cells[(np.abs(cells - 75) < 4).all(axis=1)]
    grid, starts, goals = gw.Grid(walls=walls), random.permutation(near)[:6], random.permutation(near)[:6]
    full = grid.fleet(starts, goals, improve=30)
    monkeypatch.setattr(problem, "MAX_NODES_IN_FULL", 0)
    plan = grid.fleet(starts, goals, improve=30)
    assert plan.optimal and full.optimal and plan.cost == full.cost == checked_cost(grid, starts, goals, plan.cells)


def test_the_timeout_covers_the_graph_and_the_distances():
    grid = gw.Grid(walls=np.zeros((1100, 1100), bool))
    with pytest.raises(gw.LimitError, match="timeout"):
        grid.fleet([(0, 0)], [(0, 3)], timeout=0)
    assert grid._engine.terrain not in graph._graphs
    assert grid.fleet([(0, 0)], [(0, 3)]).cost == 3
    with pytest.raises(gw.LimitError, match="timeout"):
        grid.fleet([(0, 0)], [(1099, 1099)], timeout=0)


@pytest.mark.parametrize(
    ("module", "limit", "message"),
    [
        (problem, "MAX_FLEET_DISTANCES", "1 agents times 25 open cells"),
        (graph, "MAX_FLEET_STEPS", "25 open cells times 4 moves"),
        (graph, "MAX_FLEET_PATTERN_STEPS", "9 patterns of walls around a cell times 4 moves"),
    ],
)
def test_limits_come_before_the_steps_are_computed(module, limit, message, monkeypatch):
    monkeypatch.setattr(module, limit, 20)
    monkeypatch.delattr(graph, "neighbours")
    with pytest.raises(gw.LimitError, match=message):
        gw.Grid(walls=np.zeros((5, 5))).fleet([(0, 0)], [(0, 3)])


def test_only_the_lengths_of_allowed_moves_matter():
    move_costs = np.full((1, 3, 4), 2.0)
    move_costs[0, 2] = 7
    grid = gw.Grid(walls=[[0, 0, 1]], move_costs=move_costs)
    assert grid.path((0, 0), (0, 1), among=[]).cost == 2
    assert gw.Grid(walls=np.zeros((1, 3)), moves="octile").fleet([(0, 0)], [(0, 2)]).cost == 2
