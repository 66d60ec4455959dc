"""Elevation, and cell sizes by row."""

import math
import pickle
from dataclasses import replace

import numpy as np
import oracle
import pytest
from forcing import grid_kernel
from hypothesis import given
from worlds import (
    any_costs,
    any_shape,
    any_walls,
    check_any_pairs,
    check_path,
    draws,
    grid_for,
    happens,
    measured,
    pick,
    scatter,
    some,
    with_corners_and_thin_walls,
    with_surface,
    with_walls,
)

import gridway as gw

SHORT_MOVES = [[((0, 1), 1), ((1, -1), 2.5), ((-1, 0), 0), ((0, 1), 0.5)], [((1, 1), 1), ((0, -1), 1), ((-1, 0), 1)]]
SLOPED, BY_ROW = {"elevation": np.eye(3)}, {"walls": np.eye(3) == 2, "spacing": (1, [1, 2, 3])}


def tobler(slope):
    return math.exp(3.5 * (abs(slope + 0.05) - 0.05))


def any_surface(draw, side=11):
    shape = any_shape(draw, (side, side))
    moves = pick(draw, ["orthogonal", "king", "octile", "sixteen", "hex", *SHORT_MOVES])
    world = oracle.World(any_walls(draw, shape), moves=moves)
    if happens(draw, 0.6):
        world.costs = any_costs(draw, shape).astype(float)
        world.costs = world.costs if world.open_cells() else None
    if happens(draw, 0.2):
        lengths = [length for _, length in world.move_list()]
        varied = 1 + scatter(draw, (*shape, 1), pick(draw, [0, 0.5]))
        world.move_costs = np.where(scatter(draw, (*shape, len(lengths)), 0.1), math.inf, varied * lengths)
    if happens(draw, 0.3):
        world.wrap = (happens(draw, 0.5) and not (moves == "hex" and shape[0] % 2), happens(draw, 0.7))
    if happens(draw, 0.15):
        world.portals = [(cell, pick(draw, world.cells()), 2.5) for cell in some(draw, world.cells())]
    return with_surface(draw, with_corners_and_thin_walls(draw, measured(draw, world)))


@pytest.mark.parametrize("kernel", [None, "TileSweep", "BucketSearch", "GeneralAStar"])
@given(draws())
def test_paths_and_fields(kernel, draw):
    world = any_surface(draw)
    sources = some(draw, world.open_cells())
    with grid_kernel(kernel):
        check_any_pairs(draw, world, 2)
        grid = grid_for(world)
        fields = grid.field(sources), grid.field(toward=sources), grid.field(sources, initial=[0] * len(sources))
        for field, solve in zip(fields, [oracle.distances, oracle.distances_to, oracle.distances], strict=True):
            expected = solve(world, sources)
            assert all(oracle.same(field.distance[cell], expected.get(cell, math.inf)) for cell in world.cells())
            for cell in some(draw, world.open_cells()):
                ends = ([cell], sources) if solve is oracle.distances_to else (sources, [cell])
                check_path(world, path := field.path_to(cell), *ends, expected.get(cell, math.inf))
                if path is not None:
                    assert oracle.same(path.prices.sum(), expected[cell])
                    assert sources[field.nearest[cell]] == tuple(path.cells[-(solve is oracle.distances_to)])


@given(draw=draws())
def test_edited_prepared_and_stored_grids(draw, tmp_path_factory):
    world = any_surface(draw)
    cells, file = world.open_cells(), tmp_path_factory.mktemp("saved") / "grid"
    blocked = some(draw, cells[1:], 0) if cells[1:] else []
    grid, world = grid_for(world).prepare().edit(block=blocked or None), with_walls(world, blocked)
    grid.save(file)
    expected, goal = oracle.distances(world, cells[:1]), pick(draw, world.open_cells())
    for copy in grid, gw.Grid.load(file), pickle.loads(pickle.dumps(grid)):
        check_path(world, copy.path(cells[0], goal), cells[:1], [goal], expected.get(goal, math.inf))
        assert np.array_equal(copy.field(cells[0]).distance, grid.field(cells[0]).distance)
        assert np.array_equal(copy.spacing, grid.spacing) and copy.max_slope == grid.max_slope


