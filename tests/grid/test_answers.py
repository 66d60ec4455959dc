"""Grid on cases with answers known by inspection, and what it promises about its results."""

import copy
import math
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import gridway as gw

NAMES = ["orthogonal", "king", "octile", "knight", "hex"]
CORRIDOR = np.zeros((1, 9))


def columns(path):
    return path.cells[:, 1].tolist()


def test_a_portal_behind_the_start_is_found():
    grid = gw.Grid(walls=CORRIDOR, portals=[((0, 0), (0, 8), 1)])
    path = grid.path((0, 2), (0, 8))
    assert (path.cost, columns(path)) == (3, [2, 1, 0, 8])
    assert path.events == (gw.Event(3, "portal", (0, 8)),)
    assert grid.distance((0, 8), (0, 2)) == 6


@pytest.mark.parametrize("moves", NAMES)
@pytest.mark.parametrize("wrap", [False, True])
def test_a_portal_keeps_its_cost_and_event(moves, wrap):
    grid = gw.Grid(walls=np.zeros((40, 40)), moves=moves, wrap=wrap, portals=[((0, 0), (20, 20), 2.5)])
    path = grid.path((0, 0), (20, 20))
    assert (path.prices.tolist(), path.events) == ([2.5], (gw.Event(1, "portal", (20, 20)),))


def test_the_cheaper_of_two_moves_with_one_offset_leads_to_a_portal():
    moves = gw.Moves([(0, 1), (0, 1)], lengths=[5, 1])
    path = gw.Grid(walls=CORRIDOR, moves=moves, portals=[((0, 2), (0, 8), 3)]).path((0, 0), (0, 8))
    assert (path.cost, path.prices.tolist()) == (5, [1, 1, 3])


@pytest.mark.parametrize(
    ("seed", "free", "charge", "start", "goal"),
    [(54, 1, "entered", (16, 12), (4, 5)), (216, 1, "entered", (1, 20), (15, 5)), (21, 2, "crossed", (21, 14), (8, 7))],
)
def test_rounded_ties_beside_free_cells_leave_no_loop_in_a_route(seed, free, charge, start, goal):
    costs = np.random.default_rng(seed).choice([0] * free + [0.1, 0.2, 0.3, 0.7], (24, 24))
    grid = gw.Grid(costs=costs, wrap=True, charge=charge)
    path = grid.path(start, goal)
    assert path.cost == pytest.approx(grid.field(start).distance[goal])
    assert len(np.unique(path.cells, axis=0)) == len(path.cells)


def test_a_wrapped_edge_behind_the_start_is_found():
    path = gw.Grid(walls=CORRIDOR, wrap=True).path((0, 2), (0, 8))
    assert (path.cost, columns(path), path.events) == (3, [2, 1, 0, 8], ())


@pytest.mark.parametrize("scale", [1, 1e-9, 1e-200, 1e100])
def test_the_scale_of_costs_does_not_matter(scale):
    path = gw.Grid(costs=np.array([[1, 2, 1], [1, 1, 1]]) * scale).path((0, 0), (0, 2))
    assert math.isclose(path.cost, 3 * scale, rel_tol=1e-12)
    assert columns(path) == [0, 1, 2]


def test_the_cell_entered_is_paid_for():
    grid = gw.Grid(costs=[[1, 9]])
    assert (grid.distance((0, 0), (0, 1)), grid.distance((0, 1), (0, 0))) == (9, 1)
    assert grid.field((0, 0)).distance.tolist() == [[0, 9]]
    assert grid.field(toward=(0, 0)).distance.tolist() == [[0, 1]]


def test_octile_keeps_to_the_row():
    path = gw.Grid(walls=np.zeros((3, 5)), moves="octile").path((1, 0), (1, 4))
    assert path.cells.tolist() == [[1, col] for col in range(5)]


def test_only_a_king_slips_between_two_walls():
    walls = [[0, 1], [1, 0]]
    assert gw.Grid(walls=walls, moves="octile").path((0, 0), (1, 1)) is None
    assert gw.Grid(walls=walls, moves="king").distance((0, 0), (1, 1)) == 1


def test_octile_in_3d_needs_the_whole_box():
    grid = gw.Grid(walls=np.zeros((2, 2, 2)), moves="octile")
    assert grid.path((0, 0, 0), (1, 1, 1)).steps == 1
    for cell in list(np.ndindex(2, 2, 2))[1:-1]:
        assert grid.edit(block=cell).distance((0, 0, 0), (1, 1, 1)) == pytest.approx(1 + math.sqrt(2))


