import _thread
import csv
import pickle
import signal
import subprocess
import sys
import threading
from functools import partial

import numpy as np
import pytest
from fleet_oracle import checked_cost, least_cost
from fleet_worlds import KINDS, fleet_ends, fleet_grid

import gridway as gw
from gridway.fleet import improve, planner, problem
from gridway.formats.maps.movingai import read_scenario

OPEN = gw.Grid(walls=np.zeros((3, 3)))


def crowd(agents=60, side=12, moves="orthogonal"):
    grid = gw.Grid(walls=np.zeros((side, side)), moves=moves)
    cells = np.argwhere(~grid.walls)
    return grid, cells[np.arange(agents) * 7 % len(cells)], cells[::-1][np.arange(agents) * 11 % len(cells)]


def tiny_fleets(kind):
    for seed in range(12):
        random = np.random.default_rng(seed)
        grid = fleet_grid(kind, random)
        starts, goals = fleet_ends(grid, random, 2 if (~grid.walls).sum() * len(grid.moves) > 40 else 3)
        yield grid, starts, goals, least_cost(grid, starts, goals)


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_tiny_fleets_agree_with_brute_force(kind, monkeypatch):
    for grid, starts, goals, optimum in tiny_fleets(kind):
        best = grid.fleet(starts, goals, improve=30)
        with monkeypatch.context() as patch:
            patch.setattr(planner, "is_tiny", lambda problem: False)
            by_lacam = grid.fleet(starts, goals, improve=0)
        with monkeypatch.context() as patch:
            patch.setattr(improve, "CbsSolver", planner.JointSolver)
            patch.setattr(improve.Improvement, "_improve", lambda *_: None)
            by_joint_search = grid.fleet(starts, goals, improve=30)
        if optimum is None:
            assert best is by_lacam is by_joint_search is None
            continue
        assert by_lacam.lower_bound <= optimum <= by_lacam.cost == checked_cost(grid, starts, goals, by_lacam.cells)
        for plan in best, by_joint_search:
            assert plan.optimal and plan.cost == optimum == checked_cost(grid, starts, goals, plan.cells)


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_threads_that_share_a_plan_keep_it_valid(kind, monkeypatch):
    monkeypatch.setattr(improve, "usable_cores", lambda: 4)
    monkeypatch.setattr(improve, "SECONDS_BEFORE_THREADS", 0)
    random = np.random.default_rng(4)
    grid = fleet_grid(kind, random, side=14)
    home = np.argwhere(~grid.walls)[(~grid.walls).sum() // 2]
    cells = np.argwhere(np.isfinite(grid.field(home).distance + grid.field(toward=home).distance))
    starts, goals = (random.permutation(cells)[: len(cells) // 4] for _ in range(2))
    first, plan = grid.fleet(starts, goals, improve=0), grid.fleet(starts, goals, improve=0.1)
    assert first.lower_bound <= plan.lower_bound <= plan.cost <= first.cost
    assert plan.cost == checked_cost(grid, starts, goals, plan.cells)


def test_improve_lowers_the_cost_of_a_crowd():
    grid, starts, goals = crowd()
    assert grid.fleet(starts, goals, improve=0.2).cost < grid.fleet(starts, goals, improve=0).cost


def test_the_first_plan_depends_on_the_seed_alone():
    grid, starts, goals = crowd()
    plans = [grid.fleet(starts, goals, improve=0, seed=seed) for seed in (0, 0, 2**70 + 1)]
    assert plans[0] == plans[1] != plans[2]
    assert (plans[0].cost, plans[0].makespan) == (979, 22)  # On every platform.


def test_no_plan_is_none():
    assert gw.Grid(walls=[[0, 1, 0]]).fleet([(0, 0)], [(0, 2)]) is None
    assert gw.Grid(walls=np.zeros((1, 200))).fleet([(0, 0), (0, 199)], [(0, 199), (0, 0)]) is None


def test_no_agents_and_an_agent_on_its_goal():
    assert OPEN.fleet([], []).cells.shape == (0, 1, 2)
    plan = gw.Grid(walls=[[0]]).fleet((0, 0), (0, 0))
    assert (plan.cost, plan.makespan, plan.optimal) == (0, 0, True)


def test_a_plan_is_frozen_and_pickles():
    plan = OPEN.fleet([(0, 0), (0, 2)], [(0, 2), (0, 0)])
    copy = pickle.loads(pickle.dumps(plan))
    assert copy == plan and hash(copy) == hash(plan) and not copy.cells.flags.writeable
    assert repr(plan) == "Plan(2 agents, cost=6, makespan=4, optimal)"


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"moves": "octile"}, "octile moves"),
        ({"costs": [[1, 2], [1, 1]]}, "costs run from 1 to 2"),
        ({"move_costs": np.arange(16).reshape(2, 2, 4)}, "move_costs"),
        ({"portals": [((0, 0), (1, 1), 1)]}, "portals"),
        ({"spacing": (1, 2)}, "spacing"),
    ],
)
def test_uneven_steps_are_refused_by_name(options, named):
    grid = gw.Grid(walls=np.zeros((2, 2)), **options)
    with pytest.raises(gw.ArgumentError, match=f"fleet .*{named}"):
        grid.fleet([(0, 0)], [(1, 1)])
    with pytest.raises(gw.ArgumentError, match=f"among .*{named}"):
        grid.path((0, 0), (1, 1), among=[])


