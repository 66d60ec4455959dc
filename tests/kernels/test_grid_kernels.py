"""Each kernel that searches a grid, on the worlds for which it is exact, whether or not it is the fastest there."""

import math
from functools import partial

import numpy as np
import oracle
import pytest
from budget import examples
from forcing import GRID_KERNELS, grid_kernel
from hypothesis import assume, given, note
from worlds import (
    any_corridors,
    any_costs,
    any_moves,
    any_shape,
    any_walls,
    any_world,
    check_any_pairs,
    check_pairs,
    check_path,
    draws,
    grid_for,
    happens,
    measured,
    noise,
    pick,
    some,
    with_corners_and_thin_walls,
)

FOUR, OCTILE, ONE_LENGTH = ["orthogonal"], ["octile"], ["orthogonal", "king", "knight", "leaps"]
PAIRS, FIELDS, EVERY_JOB = {"pair"}, {"forward", "backward"}, {"pair", "forward", "backward"}


def uniform(draw, moves):
    if moves in (FOUR, OCTILE) and happens(draw, 0.2):
        # Octile moves go four ways here.
        walls, moves = any_corridors(draw, any_shape(draw, (17, 18))), [*moves, "octile"]
    else:
        room = (5, 5, 5) if moves == ONE_LENGTH and happens(draw, 0.2) else (30, 30)
        walls = any_walls(draw, any_shape(draw, room), room)
    costs = pick(draw, [None, None, np.full(walls.shape, 3), np.full(walls.shape, 0.1)])
    world = oracle.World(walls, costs, pick(draw, moves))
    if world.moves == "leaps":
        offsets = [tuple(some(draw, [1, 0, -1, 2, -3], walls.ndim, walls.ndim)) for _ in range(5)]
        world.moves = [(offset, 2) for offset in offsets if any(offset)]
        assume(world.moves)
    # On oblong cells, most of these kernels are not exact.
    return measured(draw, world) if happens(draw, 0.5) else world


def whole_costs(draw):
    world = uniform(draw, ONE_LENGTH)
    world.costs = pick(draw, [1, 0]) + noise(draw, world.walls.shape).astype(int) % pick(draw, [2, 9, 255])
    for cell in some(draw, world.cells(), 1, 4):
        world.costs[cell] = pick(draw, [1, 0, 254, 255, 256, 10**6, 10**12])
    return world


def adjacent_steps(draw):
    room = (4, 11, 11) if happens(draw, 0.2) else (19, 19)
    shape = any_shape(draw, room)
    moves = pick(draw, ["orthogonal", "king", "octile"] + ["hex"] * (len(shape) == 2))
    world = oracle.World(any_walls(draw, shape, room), any_costs(draw, shape, room), moves)
    return with_corners_and_thin_walls(draw, measured(draw, world))


def any_weighted_world(draw):
    room = (5, 5, 5) if happens(draw, 0.2) else (19, 19)
    shape = any_shape(draw, room)
    costs = any_costs(draw, shape, room) if happens(draw, 0.8) else None
    return measured(draw, oracle.World(any_walls(draw, shape, room), costs, any_moves(draw, len(shape))))


def with_unusual_costs(draw, world):
    """A few cells of other costs."""
    plain = 1 if world.costs is None else world.costs.flat[0]
    world.costs = np.full(world.walls.shape, float(plain))
    for cell in some(draw, world.cells(), 1, 6):
        world.costs[cell] = plain * pick(draw, [2, 0.5, 0, 1.25, 1e-12, 1e6])
    return world


def with_exceptions(draw):
    world = uniform(draw, pick(draw, [OCTILE, ONE_LENGTH]))
    if happens(draw, 0.5):
        return with_unusual_costs(draw, world)
    world = pick(draw, [lambda: world, lambda: with_unusual_costs(draw, world), lambda: any_world(draw)])()
    cells = world.cells()
    world.portals = [(cell, pick(draw, cells), pick(draw, [0, 1, 2.5, 9])) for cell in some(draw, cells, 1, 12)]
    return world


