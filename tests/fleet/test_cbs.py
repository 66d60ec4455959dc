"""The conflict-based search, against brute force on tiny maps and against published optima."""

import csv
import threading

import numpy as np
import pytest
from fleet_oracle import checked_cost, least_cost

import gridway as gw
from gridway.fleet import cbs
from gridway.fleet.cbs import CbsSolver
from gridway.fleet.problem import FAR, problem_of

KINDS = {
    "orthogonal": ((3, 4), {}),
    "narrow": ((2, 6), {}),
    "king": ((3, 3), {"moves": "king"}),
    "hex": ((3, 3), {"moves": "hex"}),
    "3-D": ((2, 2, 3), {}),
    "wrapped": ((2, 5), {"wrap": True}),
    "one-way": ((3, 4), {}),
}


def solver_for(grid, starts, goals):
    """A solver, or None if a goal is out of reach, and the cell of each node."""
    problem = problem_of(
        grid._engine.terrain, *(np.ravel_multi_index(np.transpose(ends), grid.shape) for ends in (starts, goals))
    )
    return problem and CbsSolver(problem), np.argwhere(~grid.walls)


def tiny_task(kind, seed):
    rng, (shape, options) = np.random.default_rng(seed), KINDS[kind]
    walls = rng.permutation(np.arange(np.prod(shape)) < rng.integers(4)).reshape(shape)
    if kind == "one-way":
        options = {"move_costs": np.where(rng.random((*shape, 4)) < 0.2, np.inf, 1)}
    cells, agents = np.argwhere(~walls), rng.integers(2, 4)
    return gw.Grid(walls=walls, **options), rng.permutation(cells)[:agents], rng.permutation(cells)[:agents]


def crowd():
    """Far too many agents for a proof."""
    rng, cells = np.random.default_rng(0), np.argwhere(np.ones((16, 16)))
    return gw.Grid(walls=np.zeros((16, 16), bool)), rng.permutation(cells)[:180], rng.permutation(cells)[:180]


def published_tasks(folder):
    grids = {}
    for row in csv.DictReader((folder / "optimal.csv").read_text().splitlines()):
        lines = [line.split() for line in (folder / row["scenario"]).read_text().splitlines()[1:]]
        name, ends = lines[0][1], np.array([line[4:8] for line in lines[: int(row["agents"])]], int)
        if name not in grids:
            rows = (folder / name).read_text().splitlines()[4:]
            grids[name] = gw.Grid(walls=np.array([list(text) for text in rows]) != ".")
        yield grids[name], ends[:, [1, 0]], ends[:, [3, 2]], int(row["cost"])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(8))
def test_it_agrees_with_brute_force(kind, seed):
    grid, starts, goals = tiny_task(kind, seed)
    solver, cells = solver_for(grid, starts, goals)
    best = least_cost(grid, starts, goals)
    if solver is None:
        assert best is None
    elif best is None:
        solver.advance(0.02)
        assert solver.routes is None
    else:
        solver.advance(60)
        assert checked_cost(grid, starts, goals, cells[solver.routes]) == solver.lower_bound == best


def passing_place():
    """Two agents must swap the ends of a corridor, with one side cell near an end."""
    walls = np.ones((2, 9), bool)
    walls[0], walls[1, 1] = False, False
    return gw.Grid(walls=walls), [(0, 0), (0, 8)], [(0, 8), (0, 0)]


@pytest.mark.parametrize("excess", [0, 1, 5])
def test_a_known_plan_is_proved_best_or_beaten(excess):
    (solver, cells), best = solver_for(*passing_place()), least_cost(*passing_place())
    assert solver.lower_bound == 16 < best
    solver.advance(60, best + excess)
    assert solver.lower_bound == best
    if excess:
        assert checked_cost(*passing_place(), cells[solver.routes]) == best
    else:
        assert solver.routes is None


def test_the_bound_of_an_unsolvable_problem_rises_to_the_upper_bound():
    one_way = np.where([offset == (0, 1) for offset in gw.Grid(walls=[[False]]).moves.offsets], 1, np.inf)
    grid = gw.Grid(walls=np.zeros((1, 4), bool), move_costs=np.tile(one_way, (1, 4, 1)))
    solver, _ = solver_for(grid, [(0, 0), (0, 1)], [(0, 3), (0, 2)])
    solver.advance(60, 40)
    assert (solver.lower_bound, solver.routes) == (40, None)


def test_another_thread_can_cancel_it():
    solver, _ = solver_for(*crowd())
    threading.Timer(0.05, solver.cancel).start()
    solver.advance(np.inf)
    assert (solver.routes, solver.is_exhausted) == (None, False)


def test_it_keeps_its_bound_when_memory_runs_out(monkeypatch):
    monkeypatch.setattr(cbs, "TREE_BYTES", 2**21)
    solver, _ = solver_for(*crowd())
    alone = solver.lower_bound
    solver.advance(np.inf)
    assert solver.is_exhausted
    assert alone <= solver.lower_bound < FAR


@pytest.mark.slow
def test_published_optima_are_never_exceeded_and_small_ones_are_reached(data):
    for grid, starts, goals, best in published_tasks(data / "fleets"):
        solver, cells = solver_for(grid, starts, goals)
        solver.advance(0.005)
        assert solver.lower_bound <= best
        # With no time at all, each call stops after a little work.
        while len(starts) <= 10 and solver.routes is None:
            bound = solver.lower_bound
            solver.advance(0)
            assert bound <= solver.lower_bound <= best
        if solver.routes is not None:
            assert checked_cost(grid, starts, goals, cells[solver.routes]) == solver.lower_bound == best