@given(draws())
def test_regions_chokepoints_and_bottlenecks(draw):
    world = any_surface(draw, 6)
    grid, cells = grid_for(world), world.open_cells()
    start, goal = some(draw, cells, 2, 2)
    steps = [(cell, *step) for cell in cells for step in world.open_steps(cell)]

    def reach(arcs):
        return oracle.dijkstra([start], lambda cell, _: [(end, cost) for first, end, cost in arcs if first == cell])

    joined, regions = reach(steps + [(end, first, cost) for first, end, cost in steps]), grid.regions()
    assert {cell for cell in cells if regions[cell] == regions[start]} == set(joined)
    if goal not in reach(steps):
        assert grid.bottleneck(start, goal) is None
        return
    cuts = {cell for cell in set(cells) - {start, goal} if goal not in reach([s for s in steps if s[1] != cell])}
    assert set(map(tuple, np.argwhere(grid.chokepoints(start, goal)).tolist())) == cuts
    if start != goal:
        cells = grid.bottleneck(start, goal).cells
        worst = max(oracle.walk(world, cells[at : at + 2]) for at in range(len(cells) - 1))
        assert goal not in reach([step for step in steps if step[2] < worst * (1 - 1e-9)])


@given(draws())
def test_a_maze_with_rules(draw):
    world = replace(any_surface(draw, 6), portals=[])
    start, goal, *items = some(draw, world.open_cells(), 4, 4)
    orders = items, items[::-1]
    expected = min(oracle.distance(world, [start], [goal], [[item] for item in order]) for order in orders)
    path = gw.Maze(grid_for(world), start, goal, collect=list(set(items))).solve()
    check_path(world, path, [start], [goal], expected)
    assert path is None or oracle.same(path.prices.sum(), expected)


@given(draws())
def test_straight_lines_among_rows_of_different_sizes(draw):
    shape = any_shape(draw, (12, 12))
    walls, wrap = any_walls(draw, shape), (happens(draw, 0.3), happens(draw, 0.3))
    heights, widths = (np.array(some(draw, [1, 0.1, 2.5, 7], shape[0], shape[0]), float) for _ in range(2))
    grid, centres = gw.Grid(walls=walls, spacing=(heights, widths), wrap=wrap), heights.cumsum() - heights / 2

    def gap(cell, other):
        down, across = abs(centres[cell[0]] - centres[other[0]]), abs(cell[1] - other[1])
        down, across = (
            min(down, heights.sum() - down) if wrap[0] else down,
            min(across, shape[1] - across) if wrap[1] else across,
        )
        return math.hypot(down, across * widths[cell[0]])

    clearance = grid.clearance()
    assert np.array_equal(grid.inflate(2.05).walls, clearance <= 2.05 + 1e-12)
    for cell in some(draw, list(np.ndindex(shape))):
        assert clearance[cell] == pytest.approx(min([gap(cell, wall) for wall in np.argwhere(walls)], default=math.inf))
        nearest = tuple(grid.nearest_open(cell))
        assert not walls[nearest]
        assert gap(cell, nearest) == pytest.approx(min(gap(cell, other) for other in np.argwhere(~walls)))


def test_the_factor_is_accurate_at_every_slope():
    for rise in [*np.linspace(-3, 3, 241), -0.05, 1e-9, 50, -100, 100]:
        cost = gw.Grid(elevation=[[0, rise]]).distance((0, 0), (0, 1))
        assert cost == pytest.approx(tobler(rise), rel=2e-15 * (1 + abs(rise)), abs=0)
    assert gw.Grid(elevation=np.full((9, 9), 7.3)).distance((0, 0), (8, 8)) == 16


@pytest.mark.parametrize("kind", [np.uint8, np.uint16, np.uint32, np.uint64, np.int64, np.float16])
def test_heights_of_any_type(kind):
    grid = gw.Grid(elevation=np.array([[20, 14]], kind), spacing=30)
    assert grid.distance((0, 0), (0, 1)) == pytest.approx(30 * tobler(-0.2))
    assert grid.elevation.tolist() == [[20, 14]] and not grid.elevation.flags.writeable


def test_a_masked_height_is_a_wall():
    assert gw.Grid(elevation=np.ma.masked_equal([[3, -9999]], -9999)).walls.tolist() == [[False, True]]


def test_a_slope_at_the_limit_is_allowed():
    assert gw.Grid(elevation=[[0, 3]], spacing=10, max_slope=0.3).distance((0, 0), (0, 1)) < math.inf
    assert gw.Grid(elevation=[[3.001, 0]], spacing=10, max_slope=0.3).distance((0, 0), (0, 1)) == math.inf


@pytest.mark.parametrize("axis", [0, 1])
def test_a_long_move_does_not_jump_a_ridge(axis):
    ridge = np.where(np.indices((9, 9))[axis] == 4, 40, 0)
    assert gw.Grid(elevation=ridge, spacing=30, moves="sixteen", max_slope=0.5).path((0, 0), (8, 8)) is None


def test_a_long_move_on_a_plane_has_the_planes_slope():
    plane = np.tensordot([0.3, -0.1], np.indices((2, 3)), 1)
    cost = gw.Grid(elevation=plane, moves="sixteen").distance((0, 0), (1, 2))
    assert cost == pytest.approx(5**0.5 * tobler(0.1 / 5**0.5))


