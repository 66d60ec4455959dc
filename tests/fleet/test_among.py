import gc
import itertools
import pickle

import numpy as np
import pytest
from fleet_oracle import as_tuples, is_clear, least_ticks_among, steps_from
from fleet_worlds import KINDS, fleet_ends, fleet_grid

import gridway as gw
from gridway.fleet import among, fixed_routes, graph

OPEN = gw.Grid(walls=np.zeros((3, 3)))
CROSSING = [[(0, 2), (0, 1), (1, 1)]]


@pytest.fixture(params=[{}, {"MAX_MASK_WORDS": 0}, {"MAX_WAVE_WORDS": 3}], ids=["wave", "intervals", "both"])
def _each_search(request, monkeypatch):
    for name, value in request.param.items():
        monkeypatch.setattr(fixed_routes, name, value)


def wander(grid, random, cell):
    route = [cell]
    for _ in range(random.integers(9)):
        options = steps_from(grid, route[-1])
        route.append(options[random.integers(len(options))])
    return route


@pytest.mark.slow
@pytest.mark.usefixtures("_each_search")
@pytest.mark.parametrize("kind", KINDS)
def test_it_agrees_with_brute_force(kind):
    for seed in range(20):
        random = np.random.default_rng(seed)
        grid = fleet_grid(kind, random, side=4)
        starts, goals = map(as_tuples, fleet_ends(grid, random, 4))
        routes = [wander(grid, random, cell) for cell in starts[1:]]
        path = grid.path(starts[0], goals[0], among=routes)
        assert (path and path.cost) == least_ticks_among(grid, starts[0], goals[0], routes)
        if path:
            cells = as_tuples(path.cells)
            assert (cells[0], cells[-1], path.steps) == (starts[0], goals[0], path.cost)
            for tick in range(1, len(cells)):
                assert cells[tick] in steps_from(grid, cells[tick - 1])
                assert is_clear(grid, routes, tick, cells[tick - 1], cells[tick])
            assert [event.step - 1 for event in path.events] == np.flatnonzero(~path.directions.any(axis=1)).tolist()


@pytest.mark.parametrize("shape", [(5, 64), (9, 37), (3, 130)])
@pytest.mark.parametrize("moves", ["orthogonal", "king"])
@pytest.mark.parametrize("wrap", [False, True])
def test_the_two_searches_agree_across_words(shape, moves, wrap, monkeypatch):
    grid = gw.Grid(walls=np.zeros(shape), moves=moves, wrap=wrap)
    starts, goals = fleet_ends(grid, np.random.default_rng(0), 90)
    plan, ends = grid.fleet(starts[:60], goals[:60], improve=0), list(zip(starts[58:], goals[58:], strict=True))
    by_wave = [grid.path(start, goal, among=plan) for start, goal in ends]
    monkeypatch.setattr(fixed_routes, "MAX_MASK_WORDS", 0)
    copy = pickle.loads(pickle.dumps(plan))
    by_intervals = [grid.path(start, goal, among=copy) for start, goal in ends]
    assert any(by_wave) and [path and path.cost for path in by_wave] == [path and path.cost for path in by_intervals]


@pytest.mark.usefixtures("_each_search")
def test_a_wait_is_an_event_and_costs_one_step():
    grid = gw.Grid(costs=np.full((3, 3), 2.5))
    path = grid.path((0, 0), (0, 2), among=CROSSING, limit=7.5)
    assert (path.cost, path.prices.tolist(), path.events) == (7.5, [2.5] * 3, (gw.Event(1, "wait", (0, 0)),))
    assert pickle.loads(pickle.dumps(path)) == path
    assert grid.path((0, 0), (0, 2), among=CROSSING, limit=7.4) is None


def test_paths_are_routes_and_avoid_applies():
    other = OPEN.path((0, 2), (0, 1))
    assert OPEN.path((0, 0), (0, 2), among=[other]).cost == 4
    assert OPEN.path((0, 0), (0, 2), among=[other], avoid=(1, 1)).cost == 6