def in_patches(rng, shape, costs, side):
    coarse = rng.choice(costs, (shape[0] // side + 1, shape[1] // side + 1))
    return coarse.repeat(side, axis=0).repeat(side, axis=1)[: shape[0], : shape[1]]


def for_buckets(draw):
    world = pick(draw, [any_world, any_weighted_world, whole_costs])(draw)
    world.portals = []
    return world


def for_jump_points(draw):
    if happens(draw, 0.3):
        return uniform(draw, FOUR)
    world = uniform(draw, OCTILE)
    return with_unusual_costs(draw, world) if happens(draw, 0.6) else world


# For each kernel: its jobs, worlds that mostly suit it, and its moves on plain walls.
SUITED = {
    "TwoWayBfs": (PAIRS, partial(uniform, moves=FOUR), FOUR),
    "UnitMoveAStar": (PAIRS, partial(uniform, moves=ONE_LENGTH), ["knight"]),
    "WaveAStar": (PAIRS, partial(uniform, moves=ONE_LENGTH), [*FOUR, "knight"]),
    "CanonicalAStar": (PAIRS, partial(uniform, moves=OCTILE), OCTILE),
    "CanonicalBfs": (PAIRS, partial(uniform, moves=OCTILE + FOUR), OCTILE),
    "JumpPointSearch": (PAIRS, for_jump_points, OCTILE + FOUR),
    "LegAStar": (PAIRS, with_exceptions, []),
    "TileSweep": (EVERY_JOB, adjacent_steps, []),
    "BucketSearch": (EVERY_JOB, for_buckets, OCTILE),
    "CanonicalDijkstra": (FIELDS, lambda draw: uniform(draw, pick(draw, [ONE_LENGTH, OCTILE])), []),
    "GeneralAStar": (EVERY_JOB, any_world, []),
}


def jobs_of(name, world):
    """The jobs in this world for which the kernel is exact."""
    cells = world.open_cells()
    with grid_kernel(name) as given:
        grid = grid_for(world)
        grid.distance(cells[0], cells[-1])
        grid.field(cells[0])
        grid.field(toward=cells[0])
    return {job for job, kernel in given.items() if kernel == name}


def check_field(draw, world, grid, toward):
    cells = world.open_cells()
    ends = some(draw, cells)
    expected = oracle.distances_to(world, ends) if toward else oracle.distances(world, ends)
    # The limited field comes first, to leave its searcher in the middle of things.
    for limit in (pick(draw, sorted(expected.values())), math.inf):
        field = grid.field(toward=ends, limit=limit) if toward else grid.field(ends, limit)
        for cell in world.cells():
            cost, got = expected.get(cell, math.inf), field.distance[cell]
            if cost <= limit or not math.isclose(cost, limit, rel_tol=1e-9):
                assert oracle.same(got, cost if cost <= limit else math.inf)
        for cell in some(draw, [cell for cell in expected if expected[cell] <= limit]):
            end = [ends[field.nearest[cell]]]
            check_path(world, field.path_to(cell), *(([cell], end) if toward else (end, [cell])), expected[cell])
    if not toward:
        goals = some(draw, cells, 2, 3)
        cost = min(expected.get(goal, math.inf) for goal in goals)
        check_path(world, grid.path(ends, goals, limit=cost), ends, goals, cost)
        assert cost in (0, math.inf) or grid.path(ends, goals, limit=cost * (1 - 1e-6)) is None


@pytest.mark.parametrize("name", GRID_KERNELS)
@examples(60)
@given(draws())
def test_every_job_of_every_kernel(name, draw):
    jobs, any_suited_world, _ = SUITED[name]
    world = any_suited_world(draw)
    note(world)
    assume(world.open_cells())
    exact = jobs_of(name, world)
    assume(exact)
    assert exact == jobs
    with grid_kernel(name):
        check_any_pairs(draw, world, goals=6)
        if jobs >= FIELDS:
            grid = grid_for(world)
            check_field(draw, world, grid, toward=False)
            check_field(draw, world, grid, toward=True)


def check_seeded_pairs(world, rng, goals):
    grid, cells = grid_for(world), world.open_cells()
    for _ in range(2):
        start, *ends = (cells[at] for at in rng.integers(len(cells), size=1 + goals))
        check_pairs(world, start, ends, grid)


@pytest.mark.parametrize(("name", "moves"), [(name, moves) for name, row in SUITED.items() for moves in row[2]])
@pytest.mark.slow
def test_sizes_on_both_sides_of_a_word(name, moves):
    rng = np.random.default_rng(0)
    for side in (1, 7, 8, 9, 55, 56, 57, 63, 64, 65, 127, 128, 129):
        for shape in [(side, 1), (1, side), (side, 4), (4, side)]:
            for share in (0, 0.03, 0.2):
                walls = rng.random(shape) < share
                walls[0, 0] = False
                with grid_kernel(name) as given:
                    check_seeded_pairs(oracle.World(walls, moves=moves), rng, goals=3)
                assert given["pair"] == name


@pytest.mark.slow
@pytest.mark.parametrize("share", [0.12, 0.3, 0.4])
def test_long_routes_among_scattered_walls(share):
    rng = np.random.default_rng(5)
    with grid_kernel() as given:
        check_seeded_pairs(oracle.World(rng.random((150, 128)) < share, moves="octile"), rng, goals=40)
    assert given["pair"] == "CanonicalAStar"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "moves"), [("WaveAStar", "knight"), ("JumpPointSearch", "orthogonal"), ("JumpPointSearch", "octile")]
)
def test_long_routes_round_thick_walls_as_they_are_edited(name, moves):
    rng = np.random.default_rng(3)
    world = oracle.World(in_patches(rng, (42, 90), [False, False, False, True], 6), moves=moves)
    with grid_kernel(name) as given:
        grid = grid_for(world)
        for _ in range(3):
            cells = world.open_cells()
            start, *goals = (cells[at] for at in rng.integers(len(cells), size=13))
            check_pairs(world, start, goals, grid)
            flipped = [tuple(cell) for cell in rng.integers((42, 90), size=(20, 2)).tolist()]
            block, clear = ([cell for cell in flipped if world.walls[cell] == is_wall] for is_wall in (False, True))
            grid = grid.edit(block=block, clear=clear)
            world = oracle.World(grid.walls.copy(), moves=moves)
    assert given["pair"] == name


