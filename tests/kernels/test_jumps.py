"""The kernels that try only canonical routes, under every corner rule, spacing, wrap and barrier."""

import math
from dataclasses import replace

import numpy as np
import oracle
import pytest
from budget import examples
from forcing import grid_kernel
from hypothesis import given, note
from worlds import any_shape, any_walls, check_pairs, draws, generator, grid_for, happens, pick

import gridway as gw
from gridway.grid.grid import engine_of
from gridway.search.choice.case import PAIR

KERNELS = ["JumpPointSearch", "CanonicalAStar", "CanonicalBfs"]
CORNERS = ["never", "one", "always"]
COMPASS = gw.Moves.named("octile").offsets


def with_lengths(down, across, diagonal, offsets=COMPASS):
    return [((row, col), diagonal if row and col else down if row else across) for row, col in offsets]


def any_canonical_world(draw, name, side):
    """A world in which the kernel is exact."""
    rng, shape = generator(draw), any_shape(draw, (side, side))
    world = oracle.World(any_walls(draw, shape, (side, side)), moves="octile", corners=pick(draw, CORNERS))
    spelling = pick(draw, ["octile", "spaced", "custom"] + ["four"] * (name != "CanonicalAStar"))
    if spelling == "spaced":
        spacings = [(1, 1), (3, 4), (2, 1), (0.05, 0.05)] + [(0.3, 7.1)] * (name != "CanonicalAStar")
        world.moves, world.spacing = pick(draw, ["octile", "king"]), pick(draw, spacings)
    elif spelling == "custom":
        lengths = pick(draw, [(10, 10, 14), (2, 2, 3), (1, 1, 1.01), (1, 1, 1.99), (1, 3, math.pi)])
        world.moves = with_lengths(*lengths, rng.permutation(COMPASS).tolist())
    elif spelling == "four":
        world.moves, world.corners, world.spacing = "orthogonal", None, pick(draw, [None, (3, 4)])
    if happens(draw, 0.2):
        world.costs, world.charge = np.full(shape, pick(draw, [3, 0.1])), pick(draw, ["entered", "crossed"])
    if happens(draw, 0.4) and name != "CanonicalBfs":
        world.wrap = pick(draw, [(True, True), (True, False), (False, True)])
    if happens(draw, 0.35):
        share = pick(draw, [0.01, 0.1, 0.35])
        world.thin_walls = frozenset(frozenset(pair) for pair in world.sides() if rng.random() < share)
    if happens(draw, 0.35) and not world.spacing:
        lengths = [length for _, length in world.move_list()]
        is_forbidden = rng.random((*shape, len(lengths))) < pick(draw, [0.005, 0.05, 0.3])
        world.move_costs = np.where(is_forbidden, math.inf, lengths)
    note(world)
    return world


def any_cells(rng, world, count):
    cells = world.open_cells()
    return [cells[at] for at in rng.integers(len(cells), size=count)]


def check_seeded_pairs(rng, world, grid, goals=12):
    start, *ends = any_cells(rng, world, 1 + goals)
    check_pairs(world, start, ends, grid)


@pytest.mark.parametrize("name", KERNELS)
@examples(200)
@given(draws())
def test_routes_are_optimal(name, draw):
    world, rng = any_canonical_world(draw, name, pick(draw, [3, 9, 20])), generator(draw)
    with grid_kernel(name) as given:
        grid = grid_for(world)
        for _ in range(2):
            check_seeded_pairs(rng, world, grid)
    assert given["pair"] == name


@pytest.mark.parametrize("name", KERNELS)
@examples(100)
@given(draws())
def test_edits_are_followed_and_leave_no_trace(name, draw):
    first, rng = any_canonical_world(draw, name, pick(draw, [4, 14])), generator(draw)
    pairs = list(zip(any_cells(rng, first, 12), any_cells(rng, first, 12), strict=True))
    with grid_kernel(name):
        world, base = first, grid_for(first)
        grid, before = base, [base.path(*pair) for pair in pairs]
        for _ in range(3):
            walls = world.walls ^ (rng.random(world.walls.shape) < 0.06)
            walls[pairs[0][0]] = False
            flipped = {frozenset(pair) for pair in world.sides() if first.thin_walls and rng.random() < 0.04}
            grid = grid.edit(
                block=walls & ~world.walls,
                clear=world.walls & ~walls,
                block_between=[sorted(pair) for pair in flipped - world.thin_walls],
                clear_between=[sorted(pair) for pair in flipped & world.thin_walls],
            )
            world = replace(world, walls=walls, thin_walls=world.thin_walls ^ flipped)
            check_seeded_pairs(rng, world, grid)
        assert [base.path(*pair) for pair in pairs] == before