@pytest.mark.parametrize("moves", ["king", "sixteen"])
@pytest.mark.parametrize("cost", [0, 1e-140, 1, 1e140])
def test_a_cliff_of_any_height_can_be_crossed(moves, cost):
    cliffs = np.indices((20, 20))[1] % 5 // 4 * 1e30
    grid = gw.Grid(costs=np.full(cliffs.shape, cost), elevation=cliffs, moves=moves)
    field = grid.field((0, 0))
    assert np.isfinite(field.distance).all()
    assert field.path_to((19, 19)).cost == pytest.approx(grid.path((0, 0), (19, 19)).cost, abs=0)


@pytest.mark.parametrize("moves", ["king", "sixteen"])
def test_a_window_has_the_same_step_costs_as_the_whole(moves):
    rng = np.random.default_rng(0)
    costs, heights, sizes = rng.uniform(1, 2, (40, 40)), rng.random((40, 40)), rng.uniform(2, 3, (2, 40))

    def totals(rows, columns):
        window = np.s_[rows[0] : rows[1], columns[0] : columns[1]]
        options = {"moves": moves, "charge": "crossed", "spacing": sizes[:, window[0]]}
        grid = gw.Grid(costs=costs[window], elevation=heights[window], **options)
        distance = grid.field((20 - rows[0], 20 - columns[0])).distance
        return distance[19 - rows[0] : 22 - rows[0], 19 - columns[0] : 22 - columns[0]]

    assert np.array_equal(totals((0, 40), (0, 40)), totals((13, 27), (11, 30)))
    assert np.array_equal(totals((0, 40), (0, 40)), totals((18, 23), (18, 23)))


@pytest.mark.parametrize(("options", "name"), [(SLOPED, "elevation"), (BY_ROW, "spacing by row")])
@pytest.mark.parametrize(
    "query",
    [
        lambda grid: grid.any_angle((0, 0), (2, 2)),
        lambda grid: grid.smooth(grid.path((0, 0), (2, 2))),
        lambda grid: gw.Grid(walls=grid.walls).smooth(grid.path((0, 0), (2, 2))),
        lambda grid: grid.sees((0, 0), (2, 2)),
        lambda grid: grid.visible((0, 0)),
        lambda grid: grid.fleet([(0, 0)], [(2, 2)]),
        lambda grid: gw.Maze(grid, (0, 0), (2, 2)).replace(moves="knight"),
    ],
)
def test_queries_that_would_ignore_the_surface_are_rejected(options, name, query):
    with pytest.raises(gw.ArgumentError, match=name):
        query(gw.Grid(**options))


def test_other_moves_keep_the_surface():
    options = SLOPED | BY_ROW | {"max_slope": 0.6}
    changed = gw.Maze(gw.Grid(**options), (0, 1), (2, 2)).replace(moves="sixteen").grid
    assert np.array_equal(changed.field((0, 1)).distance, gw.Grid(**options, moves="sixteen").field((0, 1)).distance)


@pytest.mark.parametrize(
    ("message", "attempt"),
    [
        ("max_slope needs elevation", lambda: gw.Grid(walls=[[0]], max_slope=1)),
        ("max_slope must be a number", lambda: gw.Grid(**SLOPED, max_slope=-1)),
        ("elevation is 3×3 but the grid is 1×1", lambda: gw.Grid(**SLOPED, walls=[[0]])),
        ("needs a 2-D grid", lambda: gw.Grid(elevation=np.zeros((2, 2, 2)))),
        ("not bools", lambda: gw.Grid(elevation=[[True]])),
        (r"elevation is -inf at \(0, 1\)", lambda: gw.Grid(elevation=np.float32([[0, -math.inf]]))),
        ("at most 1e\\+07 long", lambda: gw.Grid(**SLOPED, spacing=1e9)),
        ("each of the 3 rows", lambda: gw.Grid(**SLOPED, spacing=(1, [1, 2]))),
        ("not nan as in row 1", lambda: gw.Grid(**SLOPED, spacing=([1, math.nan, 1], 1))),
        ("give only one", lambda: gw.Grid(**BY_ROW, move_costs=np.ones((3, 3, 4)))),
        ("not hex ones", lambda: gw.Grid(**BY_ROW, moves="hex")),
        ("elevation is NaN", lambda: gw.Grid(elevation=[[0, math.nan]]).edit(clear=(0, 1))),
        ("footprint does not work", lambda: gw.Grid(**SLOPED).inflate(footprint=[[1, 1]])),
        ("thin_walls and spacing by row", lambda: gw.Grid(**BY_ROW, thin_walls=[[(0, 0), (0, 1)]]).clearance()),
    ],
)
def test_bad_input(message, attempt):
    with pytest.raises(gw.GridwayError, match=message):
        attempt()