COST_QUERIES = {
    "path": lambda grid, start, goal: grid.path(start, goal).cost,
    "distance": lambda grid, start, goal: grid.distance(start, goal),
    "distances": lambda grid, start, goal: grid.distances([start] * 2, goal, workers=2)[1],
    "paths": lambda grid, start, goal: grid.paths([start] * 2, goal, workers=2)[1].cost,
    "via": lambda grid, start, goal: grid.distance(start, goal, via=[(0, 2)]),
    "choice": lambda grid, start, goal: grid.distance(start, goal, via=[[(0, 1), (0, 2)]]),
    "field": lambda grid, start, goal: grid.field(start).distance[goal],
    "toward": lambda grid, start, goal: grid.field(toward=goal).distance[start],
}


@pytest.mark.parametrize("query", COST_QUERIES.values(), ids=COST_QUERIES)
def test_large_sums_are_exact_or_refused(query):
    for costs in ([1, 2**32 - 1, 2**32 - 2, 2**31 + 1], [2**32 - 1] * 4, [1, 2**52, 2**52 - 2, 1]):
        assert query(gw.Grid(costs=[costs]), (0, 0), (0, 3)) == sum(costs[1:])
    for costs in ([1, 2**52, 2**52, 1], [2**52 + 1] * 4):
        with pytest.raises(gw.LimitError, match=r"past 2\*\*53"):
            query(gw.Grid(costs=[costs]), (0, 0), (0, 3))
        assert query(gw.Grid(costs=np.array([costs], float)), (0, 0), (0, 3)) == pytest.approx(sum(costs[1:]))


def test_rounded_sums_of_huge_floats_stay_on_the_best_path():
    grid = gw.Grid(costs=np.random.default_rng(0).uniform(1e17, 1e18, (1, 60)))
    assert grid.on_best_paths((0, 0), (0, 59)).all()


def test_nothing_to_search_is_no_route():
    grid = gw.Grid(walls=CORRIDOR)
    assert grid.path([], (0, 0)) is grid.path((0, 0), []) is grid.path((0, 0), (0, 1), via=[[]]) is None
    assert np.isinf(grid.field([]).distance).all()
    assert grid.field([]).layers() == grid.paths([], []) == grid.distances((0, 0), []).tolist() == []


SIDES = (22, 21)
TERRAINS = {
    "plain": {"walls": np.zeros(SIDES)},
    "whole costs": {"costs": np.full(SIDES, 3)},
    "real costs": {"costs": np.full(SIDES, 0.1)},
    "one expensive corner": {"costs": np.pad([[7]], [(0, side - 1) for side in SIDES], constant_values=1)},
    "wrap": {"walls": np.zeros(SIDES), "wrap": True},
    "portal": {"walls": np.zeros(SIDES), "portals": [((0, 0), (0, 1), 5)]},
}
ROUTE_QUERIES = {
    "path": lambda grid, start, goal: grid.path(start, goal),
    "limit": lambda grid, start, goal: grid.path(start, goal, limit=50),
    "several goals": lambda grid, start, goal: grid.path(start, [(21, 20), goal]),
    "batch": lambda grid, start, goal: grid.paths([start], [goal])[0],
    "field": lambda grid, start, goal: grid.field(start).path_to(goal),
    "toward": lambda grid, start, goal: grid.field(toward=goal).path_to(start),
}


@pytest.mark.parametrize("terrain", TERRAINS)
@pytest.mark.parametrize("moves", NAMES)
def test_routes_on_an_open_grid_run_straight(moves, terrain):
    grid, start = gw.Grid(moves=moves, **TERRAINS[terrain]), (10, 10)
    steps = 2 if moves == "knight" else 4
    for down, right in grid.moves.offsets:
        drift = steps // 2 if moves == "hex" and down else 0
        goal = (10 + steps * down, 10 + steps * right + drift)
        for name, query in ROUTE_QUERIES.items():
            assert query(grid, start, goal).corners.tolist() == [list(start), list(goal)], name


@pytest.mark.parametrize("terrain", TERRAINS)
@pytest.mark.parametrize("moves", ["orthogonal", "king", "octile", "hex"])
def test_routes_on_an_open_grid_turn_at_most_once(moves, terrain):
    grid = gw.Grid(moves=moves, **TERRAINS[terrain])
    for goal in [(5, 8), (6, 13), (9, 15), (12, 14), (15, 11), (14, 7), (11, 5), (8, 5)]:
        for name, query in ROUTE_QUERIES.items():
            assert len(query(grid, (10, 10), goal).corners) <= 3, (name, goal)


@pytest.mark.parametrize("moves", ["orthogonal", "king", "octile", "hex"])
def test_a_route_with_a_choice_of_stops_runs_straight(moves):
    grid = gw.Grid(walls=np.zeros((9, 9)), moves=moves)
    assert columns(path := grid.path((4, 0), (4, 4), via=[[(4, 0), (8, 8)]])) == [0, 1, 2, 3, 4]
    assert len(path.corners) == 2


