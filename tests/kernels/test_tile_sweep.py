"""TileSweep on grids of several tiles, with each back end of the vector layer."""

import math
from contextlib import contextmanager
from dataclasses import replace
from unittest import mock

import numpy as np
import oracle
import pytest
from forcing import GRID_KERNELS, grid_kernel
from worlds import check_pairs, check_path, grid_for

import gridway as gw
from gridway.grid.grid import engine_of
from gridway.search.choice.case import PAIR, Job

FLAT, SOLID = (27, 21), (3, 10, 17)
HILLS = np.random.default_rng(0).random(FLAT)
BY_ROW = tuple(np.random.default_rng(1).uniform(1, 3, (2, FLAT[0])).tolist())
MOVEMENTS = {
    "four": (FLAT, {}),
    "four crossed": (FLAT, {"charge": "crossed", "spacing": (3, 2)}),
    "king": (FLAT, {"moves": "king"}),
    "octile": (FLAT, {"moves": "octile"}),
    "octile past one": (FLAT, {"moves": "octile", "corners": "one", "charge": "crossed", "spacing": (1, 2.5)}),
    "hex": (FLAT, {"moves": "hex"}),
    "lopsided": (FLAT, {"moves": [((0, 1), 1), ((1, -1), 2.5), ((-1, 0), 0.5), ((-1, -1), 1)]}),
    "four wrapped": (FLAT, {"wrap": (True, True)}),
    "octile wrapped": ((16, 17), {"moves": "octile", "wrap": (True, True), "charge": "crossed"}),
    "hex wrapped": ((26, 21), {"moves": "hex", "wrap": (True, True)}),
    "solid wrapped": (SOLID, {"moves": "king", "wrap": (False, False, True)}),
    "four sloped": (FLAT, {"elevation": HILLS.astype(np.float32)}),
    "hex sloped": (FLAT, {"moves": "hex", "elevation": HILLS, "max_slope": 0.6}),
    "cliffs": (FLAT, {"moves": "king", "elevation": np.where(HILLS < 0.7, HILLS, 900), "wrap": (False, True)}),
    "by row": (FLAT, {"moves": "king", "charge": "crossed", "row_spacing": BY_ROW, "wrap": (True, False)}),
    "sloped by row": (FLAT, {"moves": "octile", "row_spacing": BY_ROW, "elevation": HILLS * 3, "max_slope": 1.1}),
    "six": (SOLID, {}),
    "six crossed": (SOLID, {"charge": "crossed", "spacing": (4, 1, 2)}),
    "solid king": (SOLID, {"moves": "king"}),
    "solid octile": (SOLID, {"moves": "octile"}),
    "solid crossed": (SOLID, {"moves": "octile", "corners": "always", "charge": "crossed"}),
}
COSTS = {
    "small": np.array([1, 2, 9]),
    "single": np.array([0.1, 0.35, 2.5], np.float32),
    "free": np.array([0, 0, 1, 3]),
    "lost in rounding": np.array([1e-20, 3e-20, 0.7, 1e18]),
}


@contextmanager
def tile_sweep(is_baseline=False):
    kernel = GRID_KERNELS["TileSweep"]
    chosen = kernel._replace(arguments=lambda case: (*kernel.arguments(case), is_baseline))
    with mock.patch.dict(GRID_KERNELS, TileSweep=chosen), grid_kernel("TileSweep") as given:
        yield
    assert set(given.values()) == {"TileSweep"}


def world_of(rng, movement, costs):
    shape, options = MOVEMENTS[movement]
    world = oracle.World(rng.random(shape) < 0.15, rng.choice(costs, shape), **options)
    world.walls[..., 8:16, 8:16], world.costs[..., 8:16, 8:16] = False, costs[-2]  # A whole tile of one cost.
    return world


def exactly(world):
    """The oracle adds up costs in the type that it is given."""
    return replace(world, costs=world.costs.astype(float))


def some_cells(rng, world, count):
    return [tuple(cell) for cell in rng.permutation(world.open_cells())[:count].tolist()]


def check_queries(rng, world, grid):
    start, *ends = some_cells(rng, world, 7)
    check_pairs(world, start, ends, grid)
    for is_backward, expected in enumerate([oracle.distances(world, ends[:2]), oracle.distances_to(world, ends[:2])]):
        field = grid.field(toward=ends[:2]) if is_backward else grid.field(ends[:2])
        assert all(oracle.same(field.distance[cell], expected.get(cell, math.inf)) for cell in world.cells())
        assert np.array_equal(field.nearest >= 0, field.distance < math.inf)
        for cell in some_cells(rng, world, 12):
            sides = ([cell], ends[:2]) if is_backward else (ends[:2], [cell])
            check_path(world, field.path_to(cell), *sides, expected.get(cell, math.inf))


@pytest.mark.slow
@pytest.mark.parametrize("costs", COSTS)
@pytest.mark.parametrize("movement", MOVEMENTS)
def test_queries_before_and_after_edits(movement, costs):
    rng = np.random.default_rng(2)
    world = world_of(rng, movement, COSTS[costs])
    with tile_sweep():
        grid = grid_for(world)
        world = exactly(world)
        check_queries(rng, world, grid)
        blocked, changed = some_cells(rng, world, 2)
        # Single precision cannot hold this cost.
        wall, cost = tuple(np.argwhere(world.walls)[5].tolist()), 1 / 3 if costs == "single" else 1
        edited = replace(world, walls=world.walls.copy(), costs=world.costs.copy())
        edited.walls[blocked], edited.walls[wall], edited.costs[changed] = True, False, cost
        check_queries(rng, edited, grid.edit(block=blocked, clear=wall, cost=(changed, cost)))


