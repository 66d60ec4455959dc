"""An edit and a short path.

Each round changes three cells beside a route of about 20 steps in the middle of the map, and asks for that route on
the edited grid. w9-pathfinding changes its grid in place. The large grid is 4096×4096 (1024×1024 with `--quick`), and
1000×1000 for w9-pathfinding. "First edits" are the first 200 rounds on a grid that was built with costs, so they
include any new set-up; there both large grids are 2048×2048.
"""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray
from w9_pathfinding import envs, pf

import gridway as gw
from benchmarks.race import PASSES, best_time, timed
from benchmarks.tables import SPEEDUP, checked, duration, figure, table
from benchmarks.tasks import Cell, Options

# Edits some cells and finds the route. What it returns gives that route's cost, which is not timed.
Round = Callable[[list[Cell], int], Callable[[], float]]
Costs = NDArray[np.float64] | None
# What each kind of edit gives a cell in turn. As in w9-pathfinding, -1 is a wall.
EDITS = {"walls": (-1, 1), "costs": (5, 2)}


def run(options: Options) -> str:
    rows, large = [], 1024 if options.quick else 4096
    for moves in ("orthogonal", "octile", "king", "knight", "hex"):
        for edit, values in EDITS.items():
            (small_time, cost), (large_time, same) = (_time(_ours(side, moves), side, values) for side in (64, large))
            peer_time, peer_cost = _time(_w9(1000, moves), 1000, values) if moves != "knight" else (None, cost)
            rows.append(
                [
                    checked(f"{moves}, {edit}", bool(np.allclose([same, peer_cost], cost))),
                    *(duration(small_time), duration(large_time), f"{figure(large_time / small_time)}×"),
                    *(("", "") if peer_time is None else (duration(peer_time), f"{figure(peer_time / large_time)}×")),
                ]
            )
    for moves in ("orthogonal", "octile"):
        for ground in ("costs of 1", "costs of 1 to 9"):
            (small_time, _), (large_time, cost) = (_first_edits(_ours, side, moves, ground) for side in (64, 2048))
            peer_time, peer_cost = _first_edits(_w9, 2048, moves, ground)
            times = duration(small_time), duration(large_time), f"{figure(large_time / small_time)}×"
            name = checked(f"{moves}, first edits of {ground}", bool(np.isclose(cost, peer_cost)))
            rows.append([name, *times, duration(peer_time), f"{figure(peer_time / large_time)}×"])
    return table(["edit", "64×64", "large", "ratio", "w9-pathfinding", SPEEDUP], rows)


def _first_edits(entrant: Callable[..., Round], side: int, moves: str, ground: str) -> tuple[float, float]:
    """As `_time`, for the first 200 rounds after one path on the unedited grid, with costs outside the range so far."""
    costs = np.ones((side, side))
    if ground != "costs of 1":
        # The same costs lie round the route at every size.
        block = np.random.default_rng(0).integers(1, 10, (64, 64)).astype(float)
        costs = np.roll(np.tile(block, (side // 64,) * 2), (side // 2 % 64,) * 2, (0, 1))
    cells, turns, seconds = [(side // 2 + row, side // 2) for row in (2, 3, 4)], (12, 20) * 100, math.inf
    for _ in range(PASSES):
        one_round = entrant(side, moves, costs)
        one_round([], 1)
        seconds = min(seconds, timed(lambda one_round=one_round: [one_round(cells, value) for value in turns])[0])
    return seconds / len(turns), one_round(cells, turns[0])()


def _ends(side: int) -> tuple[Cell, Cell]:
    return (side // 2, side // 2 - 8), (side // 2 + 6, side // 2 + 8)


def _time(one_round: Round, side: int, values: tuple[int, int]) -> tuple[float, float]:
    """The time of a round, and the cost of its route after the first value."""
    cells = [(side // 2 + row, side // 2) for row in (2, 3, 4)]
    turns = values * 100
    seconds = best_time(lambda: [one_round(cells, value) for value in turns]) / len(turns)
    return seconds, one_round(cells, values[0])()


def _ours(side: int, moves: str, costs: Costs = None) -> Round:
    grid, ends = gw.Grid(walls=np.zeros((side, side), bool), costs=costs, moves=moves), _ends(side)

    def one_round(cells: list[Cell], value: int) -> Callable[[], float]:
        nonlocal grid
        if value > 1:
            grid = grid.edit(cost=(cells, value))
        else:
            grid = grid.edit(block=cells) if value < 0 else grid.edit(clear=cells)
        path = grid.path(*ends)
        return lambda: path.cost

    return one_round


def _w9(side: int, moves: str, costs: Costs = None) -> Round:
    if moves == "hex":
        grid = envs.HexGrid(width=side, height=side, layout=envs.HexLayout.odd_r)
    else:
        grid = envs.Grid(width=side, height=side) if costs is None else envs.Grid(costs.tolist())
    if moves in ("octile", "king"):
        grid.diagonal_movement = getattr(
            envs.DiagonalMovement, "always" if moves == "king" else "only_when_no_obstacle"
        )
        grid.diagonal_movement_cost_multiplier = 1 if moves == "king" else 2**0.5
    finder, ends = pf.AStar(grid), [cell[::-1] for cell in _ends(side)]

    def one_round(cells: list[Cell], value: int) -> Callable[[], float]:
        for row, col in cells:
            grid.update_weight((col, row), value)
        route = finder.find_path(*ends)
        return partial(grid.calculate_cost, route)

    return one_round
