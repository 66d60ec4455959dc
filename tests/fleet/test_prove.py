"""The conflict-based search, against brute force on tiny maps and against published optima."""

import csv
import threading

import numpy as np
import pytest
from fleet_oracle import checked_cost, least_cost

import gridway as gw
from gridway.fleet import prove
from gridway.fleet.problem import FAR, problem_of
from gridway.fleet.prove import Prover

KINDS = {
    "orthogonal": ((3, 4), {}),
    "narrow": ((2, 6), {}),
    "king": ((3, 3), {"moves": "king"}),
    "hex": ((3, 3), {"moves": "hex"}),
    "3-D": ((2, 2, 3), {}),
    "wrapped": ((2, 5), {"wrap": True}),
    "one-way": ((3, 4), {}),
}


def prover_for(grid, starts, goals):
    """A prover, or None if a goal is out of reach, and the cell of each node."""
    problem = problem_of(
        grid._engine.terrain, *(np.ravel_multi_index(np.transpose(ends), grid.shape) for ends in (starts, goals))
    )
    return problem and Prover(problem), np.argwhere(~grid.walls)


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
    prover, cells = prover_for(grid, starts, goals)
    best = least_cost(grid, starts, goals)
    if prover is None:
        assert best is None
    elif best is None:
        prover.advance(0.02)
        assert prover.routes is None
    else:
        prover.advance(60)
        assert checked_cost(grid, starts, goals, cells[prover.routes]) == prover.lower_bound == best


def passing_place():
    """Two agents must swap the ends of a corridor, with one niche near an end."""
    walls = np.ones((2, 9), bool)
    walls[0], walls[1, 1] = False, False
    return gw.Grid(walls=walls), [(0, 0), (0, 8)], [(0, 8), (0, 0)]


@pytest.mark.parametrize("excess", [0, 1, 5])
def test_a_known_plan_is_proved_best_or_beaten(excess):
    (prover, cells), best = prover_for(*passing_place()), least_cost(*passing_place())
    assert prover.lower_bound == 16 < best
    prover.advance(60, best + excess)
    assert prover.lower_bound == best
    if excess:
        assert checked_cost(*passing_place(), cells[prover.routes]) == best
    else:
        assert prover.routes is None


def test_the_bound_of_a_task_with_no_plan_rises_to_any_height():
    one_way = np.where([offset == (0, 1) for offset in gw.Grid(walls=[[False]]).moves.offsets], 1, np.inf)
    grid = gw.Grid(walls=np.zeros((1, 4), bool), move_costs=np.tile(one_way, (1, 4, 1)))
    prover, _ = prover_for(grid, [(0, 0), (0, 1)], [(0, 3), (0, 2)])
    prover.advance(60, 40)
    assert (prover.lower_bound, prover.routes) == (40, None)


def test_another_thread_can_cancel_it():
    prover, _ = prover_for(*crowd())
    threading.Timer(0.05, prover.cancel).start()
    prover.advance(np.inf)
    assert (prover.routes, prover.is_exhausted) == (None, False)


def test_it_keeps_its_bound_when_memory_runs_out(monkeypatch):
    monkeypatch.setattr(prove, "TREE_BYTES", 2**21)
    prover, _ = prover_for(*crowd())
    alone = prover.lower_bound
    prover.advance(np.inf)
    assert prover.is_exhausted
    assert alone <= prover.lower_bound < FAR


def test_published_optima_are_never_passed_and_small_ones_are_reached(data):
    for grid, starts, goals, best in published_tasks(data / "fleets"):
        prover, cells = prover_for(grid, starts, goals)
        prover.advance(0.005)
        assert prover.lower_bound <= best
        # With no time at all, each call is broken off after a little work.
        while len(starts) <= 10 and prover.routes is None:
            bound = prover.lower_bound
            prover.advance(0)
            assert bound <= prover.lower_bound <= best
        if prover.routes is not None:
            assert checked_cost(grid, starts, goals, cells[prover.routes]) == prover.lower_bound == best