@examples(150)
@given(draws())
def test_jumps_among_cells_of_unusual_cost(draw):
    world, rng = any_canonical_world(draw, "CanonicalAStar", pick(draw, [5, 20])), generator(draw)
    world.costs, world.charge = np.full(world.walls.shape, 2.0), "entered"
    for cell in any_cells(rng, world, 4):
        world.costs[cell] = pick(draw, [3, 1, 0, 1e-12, 1e6])
    with grid_kernel("JumpPointSearch") as given:
        grid = grid_for(world)
        for cell in any_cells(rng, world, 3):
            check_seeded_pairs(rng, world, grid)
            world = replace(world, costs=world.costs.copy())
            world.costs[cell] = pick(draw, [2, 5, 0.5])
            grid = grid.edit(cost=(cell, world.costs[cell]))
    assert given["pair"] == "JumpPointSearch" or len(world.open_cells()) < 10


@pytest.mark.parametrize(
    ("options", "is_indexed"),
    [
        ({"moves": "octile", "spacing": (30, 30)}, True),
        ({"moves": "king", "spacing": (1, 1), "corners": "never"}, True),
        ({"moves": with_lengths(2, 2, math.sqrt(8)), "corners": "never"}, True),
        ({"moves": with_lengths(10, 10, 14), "corners": "never"}, False),
        ({"moves": "king", "corners": "never"}, False),
        ({"moves": "octile", "corners": "one"}, False),
        ({"moves": "octile", "corners": "always"}, False),
        ({"moves": "octile", "spacing": (3, 4)}, False),
        ({"moves": "orthogonal", "spacing": (3, 4)}, False),
        ({"moves": "octile", "wrap": (False, True)}, False),
        ({"moves": "octile", "thin_walls": frozenset([frozenset([(0, 0), (0, 1)])])}, False),
    ],
)
def test_uniform_ground_is_indexed_only_for_the_moves_that_the_index_knows(options, is_indexed):
    rng = np.random.default_rng(5)
    world = oracle.World(rng.random((20, 20)) < 0.1, **options)
    grid = grid_for(world).prepare()
    assert ("prepared" in repr(grid)) == is_indexed
    check_seeded_pairs(rng, world, grid)


@pytest.mark.slow
@pytest.mark.parametrize("name", KERNELS[:2])
@pytest.mark.parametrize("corners", CORNERS)
@pytest.mark.parametrize("share", [0.003, 0.25])
def test_long_routes_on_a_wrapped_grid(name, corners, share):
    rng = np.random.default_rng(1)
    world = oracle.World(rng.random((62, 126)) < share, moves="octile", corners=corners, wrap=(True, True))
    world.walls[20, 5:], world.walls[10:, 70] = True, True
    with grid_kernel(name) as given:
        check_seeded_pairs(rng, world, grid_for(world), goals=40)
    assert given["pair"] == name


@pytest.mark.parametrize("name", KERNELS)
def test_whole_lengths_give_whole_totals(name):
    rng = np.random.default_rng(2)
    world = oracle.World(rng.random((40, 40)) < 0.2, moves="octile", spacing=(3, 4))
    start, *goals = any_cells(rng, world, 30)
    expected = oracle.distances(world, [start])
    with grid_kernel(name):
        grid = grid_for(world)
        assert [grid.distance(start, goal) for goal in goals] == [expected.get(goal, math.inf) for goal in goals]


@pytest.mark.parametrize("name", KERNELS)
@pytest.mark.parametrize(
    "moves",
    [
        with_lengths(1, 1, 1),
        with_lengths(1, 1, 2),
        with_lengths(1, 1, 3),
        with_lengths(1, 3, 2),
        with_lengths(0, 1, 1),
        with_lengths(2, 2, 3)[:7],
        [*with_lengths(2, 2, 3)[:7], ((-1, -1), 3.5)],
        [*with_lengths(2, 2, 3)[:7], ((0, 1), 2)],
    ],
)
def test_other_lengths_and_moves_are_not_pruned(name, moves):
    rng = np.random.default_rng(3)
    world = oracle.World(rng.random((12, 12)) < 0.2, moves=moves)
    with grid_kernel(name) as given:
        check_seeded_pairs(rng, world, grid_for(world))
    assert given["pair"] not in KERNELS


@pytest.mark.parametrize("corners", CORNERS)
@pytest.mark.parametrize(("share", "kernel"), [(0.01, "JumpPointSearch"), (0.3, "CanonicalAStar")])
def test_jumps_are_chosen_unless_walls_are_scattered(corners, share, kernel):
    walls = np.random.default_rng(4).random((150, 150)) < share
    walls[0, :2] = False
    with grid_kernel() as given:
        assert gw.Grid(walls=walls, moves=gw.Moves.named("octile", corners=corners)).distance((0, 0), (0, 1)) == 1
    assert given == {"pair": kernel}