@pytest.mark.parametrize("costs", COSTS)
@pytest.mark.parametrize("movement", MOVEMENTS)
def test_every_back_end_gives_the_same_bits(movement, costs):
    rng = np.random.default_rng(3)
    world, answers = world_of(rng, movement, COSTS[costs]), []
    start, *ends = some_cells(rng, world, 9)
    for is_baseline in (False, True):
        with tile_sweep(is_baseline):
            grid = grid_for(world)
            fields = grid.field(start), grid.field(toward=start)
            paths = [path.cells for end in ends if (path := grid.path(start, end))]
            arrays = [*paths, *(field.distance for field in fields), *(field.next for field in fields)]
            answers.append([array.tobytes() for array in arrays])
    assert answers[0] == answers[1]


@pytest.mark.parametrize("movement", ["four", "octile", "hex", "solid king"])
def test_one_way_cells_and_thin_walls(movement):
    rng = np.random.default_rng(4)
    world = world_of(rng, movement, COSTS["small"])
    lengths = [length for _, length in world.move_list()]
    world.move_costs = np.where(rng.random((*world.walls.shape, len(lengths))) < 0.01, math.inf, lengths)
    cells = [cell for cell in some_cells(rng, world, 30) if cell[-1]]
    world.thin_walls = frozenset(frozenset([cell, (*cell[:-1], cell[-1] - 1)]) for cell in cells)
    with tile_sweep():
        check_queries(rng, world, grid_for(world))


@pytest.mark.parametrize("costs", ["small", "free"])
@pytest.mark.parametrize("movement", ["four", "octile past one", "six"])
def test_initial_totals(movement, costs):
    rng = np.random.default_rng(5)
    world = world_of(rng, movement, COSTS[costs])
    sources, initial = some_cells(rng, world, 5), [-7.5, 0, 2, 40, -6]
    each = [oracle.distances(world, [source]) for source in sources]
    with tile_sweep():
        field = grid_for(world).field(sources, initial=initial)
    for cell in world.cells():
        totals = [first + found.get(cell, math.inf) for first, found in zip(initial, each, strict=True)]
        assert field.distance[cell] == pytest.approx(min(totals))
        assert min(totals) == math.inf or totals[field.nearest[cell]] == pytest.approx(min(totals))


def test_buckets_that_are_far_too_wide():
    """Most cells are expensive, so a large cheap area starts in one bucket."""
    rng = np.random.default_rng(6)
    costs = np.full((170, 400), 1e9)
    costs[:, :130] = 10 ** rng.uniform(-6, 0, (170, 130))
    ends = [(0, 0), (169, 129), (80, 3), (5, 140)]
    with grid_kernel("GeneralAStar"):
        expected = gw.Grid(costs=costs).field(ends[0]).distance
    with tile_sweep():
        grid = gw.Grid(costs=costs)
        assert np.array_equal(grid.field(ends[0]).distance, expected)
        assert [grid.distance(ends[0], end) for end in ends] == pytest.approx([expected[end] for end in ends], 1e-12)
        limit = expected[ends[2]]
        assert np.array_equal(grid.field(ends[0], limit).distance, np.where(expected <= limit, expected, math.inf))


def test_a_field_keeps_its_totals_after_later_searches():
    costs = np.random.default_rng(7).uniform(1, 2, (150, 150))
    costs[:4, 3] = costs[3, :4] = math.inf
    with tile_sweep():
        grid = gw.Grid(costs=costs)
        fields = [grid.field((0, 0)), grid.field((90, 90), 70), grid.field((9, 9)), grid.field((70, 9), 3)]
        for source, limit, field in zip([(0, 0), (90, 90), (9, 9), (70, 9)], [None, 70, None, 3], fields, strict=True):
            assert np.array_equal(field.distance, gw.Grid(costs=costs).field(source, limit).distance)


@pytest.mark.parametrize(("shape", "moves"), [((1200, 1100), "octile"), ((150, 90, 90), "orthogonal")])
def test_a_field_too_large_to_keep_all_its_costs(shape, moves):
    """A field with a limit keeps them all. A cheap road brings the search back to tiles that it met long before."""
    rng = np.random.default_rng(8)
    costs = rng.choice(np.float32([0, 1, 2.5, 7, math.inf]), shape, p=[0.001, 0.3, 0.3, 0.3, 0.099])
    costs[..., 0], costs[-1], costs[:-1, ..., 1] = 5, 0.01, math.inf
    source, far = (0,) * len(shape), (0, *np.subtract(shape[1:], 1).tolist())
    costs[far] = 1
    with tile_sweep():
        grid = gw.Grid(costs=costs, moves=moves)
        fields = [grid.field(source), grid.field(source), grid.field(source, 1e9), grid.field(source)]
        assert all(np.array_equal(field.distance, fields[2].distance) for field in fields)
        assert np.array_equal(fields[0].next, fields[2].next)
        assert grid.distance(source, far) == pytest.approx(fields[0].distance[far], 1e-12)
        assert fields[0].distance[far] < math.inf


@pytest.mark.parametrize("job", [Job(), PAIR])
def test_a_cancelled_search_stops(job):
    costs = np.random.default_rng(9).uniform(1, 9, (70, 70, 70))
    with tile_sweep():
        engine = engine_of(gw.Grid(costs=costs, moves="king"))
        searcher = engine.pool(job).take(engine.cells)
    searcher.cancel()
    first, last = np.int32([0]), np.int32([costs.size - 1])
    with pytest.raises(KeyboardInterrupt):
        searcher.best_route(first, last, math.inf) if job.is_pair else searcher.field(first, None, math.inf)
