"""Puzzles drawn by Hypothesis, and the check of a solution against the oracle."""

import math
import zlib

import numpy as np
import oracle
from hypothesis import assume, note
from puzzle_oracle import Puzzle
from worlds import (
    grid_for,
    happens,
    noise,
    pick,
    some,
)

import gridway as gw


def any_puzzle(draw, world, busy=0.35):
    """Any combination of rules. `busy` is the chance of each rule that gives the walker places to visit."""
    assume(len(world.move_list()) * world.walls.size <= 250)
    cells = world.open_cells()
    puzzle = Puzzle(world, some(draw, cells, 1, 2), some(draw, cells, 1, 2) if happens(draw, 0.75) else None)
    if happens(draw, busy):
        puzzle.via = [some(draw, cells, 1, 2) for _ in range(pick(draw, [1, 2]))]
    if happens(draw, busy):
        puzzle.collect = some(draw, cells)
    if happens(draw, busy):
        puzzle.keys = {name: some(draw, cells + puzzle.collect * 5, 0, 2) for name in "ab"}
        puzzle.doors = {name: some(draw, cells, 0, 2) for name in some(draw, "abc")}
    if happens(draw, 0.35):
        puzzle.breaks = pick(draw, [1, 2])
    if happens(draw, 0.35):
        puzzle.turn_cost = pick(draw, [1, 0.25, 1000])
        puzzle.facing = pick(draw, [None, pick(draw, world.move_list())[0]])
    if happens(draw, 0.2) and world.moves != "sixteen":
        puzzle.deadlines = np.array([math.inf, math.inf, 20, 8, 5, 3, 2, 0])[noise(draw, world.walls.shape) % 8]
    note(puzzle)
    return puzzle


def any_rule(draw, shape, step_costs):
    """Each set of arguments gets an arbitrary answer, which may undo any progress."""
    salt, states = pick(draw, range(1000)), pick(draw, [2, 1, 3])

    def function(*arguments):
        hashed = zlib.crc32(repr((salt, arguments)).encode())
        return None if hashed % 5 == 0 else (hashed // 5 % states, step_costs[hashed // 64 % len(step_costs)])

    done = pick(draw, [None, lambda state: state == states - 1])
    return gw.Rule(function, 0, done, noise(draw, shape) % 3 if happens(draw, 0.6) else None)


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

    def events_of(kind):
        return [event for event in path.events if event.kind == kind]

    assert [event.cell for event in events_of("break")] == [cell for cell in cells if puzzle.world.is_wall(cell)]
    assert sorted(event.cell for event in events_of("collect")) == sorted(set(puzzle.collect))
    assert all(event.cell in stop for event, stop in zip(events_of("stop"), puzzle.via, strict=True))
    taken = {event.name: event.step for event in events_of("key")}
    for name, places in puzzle.keys.items():
        assert taken.get(name) == next((step for step, cell in enumerate(cells) if cell in places), None)
    assert all(taken[event.name] < event.step for event in events_of("door"))
    passed = {(name, cell) for name, places in puzzle.doors.items() for cell in places if cell in cells[1:]}
    assert {(event.name, event.cell) for event in events_of("door")} == passed
