"""`Grid.bottleneck`, against trying each step cost in turn as the ceiling."""

import math
from bisect import bisect_left
from dataclasses import replace

import numpy as np
import oracle
import pytest
from hypothesis import given
from worlds import any_world, draws, grid_for, pick, some, with_walls

import gridway as gw


def check(world, grid, starts, goals):
    steps = {cell: list(world.open_steps(cell)) for cell in world.open_cells()}

    def cost_under(ceiling):
        totals = oracle.dijkstra(starts, lambda cell, _: [step for step in steps[cell] if step[1] <= ceiling])
        return min(totals.get(goal, math.inf) for goal in goals)

    step_costs = sorted({0, *(step_cost for each in steps.values() for _, step_cost in each)})
    least = bisect_left(step_costs, True, key=lambda step_cost: cost_under(step_cost) < math.inf)
    path = grid.bottleneck(starts, goals)
    if least == len(step_costs):
        assert path is None
        return
    assert tuple(path.cells[0]) in starts
    assert tuple(path.cells[-1]) in goals
    assert oracle.same(path.prices.max(initial=0), step_costs[least])
    assert oracle.same(path.cost, cost_under(step_costs[least]))
    assert oracle.same(path.cost, oracle.walk(world, path.cells))


@given(draws())
def test_any_grid_and_its_edits(draw):
    world = any_world(draw)
    grid, cells = grid_for(world), world.open_cells()
    for most in 1, 1, 3:
        starts, goals = some(draw, cells, 1, most), some(draw, cells, 1, most)
        check(world, grid, starts, goals)
    if (wall := pick(draw, cells)) not in starts + goals:
        check(with_walls(world, [wall]), grid.edit(block=wall), starts, goals)


@pytest.mark.slow
@pytest.mark.parametrize("moves", ["orthogonal", "king", "octile", "hex"])
@pytest.mark.parametrize("patch", [1, 4])
@pytest.mark.parametrize("step_costs", [range(1, 10), [1, *[3, 4, 5, 6] * 9, 300, 400], np.linspace(1, 2, 30)])
def test_rough_and_patchy_ground_as_its_costs_change(moves, patch, step_costs):
    random = np.random.default_rng(0)
    costs = random.choice(step_costs, (16 // patch,) * 2).repeat(patch, 0).repeat(patch, 1)
    world = oracle.World(np.zeros(costs.shape, bool), costs, moves)
    grid = grid_for(world)
    for start, goal, changed in random.integers(16, size=(6, 3, 2)).tolist():
        check(world, grid, [tuple(start)], [tuple(goal)])
        world = replace(world, costs=world.costs.copy())
        world.costs[tuple(changed)] = cost = random.choice(step_costs)
        grid = grid.edit(cost=(changed, cost))


def test_old_marks_do_not_show_after_many_queries():
    grid = gw.Grid(costs=[[1, 1, 1, 5, 1, 9, 1, 1, 1]])
    for short_queries in range(124, 130):
        assert grid.bottleneck((0, 0), (0, 8)).cost == 20
        assert all(grid.bottleneck((0, 0), (0, 1)).cost == 1 for _ in range(short_queries))


@pytest.mark.parametrize("none", [[], np.zeros((1, 2), bool)])
def test_no_start_or_no_goal_is_no_route(none):
    grid = gw.Grid(costs=[[1, 2]])
    assert grid.bottleneck(none, (0, 1)) is grid.bottleneck((0, 1), none) is grid.path(none, (0, 1)) is None


def test_an_end_on_a_wall_is_refused():
    with pytest.raises(gw.CellError, match="wall"):
        gw.Grid(walls=[[0, 1]]).bottleneck((0, 0), (0, 1))


def test_the_jury_of_millionaire_madness(data):
    files = sorted((data / "contests" / "bapc2016-millionaire").glob("*.in"))
    assert files
    for file in files:
        rows, cols, *numbers = map(int, file.read_text().split())
        heights = np.reshape(numbers, (rows, cols))
        rises = [np.roll(heights, np.negative(move), (0, 1)) - heights for move in gw.Moves.named("orthogonal").offsets]
        grid = gw.Grid(walls=np.zeros_like(heights), move_costs=np.stack(rises, axis=-1).clip(0))
        path = grid.bottleneck((0, 0), (rows - 1, cols - 1))
        assert path.prices.max(initial=0) == int(file.with_suffix(".out").read_text()), file.name
