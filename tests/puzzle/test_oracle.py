"""Maze against the oracle, on random combinations of every rule and every kind of grid."""

import math
from unittest import mock

import oracle
from hypothesis import given, settings
from puzzle_oracle import Puzzle
from worlds import grid_for, pick, random_world, seeds, some

import gridway as gw
from gridway.puzzle.solving import strategy as search


def random_puzzle(rng, busy=0.35):
    world = random_world(rng, side=5)
    while len(world.move_list()) * world.walls.size > 250:
        world = random_world(rng, side=5)
    cells = world.open_cells()
    puzzle = Puzzle(world, some(rng, cells, 1, 2), some(rng, cells, 1, 2) if rng.random() < 0.75 else None)
    if rng.random() < busy:
        puzzle.via = [some(rng, cells, 1, 2) for _ in range(rng.integers(1, 3))]
    if rng.random() < busy:
        puzzle.collect = some(rng, cells)
    if rng.random() < busy:
        puzzle.keys = {name: some(rng, cells + puzzle.collect * 5, 0, 2) for name in "ab"}
        puzzle.doors = {name: some(rng, cells, 0, 2) for name in some(rng, "abc")}
    if rng.random() < 0.35:
        puzzle.breaks = pick(rng, [1, 2])
    if rng.random() < 0.35:
        puzzle.turn_cost = pick(rng, [1, 0.25, 1000])
        puzzle.facing = pick(rng, [None, pick(rng, world.move_list())[0]])
    if rng.random() < 0.2:
        puzzle.deadlines = rng.choice([0, 2, 3, 5, 8, 20, math.inf, math.inf], world.walls.shape)
    return puzzle


def maze_for(puzzle):
    return gw.Maze(grid_for(puzzle.world), **{name: rule for name, rule in vars(puzzle).items() if name != "world"})


def check_solution(puzzle, path, expected):
    if expected == math.inf:
        assert path is None
        return
    assert oracle.same(path.cost, expected)
    assert oracle.same(puzzle.walk(path.cells), expected)

    cells = list(map(tuple, path.cells.tolist()))
    assert [event.step for event in path.events] == sorted(event.step for event in path.events)
    assert all(cells[event.step] == event.cell for event in path.events)

    def told(kind):
        return [event for event in path.events if event.kind == kind]

    assert [event.cell for event in told("break")] == [cell for cell in cells if puzzle.world.is_wall(cell)]
    assert sorted(event.cell for event in told("collect")) == sorted(set(puzzle.collect))
    assert all(event.cell in stop for event, stop in zip(told("stop"), puzzle.via, strict=True))
    taken = {event.name: event.step for event in told("key")}
    for name, places in puzzle.keys.items():
        assert taken.get(name) == next((step for step, cell in enumerate(cells) if cell in places), None)
    assert all(taken[event.name] < event.step for event in told("door"))
    passed = {(name, cell) for name, places in puzzle.doors.items() for cell in places if cell in cells[1:]}
    assert {(event.name, event.cell) for event in told("door")} == passed


@settings(max_examples=700)
@given(seeds)
def test_every_rule_on_every_grid(rng):
    puzzle = random_puzzle(rng)
    maze, expected = maze_for(puzzle), puzzle.best()
    check_solution(puzzle, maze.solve(), expected)
    assert (maze.why_unsolvable() is None) == (expected < math.inf)


@settings(max_examples=400)
@given(seeds)
def test_search_between_points_of_interest(rng):
    puzzle = random_puzzle(rng, busy=0.7)
    cell_by_cell = search._cell_by_cell

    def give_up_the_first_try(searcher, rules, max_states):
        return cell_by_cell(searcher, rules, max_states if max_states > 10**7 else 0)

    with mock.patch.object(search, "_cell_by_cell", give_up_the_first_try):
        check_solution(puzzle, maze_for(puzzle).solve(), puzzle.best())
