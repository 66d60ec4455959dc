"""Custom rules.

`Maze.solve`, against the Python search that a user would write, which is timed once. The two costs must agree.

1. A rule allows at most three, or four to ten, steps straight over random digits.
2. Blizzards blow in all four directions across a valley, and the agent may wait.
3. On ice with a rock in one cell of ten, a route slides until it is stopped, and pays for each cell.

The second table has `opens` across an open 1000×1000 grid, beside `Grid.path` over random costs of 1 to 9.
"""

import heapq
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import gridway as gw
from benchmarks.plain_puzzles import DIRECTIONS
from benchmarks.race import Race, Result, best_time, timed
from benchmarks.tables import duration, race_tables, table
from benchmarks.tasks import Cell, Options


def run(options: Options) -> str:
    races = race_tables([_runs(1, 3), _runs(4, 10), _blizzards(), _ice()]).split("\n\n")[0]
    return f"{races}\n\n{_opening_times()}"


def _opening_times() -> str:
    random, shape, ends = np.random.default_rng(0), (1000, 1000), ((0, 0), (999, 999))
    weighted, floor = gw.Grid(costs=random.integers(1, 10, shape)), gw.Grid(walls=np.zeros(shape, bool))
    usual, times = best_time(partial(weighted.path, *ends)), random.integers(0, 10**9, shape)
    few = np.where(random.random(shape) < 0.001, times, 0)
    late_exit = few.copy()
    late_exit[ends[1]] = 10**9
    mazes = {
        "random times up to 10⁹": gw.Maze(floor, *ends, opens=times),
        "one cell in 1,000 late": gw.Maze(floor, *ends, opens=few),
        "the exit late too": gw.Maze(floor, *ends, opens=late_exit),
        "random times, random costs": gw.Maze(weighted, *ends, opens=times),
        "random times, octile moves": gw.Maze(floor, *ends, opens=times).replace(moves="octile"),
    }
    seconds = {name: best_time(maze.solve) for name, maze in mazes.items()}
    rows = [[name, duration(taken), duration(usual), f"{taken / usual:.1f}×"] for name, taken in seconds.items()]
    return table(["opens", "solve", "weighted path", "ratio"], rows)


def _race(name: str, maze: gw.Maze, baseline: Callable[[], float]) -> Race:
    (seconds, cost), path = timed(baseline), maze.solve()
    return Race(
        name,
        Result("gridway", best_time(maze.solve), int(not path or path.cost != cost)),
        [Result("plain Python", seconds)],
    )


def _runs(shortest: int, longest: int) -> Race:
    def straight(state: Any, move: Cell, here: None, there: None) -> Any:
        last, run = state
        if move == last:
            return ((move, run + 1), 0) if run < longest else None
        may_turn = last is None or (run >= shortest and move != (-last[0], -last[1]))
        return ((move, 1), 0) if may_turn else None

    digits = np.random.default_rng(0).integers(1, 10, (141, 141))
    rule = gw.Rule(straight, (None, 0), lambda state: state[1] >= shortest)
    maze = gw.Maze(gw.Grid(costs=digits), (0, 0), (140, 140), rule=rule)
    return _race(
        f"runs of {shortest} to {longest}, 141×141", maze, partial(_plain_runs, digits.tolist(), shortest, longest)
    )


def _plain_runs(digits: list[list[int]], shortest: int, longest: int) -> float:
    side, costs = len(digits), {(0, 0, 1, 0): 0, (0, 0, 2, 0): 0}
    heap = [(0, state) for state in costs]
    while heap:
        cost, state = heapq.heappop(heap)
        row, col, heading, run = state
        if cost > costs[state]:
            continue
        if row == col == side - 1 and run >= shortest:
            return cost
        for direction, (down, right) in enumerate(DIRECTIONS):
            r, c = row + down, col + right
            if (
                0 <= r < side
                and 0 <= c < side
                and (run < longest if direction == heading else run >= shortest and direction != heading ^ 2)
            ):
                after, total = (r, c, direction, run + 1 if direction == heading else 1), cost + digits[r][c]
                if after not in costs or total < costs[after]:
                    costs[after] = total
                    heapq.heappush(heap, (total, after))
    return float("inf")


def _blizzards() -> Race:
    winds = np.random.default_rng(0).choice(5, (25, 120), p=[0.225] * 4 + [0.1])
    winds[:, [0, -1]] |= winds[:, [0, -1]] < 4  # No blizzard blows into the entrance or the exit.
    walls, frames = np.pad(np.zeros((25, 120), bool), 1, constant_values=True), np.zeros((600, 27, 122), bool)
    walls[0, 1] = walls[-1, -2] = False
    for time, frame in enumerate(frames):
        for direction, (down, right) in enumerate(DIRECTIONS):
            frame[1:-1, 1:-1] |= np.roll(winds == direction, (time * down, time * right), (0, 1))
    maze = gw.Maze(gw.Grid(walls=walls), (0, 1), (26, 120), wait=1, hazards=frames)
    return _race("blizzards, 27×122×600", maze, partial(_plain_blizzards, (frames | walls).tolist(), (26, 120)))


def _plain_blizzards(blocked: list[list[list[bool]]], goal: Cell) -> float:
    seen, queue, ways = {(0, 1, 0)}, deque([(0, 1, 0)]), [*DIRECTIONS, (0, 0)]
    while queue:
        row, col, time = queue.popleft()
        if (row, col) == goal:
            return time
        phase = (time + 1) % len(blocked)
        for down, right in ways:
            r, c = row + down, col + right
            if 0 <= r <= goal[0] and not blocked[phase][r][c] and (r, c, phase) not in seen:
                seen.add((r, c, phase))
                queue.append((r, c, time + 1))
    return float("inf")


def _ice() -> Race:
    rocks = np.pad(np.random.default_rng(0).random((498, 498)) < 0.1, 1, constant_values=True)
    rocks[1, 1] = rocks[-2, -2] = False
    maze = gw.Maze(gw.Grid(walls=rocks), (1, 1), (498, 498), slides=~rocks)
    return _race("ice, 500×500", maze, partial(_plain_ice, rocks.tolist(), (498, 498)))


def _plain_ice(rocks: list[list[bool]], goal: Cell) -> float:
    costs, heap = {(1, 1): 0}, [(0, (1, 1))]
    while heap:
        cost, cell = heapq.heappop(heap)
        if cell == goal:
            return cost
        for down, right in DIRECTIONS if cost == costs[cell] else []:
            (row, col), total = cell, cost
            while not rocks[row + down][col + right]:
                row, col, total = row + down, col + right, total + 1
            if (row, col) not in costs or total < costs[row, col]:
                costs[row, col] = total
                heapq.heappush(heap, (total, (row, col)))
    return float("inf")