@pytest.mark.parametrize(("share", "kernel"), [(0, "JumpPointSearch"), (0.01, "WaveAStar"), (0.42, "WaveAStar")])
def test_four_moves_jump_only_where_walls_are_long(share, kernel):
    walls = np.random.default_rng(0).random((130, 130)) < share
    walls[32::32, 1:], walls[0, :2] = True, False
    with grid_kernel() as given:
        assert grid_for(oracle.World(walls)).distance((0, 0), (0, 1)) == 1
    assert given == {"pair": kernel}


@pytest.mark.slow
@pytest.mark.parametrize("moves", ["orthogonal", "octile"])
def test_jumps_on_a_detour_of_over_a_thousand_steps(moves):
    rng = np.random.default_rng(4)
    walls = rng.random((119, 50)) < 0.01
    walls[3::8, :-3] = walls[7::8, 3:] = True
    walls[0, 0] = False
    world = oracle.World(walls, moves=moves)
    with grid_kernel("JumpPointSearch"):
        check_pairs(world, (0, 0), world.open_cells()[-400::80], grid_for(world))
    assert 1200 < oracle.distance(world, [(0, 0)], world.open_cells()[-1:]) < math.inf


@pytest.mark.slow
@pytest.mark.parametrize("moves", ["octile", "orthogonal", "hex"])
@pytest.mark.parametrize("costs", [(1, 2, 4), (0, 1, 3), (0, 0, 2, 200, 250), (1e-12, 1.0, 1e6), (1, 300, 10**12)])
def test_routes_over_patches_are_best_and_never_loop(moves, costs):
    rng = np.random.default_rng(1)
    world = oracle.World(rng.random((36, 41)) < 0.02, in_patches(rng, (36, 41), costs, 5), moves)
    check_seeded_pairs(world, rng, goals=25)
    grid, cells = grid_for(world), world.open_cells()
    for start, goal in rng.integers(len(cells), size=(40, 2)):
        route = grid.path(cells[start], cells[goal]).cells
        assert len(np.unique(route, axis=0)) == len(route)


def test_a_limited_field_lists_only_the_tiles_that_it_met():
    costs = np.random.default_rng(3).integers(1, 4, (300, 301))
    grid = grid_for(oracle.World(np.zeros(costs.shape, bool), costs))
    for source in [(0, 0), (299, 300), (150, 7)]:
        whole = grid.field(source).distance
        assert np.array_equal(grid.field(source, 20).distance, np.where(whole <= 20, whole, math.inf))


def test_a_whole_total_keeps_more_digits_than_a_float32_has():
    with grid_kernel("BucketSearch") as given:
        assert (
            grid_for(oracle.World(np.zeros((1, 2)), np.array([[1, 2**24 + 1]]))).distance((0, 0), (0, 1)) == 2**24 + 1
        )
    assert given == {"pair": "BucketSearch"}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["TwoWayBfs"])
def test_a_count_of_steps_keeps_more_digits_than_a_float32_has(name):
    with grid_kernel(name) as given:
        assert grid_for(oracle.World(np.zeros((1, 2**24 + 2), bool))).distance((0, 0), (0, 2**24 + 1)) == 2**24 + 1
    assert given == {"pair": name}


@pytest.mark.parametrize(("moves", "spacing"), [("octile", None), ("octile", (0.05, 0.05)), ("sixteen", (3, 4))])
def test_patches_charged_for_the_cells_crossed(moves, spacing):
    rng = np.random.default_rng(0)
    world = oracle.World(rng.random((26, 31)) < 0.02, in_patches(rng, (26, 31), [1, 2, 7], 5), moves)
    world.charge, world.spacing = "crossed", spacing
    with grid_kernel("BucketSearch") as given:
        check_seeded_pairs(world, rng, goals=40)
    assert given == {"pair": "BucketSearch"}


@examples(60)
@given(draws())
def test_buckets_take_portals(draw):
    world = with_exceptions(draw)
    assume(world.open_cells() and world.portals and jobs_of("BucketSearch", world) == PAIRS)
    with grid_kernel("BucketSearch"):
        check_any_pairs(draw, world, goals=6)