def test_a_plans_table_is_cached_for_one_grid_and_freed_with_the_plan():
    plan = OPEN.fleet([(0, 1)], [(0, 1)])
    assert OPEN.path((0, 0), (0, 2), among=plan).cost == 4
    key, table = id(plan), among._fixed_routes[id(plan)]
    assert OPEN.path((0, 0), (1, 0), among=plan).cost == 1 and among._fixed_routes[key] is table
    assert OPEN.edit(block=(1, 1)).path((0, 0), (0, 2), among=plan).cost == 6
    del plan
    gc.collect()
    assert key not in among._fixed_routes


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"among": 3}, "among must be"),
        ({"among": [(0, 1), (1, 1)]}, "item 0"),
        ({"among": [[]]}, "item 0"),
        ({"among": [None]}, "item 0"),
        ({"among": [[(5, 5)]]}, "route 0 of among"),
        ({"among": [], "via": [(1, 1)]}, "via"),
        ({"among": [], "closest": True}, "closest"),
        ({"among": [], "avoid": (2, 2)}, "avoid"),
        ({"among": [], "goal": [(1, 1), (2, 2)]}, "one cell"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(gw.GridwayError, match=message):
        OPEN.path(**{"start": (0, 0), "goal": (2, 2), **options})


@pytest.mark.slow
@pytest.mark.usefixtures("_each_search")
@pytest.mark.parametrize("listed_steps", [0, 10**6], ids=["large", "small"])
@pytest.mark.parametrize("kind", KINDS)
def test_avoided_cells_are_walls_for_one_query(kind, listed_steps, monkeypatch):
    monkeypatch.setattr(graph, "MAX_LISTED_STEPS", listed_steps)
    for seed in range(12):
        random = np.random.default_rng(seed)
        grid = fleet_grid(kind, random, side=5)
        (start, *others), (goal, *_) = map(as_tuples, fleet_ends(grid, random, 2))
        routes = [wander(grid, random, cell) for cell in others]
        plan, avoid = gw.Plan(np.array(routes), 0), random.random(grid.shape) < 0.2
        avoid[start] = avoid[goal] = False
        for avoided, walled in (avoid, grid.edit(block=avoid)), (None, grid):
            path = grid.path(start, goal, among=plan, avoid=avoided)
            assert (path and path.cost) == least_ticks_among(walled, start, goal, routes)
            for tick, (here, there) in enumerate(itertools.pairwise(as_tuples(path.cells) if path else []), 1):
                assert there in steps_from(walled, here) and is_clear(walled, routes, tick, here, there)


@pytest.mark.usefixtures("_each_search")
def test_a_diagonal_does_not_cut_the_corner_of_an_avoided_cell():
    grid = gw.Grid(walls=np.zeros((2, 2)), moves="octile", move_costs=np.ones((2, 2, 8)))
    assert [grid.path((0, 0), (1, 1), among=[], avoid=cell).cost for cell in ((0, 1), None, (0, 0))] == [2, 1, 1]


def test_a_detour_beyond_the_horizon_of_the_heuristic(monkeypatch):
    monkeypatch.setattr(fixed_routes, "MAX_MASK_WORDS", 0)
    walls = np.zeros((300, 300), bool)
    walls[1:200, 150] = True
    assert gw.Grid(walls=walls).path((0, 149), (0, 151), among=[[(0, 150)]]).cost == 402


def test_avoid_builds_neither_the_graph_nor_the_table_again(monkeypatch):
    grid = gw.Grid(walls=np.zeros((3, 3)))
    plan = grid.fleet([(0, 1)], [(0, 1)])
    assert grid.path((0, 0), (0, 2), among=plan).cost == 4
    monkeypatch.delattr(graph, "_build")
    monkeypatch.delattr(among, "FixedRoutes")
    assert grid.path((0, 0), (0, 2), among=plan, avoid=(1, 1)).cost == 6


def test_avoiding_the_only_expensive_cell_makes_the_steps_equal():
    grid = gw.Grid(costs=[[2, 9, 2], [2, 2, 2]])
    assert grid.path((0, 0), (0, 2), among=[], avoid=(0, 1)).cost == 8
    with pytest.raises(gw.ArgumentError, match="costs run from 2 to 9"):
        grid.path((0, 0), (0, 2), among=[], avoid=(1, 1))