def test_a_route_over_zero_cost_cells_runs_straight():
    grid = gw.Grid(costs=np.zeros((9, 9)))
    assert [grid.path((4, 4), goal).steps for goal in [(0, 4), (4, 8), (8, 4), (4, 0)]] == [4] * 4


@pytest.mark.parametrize("moves", ["orthogonal", "king", "octile"])
def test_routes_in_3d_run_straight(moves):
    grid = gw.Grid(walls=np.zeros((9, 9, 9)), moves=moves)
    for offset in grid.moves.offsets:
        assert grid.path((4, 4, 4), 4 + 4 * np.array(offset)).directions.tolist() == [list(offset)] * 4


@pytest.mark.parametrize(
    ("options", "start", "goal", "directions", "corners"),
    [
        ({"walls": [[0]]}, (0, 0), (0, 0), [], [[0, 0]]),
        ({"walls": [[0, 0]]}, (0, 1), (0, 0), [[0, -1]], [[0, 1], [0, 0]]),
        ({"walls": [[0, 0, 0], [1, 1, 0]]}, (0, 0), (1, 2), [[0, 1], [0, 1], [1, 0]], [[0, 0], [0, 2], [1, 2]]),
        ({"walls": CORRIDOR, "wrap": True}, (0, 1), (0, 7), [[0, -1]] * 3, [[0, 1], [0, 7]]),
        ({"walls": CORRIDOR, "wrap": True}, (0, 1), (0, 1), [], [[0, 1]]),
        ({"walls": np.zeros((3, 3)), "moves": "hex"}, (0, 0), (2, 1), [[1, 0], [1, 1]], [[0, 0], [2, 1]]),
        (
            {"walls": CORRIDOR, "portals": [((0, 1), (0, 7), 0)]},
            (0, 0),
            (0, 8),
            [[0, 1], [0, 6], [0, 1]],
            [[0, 0], [0, 1], [0, 7], [0, 8]],
        ),
    ],
)
def test_directions_and_corners(options, start, goal, directions, corners):
    for query in (ROUTE_QUERIES[name] for name in ("path", "batch", "field", "toward")):
        path = query(gw.Grid(**options), start, goal)
        assert path.directions.shape == (path.steps, 2)
        assert (path.directions.tolist(), path.corners.tolist()) == (directions, corners)


def kinds_of_grid(side):
    """Grids that together use every kernel."""
    rng = np.random.default_rng(1)
    walls = rng.random((side, side)) < 0.15
    walls[:2] = walls[:, :2] = False
    whole, real = rng.integers(1, 10, walls.shape), rng.uniform(1, 10, walls.shape)
    corridors = np.zeros_like(walls)
    corridors[2:, 2::2] = True
    return {
        **{name: gw.Grid(walls=walls, moves=name) for name in NAMES},
        "corridors": gw.Grid(walls=corridors),
        "whole costs": gw.Grid(walls=walls, costs=whole),
        "real costs": gw.Grid(walls=walls, costs=real, moves="octile"),
        "everything": gw.Grid(
            walls=walls,
            costs=whole,
            moves=gw.Moves([(0, 1), (1, 0), (-1, -2)], [1, 2, 0.5]),
            move_costs=rng.integers(0, 4, (side, side, 3)),
            wrap=(True, False),
            portals=[((0, 1), (side - 1, 1), 0)],
        ),
    }


KINDS = list(kinds_of_grid(4))


def arrays_of(grid, field, path):
    arrays = [grid.walls, grid.costs, grid.move_costs, field.distance, field.next, field.nearest, path.cells]
    return [array for array in arrays if array is not None]


def assert_same_arrays(arrays, others):
    for array, other in zip(arrays, others, strict=True):
        np.testing.assert_array_equal(array, other)


def test_the_callers_arrays_are_copied():
    walls, costs, move_costs = np.zeros((3, 3), bool), np.ones((3, 3)), np.ones((3, 3, 4))
    sources, exit_cell = np.array([[0, 0]], np.int32), np.array([0, 1])
    grids = [gw.Grid(walls=walls), gw.Grid(costs=costs, move_costs=move_costs, portals=[((0, 0), exit_cell, 1)])]
    fields = [grid.field(sources) for grid in grids]
    walls[1], costs[:], move_costs[:], sources[:], exit_cell[:] = True, 7, 7, 2, 2
    for grid, field in zip(grids, fields, strict=True):
        assert grid.distance((0, 0), (2, 2)) == field.path_to((2, 2)).steps == 4
        assert field.next[0, 0].tolist() == [0, 0]