@pytest.mark.parametrize(
    ("starts", "goals", "options", "message"),
    [
        ([(0, 0), (0, 0)], [(1, 1), (2, 2)], {}, r"agents 0 and 1 have the same start, \(0, 0\)"),
        ([(0, 0), (0, 1)], (2, 2), {}, "same goal"),
        ([(0, 0), (0, 1)], [(2, 2)], {}, "paired"),
        ([(0, 0)], [(3, 3)], {}, "outside"),
        ([(0, 0)], [(2, 2)], {"improve": -1}, "improve"),
        ([(0, 0)], [(2, 2)], {"timeout": float("nan")}, "timeout"),
        ([(0, 0)], [(2, 2)], {"seed": 0.5}, "seed"),
    ],
)
def test_bad_arguments(starts, goals, options, message):
    with pytest.raises(gw.GridwayError, match=message):
        OPEN.fleet(starts, goals, **options)


def test_limits(monkeypatch):
    corridor, starts = gw.Grid(walls=np.zeros((1, 100))), [(0, 3 * at) for at in range(20)]
    with pytest.raises(gw.LimitError, match="timeout"):
        corridor.fleet(starts, starts[::-1], timeout=0.01)
    monkeypatch.setattr(planner, "MAX_FLEET_MEMORY", 10**4)
    with pytest.raises(gw.LimitError, match="MB"):
        corridor.fleet(starts, starts[::-1])
    monkeypatch.setattr(problem, "MAX_FLEET_DISTANCES", 1999)
    with pytest.raises(gw.LimitError, match="20 agents times 100 open cells"):
        corridor.fleet(starts, starts[::-1])


def test_ctrl_c_ends_an_endless_improvement_and_its_threads(request):
    # A job that is started in the background inherits an ignored SIGINT.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(partial(signal.signal, signal.SIGINT, inherited))
    grid, starts, goals = crowd(100)
    threads, timer = threading.active_count(), threading.Timer(0.2, _thread.interrupt_main)
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        grid.fleet(starts, goals, improve=float("inf"))
    timer.join()
    assert threading.active_count() <= threads


def test_progress_reports_converge_to_the_result():
    grid, starts, goals = crowd()
    reports = []
    token = planner.progress.set(lambda cost, bound: reports.append((cost, bound)))
    plan = grid.fleet(starts, goals, improve=0.05)
    planner.progress.reset(token)
    costs, bounds = zip(*(report for report in reports if report[0] is not None), strict=True)
    assert [*costs, plan.cost] == sorted([*costs, plan.cost], reverse=True)
    assert [*bounds, plan.lower_bound] == sorted([*bounds, plan.lower_bound])


@pytest.mark.slow
def test_it_is_loaded_on_first_use():
    code = "import gridway, sys; sys.exit('gridway.fleet' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.slow
def test_published_optima_lie_between_bound_and_cost(data):
    folder = data / "fleets"
    for row in list(csv.DictReader((folder / "optimal.csv").read_text().splitlines()))[::15]:
        queries = read_scenario((folder / row["scenario"]).read_text())[: int(row["agents"])]
        starts, goals = [query.start for query in queries], [query.goal for query in queries]
        grid = gw.load(folder / queries[0].map_name, start=starts[0], exits=goals[0], moves="orthogonal").grid
        plan = grid.fleet(starts, goals, improve=0.05)
        assert plan.lower_bound <= int(row["cost"]) <= plan.cost == checked_cost(grid, starts, goals, plan.cells)