def narrow_maze(kind, corners):
    walls = gw.generate.maze("perfect", 71 if kind == "thin" else 25).grid.walls
    if kind == "thick":
        widths = np.resize([1, 2, 1, 3, 2, 1], 25)
        return oracle.World(walls.repeat(widths, axis=0).repeat(widths, axis=1), moves="octile", corners=corners)
    world = oracle.World(np.zeros((35, 35), bool), moves="octile", corners=corners)
    world.thin_walls = frozenset(frozenset(pair) for pair in world.sides() if walls[tuple(np.sum(pair, axis=0) + 1)])
    return world


@pytest.mark.parametrize("corners", CORNERS)
@pytest.mark.parametrize("kind", ["thick", "thin"])
def test_a_narrow_maze_is_flooded_and_stays_exact_when_an_edit_makes_loops(kind, corners):
    rng, world = np.random.default_rng(6), narrow_maze(kind, corners)
    with grid_kernel() as given:
        grid = grid_for(world)
        check_seeded_pairs(rng, world, grid)
    assert given == {"pair": "CanonicalBfs"}
    pairs = [sorted(pair) for pair in world.thin_walls if min(pair)[0] == 20]
    grid = grid.edit(clear=[(21, col) for col in range(1, 34)], clear_between=pairs)
    thin_walls = world.thin_walls - set(map(frozenset, pairs))
    check_seeded_pairs(rng, replace(world, walls=grid.walls.copy(), thin_walls=thin_walls), grid, goals=30)


def test_a_tie_in_a_narrow_maze_does_not_depend_on_an_earlier_query_that_met_a_loop():
    walls = gw.generate.maze("perfect", 61).grid.walls.repeat(2, axis=0).repeat(2, axis=1)
    walls[-4:-2, 2:-2] = False
    with grid_kernel("CanonicalBfs"):
        grid, goals = gw.Grid(walls=walls, moves="octile"), np.argwhere(~walls[:12, :12])
        before = grid.paths((2, 2), goals, workers=1, limit=30)
        assert grid.path((119, 2), (2, 119)) and grid.paths((2, 2), goals, workers=1, limit=30) == before


def test_a_narrow_maze_beside_a_hall_is_not_flooded():
    walls = gw.generate.maze("perfect", 301).grid.walls.repeat(2, axis=0).repeat(2, axis=1)
    walls = np.pad(walls, ((0, 0), (0, 40)))
    with grid_kernel() as given:
        gw.Grid(walls=walls, moves="octile").distance((2, 2), (2, 3))
    assert given["pair"] != "CanonicalBfs"


def test_the_route_of_fewest_steps_round_a_loop_is_not_the_best():
    rows, cols = np.indices((140, 201))
    walls = abs(rows - 130 + abs(cols - 100)) > 1  # A V of 200 diagonal steps, from (30, 0) to (30, 200).
    walls[0], walls[:30, 0], walls[:30, 200] = False, False, False
    with grid_kernel("CanonicalBfs"):
        assert gw.Grid(walls=walls, moves="octile").distance((30, 0), (30, 200)) == 260


@pytest.mark.parametrize("name", KERNELS)
def test_a_cancelled_searcher_stops(name):
    walls = np.zeros((400, 400), bool)
    walls[2::9, 1::7] = True
    with grid_kernel(name):
        engine = engine_of(gw.Grid(walls=walls, moves="octile"))
        searcher = engine.pool(PAIR).take(engine.cells)
    costs = np.full(200_000, math.nan)
    searcher.cancel()
    with pytest.raises(KeyboardInterrupt):
        searcher.distances(np.zeros(len(costs), np.int32), np.full(len(costs), 60_399, np.int32), math.inf, costs)
    assert np.isnan(costs[-1])


@pytest.mark.parametrize("length", [9_590, 9_640, 9_647, 9_650, 9_653, 9_656, 9_660, 40_000])
def test_routes_on_both_sides_of_the_longest_that_a_label_holds(length):
    walls = np.zeros((3, length + 1), bool)
    walls[:2, 5] = True
    with grid_kernel("CanonicalAStar"):
        grid = grid_for(oracle.World(walls, moves="octile"))
        # Down two rows at once, since the wall is next to the start, and up again diagonally.
        cost = length + 2 * math.sqrt(2) - 4
        assert grid.path((0, 4), (0, length)).cost == pytest.approx(cost, rel=1e-12)
        assert grid.distance((0, 4), (0, length), limit=cost - 1e-3) == math.inf
        assert grid.edit(block=[(2, length - 9), (1, length - 9), (0, length - 9)]).path((0, 4), (0, length)) is None


@pytest.mark.parametrize("wraps", [False, True])
def test_routes_far_from_the_first_cell(wraps):
    walls = np.zeros((70_000, 4), bool)
    walls[-6, [0, 1, 3]] = True
    with grid_kernel("CanonicalAStar"):
        for turned, order in [(walls, 1), (walls.T, -1)]:
            for wrap in (wraps, False), (False, wraps):
                grid = grid_for(oracle.World(turned, moves="octile", wrap=wrap))
                assert grid.distance((69_993, 0)[::order], (69_995, 0)[::order]) == 6