@pytest.mark.parametrize("kind", KINDS)
def test_later_queries_leave_results_as_they_were(kind):
    grid = kinds_of_grid(20)[kind]
    field, path = grid.field((0, 0)), grid.path((0, 0), (19, 1))
    before = copy.deepcopy(arrays_of(grid, field, path))
    grid.field((19, 0)).layers()
    grid.path((1, 19), (19, 0), avoid=(1, 1), via=[[(0, 0), (0, 5)]], closest=True)
    grid.edit(block=(0, 1), clear=grid.walls, cost=((1, 0), 50)).inflate(1)
    for scratch in (path.directions, path.corners, grid.regions(), *field.layers()):
        scratch[...] = -5
    assert_same_arrays(arrays_of(grid, field, path), before)
    assert grid.path((0, 0), (19, 1)) == path == kinds_of_grid(20)[kind].path((0, 0), (19, 1))
    assert (path.directions != -5).all()


@pytest.mark.parametrize("protocol", [0, 4, 5])
@pytest.mark.parametrize("kind", KINDS)
def test_grids_fields_and_paths_pickle_and_stay_read_only(kind, protocol):
    grid = kinds_of_grid(12)[kind]
    field, path = grid.field(toward=(0, 0)), grid.path((0, 0), (11, 1), via=[(1, 5)])
    unread_field = pickle.loads(pickle.dumps(field, protocol))
    originals = arrays_of(grid, field, path)
    new_grid, new_field, new_path = pickle.loads(pickle.dumps((grid, field, path), protocol))

    assert (new_grid.moves, new_grid.wrap, new_grid.portals) == (grid.moves, grid.wrap, grid.portals)
    assert {new_path, new_grid.path((0, 0), (11, 1), via=[(1, 5)])} == {path}
    assert_same_arrays([new_path.directions, new_path.corners], [path.directions, path.corners])
    for loaded in (new_field, unread_field):
        assert loaded.path_to((1, 5)) == field.path_to((1, 5))
        copies = arrays_of(new_grid, loaded, new_path)
        assert_same_arrays(copies, originals)
        assert not any(array.flags.writeable for array in copies + originals)


def test_attributes_cannot_be_set():
    grid = gw.Grid(walls=CORRIDOR)
    for thing in (grid, grid.moves, grid.field((0, 0)), grid.path((0, 0), (0, 3))):
        for name in dir(thing):
            if not name.startswith("_") and not callable(getattr(thing, name)):
                with pytest.raises(AttributeError):
                    setattr(thing, name, None)


@pytest.mark.parametrize("kind", KINDS)
def test_eight_threads_get_the_answers_of_one(kind):
    alone, shared = kinds_of_grid(64)[kind], kinds_of_grid(64)[kind]
    ends = np.random.default_rng(2).permutation(np.argwhere(~alone.walls))[:60]
    together = threading.Barrier(8)

    def answers(grid, order):
        paths = {at: grid.path(ends[at], ends[-at]) for at in order}
        field = grid.field(toward=ends[:3])
        return paths, field.distance.tolist(), field.next.tolist(), grid.paths(ends[:9], ends[-9:], workers=2)

    def at_once(seed):
        together.wait()
        return answers(shared, np.random.default_rng(seed).permutation(30).tolist())

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(at_once, range(8))) == [answers(alone, range(30))] * 8


ENDLESS_BATCH = """
import signal, threading
import numpy as np
import gridway as gw

signal.signal(signal.SIGINT, signal.default_int_handler)
rough = np.random.default_rng(0).integers(1, 10, (300, 300))
walls = rough < 3
walls[:5] = walls[:, -5:] = False
starts = np.zeros((1_000_000, 2), np.int8)
for options, query, workers in [
    (dict(costs=rough), "distances", 1),
    (dict(costs=rough + 0.5, wrap=(False, True)), "distances", 3),
    (dict(walls=walls, moves="knight"), "distances", 2),
    (dict(costs=rough + 0.5), "paths", 2),
]:
    grid = gw.Grid(**options)
    before = grid.distance((0, 0), (299, 299))
    timer = threading.Timer(0.4, signal.raise_signal, [signal.SIGINT])
    try:
        timer.start()
        getattr(grid, query)(starts, (299, 299), workers)
    except KeyboardInterrupt:
        timer.join()
        print(threading.active_count(), grid.distance((0, 0), (299, 299)) == before)
"""


@pytest.mark.slow
def test_ctrl_c_ends_a_batch_and_its_threads_and_leaves_the_grid_usable():
    done = subprocess.run([sys.executable, "-c", ENDLESS_BATCH], capture_output=True, text=True, timeout=60)
    assert (done.stdout, done.stderr) == ("1 True\n" * 4, "")


def test_a_limit_above_the_highest_cost_of_a_cell_still_holds():
    grid = gw.Grid(costs=np.full((1, 9), 1e140))
    assert [grid.distance((0, 0), (0, 8), limit=limit) < math.inf for limit in (2e140, 9e140, 10**400)] == [0, 1, 1]
    assert np.isfinite(grid.field((0, 0), 2.5e140).distance).sum() == 3
