"""Any-angle routes, sight and smoothing, against exact fractions."""

import itertools
import math
import pickle
from fractions import Fraction

import line_oracle
import numpy as np
import oracle
import pytest
from budget import examples
from hypothesis import given, note
from worlds import any_shape, any_walls, draws, grid_for, happens, noise, pick, some

import gridway as gw
from gridway.formats.maps.movingai import read_map, read_scenario


def small_walls(draw, room):
    note(walls := any_walls(draw, any_shape(draw, room), room))
    return walls


def any_point(draw, walls):
    """A centre, a corner, the middle of a side, or anywhere else in an open cell."""
    cell = pick(draw, np.argwhere(~walls).tolist())
    return tuple(at + pick(draw, [0, -0.5, 0.5, 0.25, -0.3, 0.1]) for at in cell)


def check_curve(walls, line, start, goal, expected, spacing=1):
    if expected == math.inf:
        assert line is None
        return
    points = line.points.tolist()
    assert (tuple(points[0]), tuple(points[-1])) == (start, goal)
    assert math.isclose(line.length, expected, rel_tol=1e-9, abs_tol=1e-12)
    assert math.isclose(np.hypot(*(np.diff(points, axis=0) * spacing).T).sum(), expected, rel_tol=1e-9, abs_tol=1e-12)
    # A tenth is rounded, so a line from it may graze a corner on either side.
    if all((4 * at).is_integer() for at in map(float, start + goal)):
        assert all(line_oracle.is_clear(walls, *ends) for ends in itertools.pairwise(points))


@examples(200)
@given(draws())
def test_any_angle_is_the_shortest_curve(draw):
    walls = small_walls(draw, (6, 7))
    start, goal = any_point(draw, walls), any_point(draw, walls)
    spacing = pick(draw, [(1, 1), (1, 1), (30, 7.5)])
    grid = gw.Grid(walls=np.zeros(walls.shape), moves="octile", spacing=spacing)
    grid.any_angle((0, 0), (0, 0))
    expected = line_oracle.shortest_length(walls, start, goal, spacing)
    for each in (grid.edit(block=walls), gw.Grid(walls=walls, moves="octile", spacing=spacing).prepare()):
        check_curve(walls, each.any_angle(start, goal), start, goal, expected, spacing)


@pytest.mark.parametrize("share", [0.01, 0.1, 0.3])
def test_long_curves_are_the_same_both_ways_and_prepared(share):
    rng = np.random.default_rng(3)
    walls = rng.random((90, 150)) < share
    grid, cells = gw.Grid(walls=walls, moves="octile"), np.argwhere(~walls)
    prepared = grid.prepare()
    for start, goal in rng.choice(cells, (60, 2)) + rng.choice([0, 0.5, -0.5, 0.37], (60, 2, 2)):
        lines = [grid.any_angle(start, goal), grid.any_angle(goal, start), prepared.any_angle(start, goal)]
        assert lines == [None] * 3 or np.allclose([line.length for line in lines], lines[0].length, rtol=1e-9)


def pillars(rng, kind, shape):
    walls = rng.random(shape) < {"sparse": 0.03, "dense": 0.08}.get(kind, 0)
    if kind == "rows":
        walls[1::4, 1::7] = True
    return walls


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["sparse", "dense", "rows"])
@pytest.mark.parametrize("shape", [(36, 36), (7, 260), (260, 7)])
def test_detours_among_pillars_match_the_visibility_graph(kind, shape):
    rng = np.random.default_rng(shape[0])
    walls = pillars(rng, kind, shape)
    walls[: -shape[0] // 4, shape[1] // 2] = True
    ends = rng.permutation(np.argwhere(~walls))[:12]
    expected, grid = line_oracle.lengths_between(walls, ends), gw.Grid(walls=walls, moves="octile")
    for each, (one, other) in itertools.product((grid, grid.prepare()), itertools.permutations(range(12), 2)):
        line = each.any_angle(ends[one], ends[other])
        assert (math.inf if line is None else line.length) == pytest.approx(expected[one, other], rel=1e-9)


@pytest.mark.parametrize("goal", [(250, 250), (250.5, 250.5), (249.5, 250)])
def test_a_goal_is_unreachable_only_if_no_route_reaches_it(goal):
    walls = np.random.default_rng(0).random((300, 300)) < 0.05
    walls[245:256, 245:256], walls[246:255, 246:255], walls[0, 0], walls[250, 255:] = True, False, False, False
    grid = gw.Grid(walls=walls)
    sealed = grid.edit(block=(250, 255))
    for _ in range(2):
        assert sealed.any_angle((0, 0), goal) is sealed.any_angle(goal, (0, 0)) is None
        assert grid.any_angle((0, 0), goal).length == pytest.approx(grid.any_angle(goal, (0, 0)).length)


def test_a_goal_between_two_walls_is_reached_from_either_side():
    walls = np.random.default_rng(0).random((300, 300)) < 0.05
    walls[240:, 240:], walls[0, 0], walls[250, 250], walls[251:, 251], walls[-1, 251:], walls[:, -1] = 1, 0, 0, 0, 0, 0
    line = gw.Grid(walls=walls).any_angle((0, 0), (250.5, 250.5))
    assert line.points[-2].tolist() == [298.5, 251.5]


@pytest.mark.slow
def test_every_published_any_angle_length(data):
    grid = gw.Grid(walls=read_map((data / "any-angle" / "AcrosstheCape.map").read_text()), moves="octile")
    rows = read_scenario((data / "any-angle" / "AcrosstheCape.map.scen").read_text())
    assert len(rows) == 201
    for each in (grid, grid.prepare()):
        for row in rows:
            line = each.any_angle(np.subtract(row.start, 0.5), np.subtract(row.goal, 0.5))
            assert line.length == pytest.approx(row.length, abs=1e-6)


@given(draws())
def test_sight_is_exact_and_symmetric(draw):
    walls = small_walls(draw, (4, 4, 4) if happens(draw, 0.3) else (9, 9))
    grid, cells = gw.Grid(walls=walls), list(np.ndindex(walls.shape))
    eye, others = pick(draw, cells), some(draw, cells, 12, 12)
    expected = [line_oracle.sees(walls, eye, other) for other in others]
    assert grid.sees(eye, others).tolist() == grid.sees(others, eye).tolist() == expected
    assert grid.sees(eye, others[0]) is expected[0]


@examples(60)
@given(draws())
def test_visible_has_the_cells_seen_and_the_walls_that_rays_end_on(draw):
    walls = small_walls(draw, (6, 6))
    cells = list(np.ndindex(walls.shape))
    eye, radius = pick(draw, cells), pick(draw, [None, 2, math.sqrt(2), 0])
    opened = walls.copy()
    opened[eye] = False
    # Every wall that any ray ends on is hit by one aimed at a corner, or very close to one.
    corners = itertools.product(*(np.arange(size + 1) - 0.5 for size in walls.shape))
    hair = Fraction(1, 1000)
    aims = [(Fraction(y) - eye[0], Fraction(x) - eye[1] + aside) for y, x in corners for aside in (0, hair, -hair)]
    ends = [(eye[0] + 7 * y / max(abs(y), abs(x)), eye[1] + 7 * x / max(abs(y), abs(x))) for y, x in set(aims)]
    hit = set().union(*(line_oracle.first_block(opened, eye, end) for end in ends))
    lit = {cell for cell in cells if (cell in hit if opened[cell] else line_oracle.sees(walls, eye, cell))}
    expected = {cell for cell in lit if radius is None or math.dist(cell, eye) <= radius}
    assert set(map(tuple, np.argwhere(gw.Grid(walls=walls).visible(eye, radius)).tolist())) == expected


@pytest.mark.parametrize("share", [0.02, 0.2])
def test_visible_agrees_with_sees_on_a_large_grid(share):
    rng = np.random.default_rng(1)
    walls = rng.random((70, 140)) < share
    grid, cells = gw.Grid(walls=walls), np.argwhere(walls | True)
    for eye in map(tuple, rng.choice(cells, 20).tolist()):
        seen, mask = grid.sees(eye, cells).reshape(walls.shape), grid.visible(eye)
        assert (mask == seen)[~walls].all() and (mask >= seen).all()
        assert (grid.visible(eye, 9.5) == mask & (np.hypot(*(cells - eye).T) <= 9.5).reshape(walls.shape)).all()


@given(draws())
def test_a_smoothed_path_is_clear_and_no_more_expensive(draw):
    walls = small_walls(draw, (4, 4, 4) if happens(draw, 0.3) else (12, 12))
    costs = 1 + noise(draw, walls.shape) % pick(draw, [2, 9]) if happens(draw, 0.5) else None
    world = oracle.World(walls, costs, pick(draw, ["orthogonal", "octile", "king"]))
    grid, (start, stop, goal) = grid_for(world), some(draw, world.open_cells(), 3, 3)
    if (path := grid.path(start, goal, via=[stop])) is None:
        return
    line, costs = grid.smooth(path), np.ones(walls.shape) if costs is None else costs
    points, corners = list(map(tuple, line.points.astype(int).tolist())), list(map(tuple, path.cells.tolist()))
    assert (points[0], points[-1]) == (start, goal) and stop in points and len(points) <= len(path.corners) + 1
    assert math.isclose(line.length, sum(map(math.dist, points, points[1:])))
    assert world.moves == "king" or all(line_oracle.is_clear(walls, *ends) for ends in itertools.pairwise(points))
    after, before = (
        sum(line_oracle.line_cost(costs, *ends) for ends in itertools.pairwise(each)) for each in (points, corners)
    )
    assert after <= before * (1 + 1e-9)


def test_a_path_on_an_open_grid_smooths_to_one_line():
    grid = gw.Grid(walls=np.zeros((4, 5)))
    line = grid.smooth(grid.path((0, 0), (3, 4)))
    assert repr(line) == "Polyline(length=5, points=2, from (0, 0) to (3, 4))"
    assert pickle.loads(pickle.dumps(line)) == line == grid.any_angle((0, 0), (3, 4))


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"wrap": True}, "wrap"),
        ({"moves": "hex"}, "hex"),
        ({"costs": [[1, 2], [1, 1]]}, "different costs"),
        ({"portals": [((0, 0), (1, 1), 1)]}, "portals"),
        ({"move_costs": np.ones((2, 2, 4))}, "move_costs"),
    ],
)
def test_any_angle_refuses_other_grids_by_name(options, named):
    with pytest.raises(gw.ArgumentError, match=named):
        gw.Grid(walls=np.zeros((2, 2)), **options).any_angle((0, 0), (1, 1))


@pytest.mark.parametrize(
    ("point", "fault"), [((0, 1.2), "on a wall"), ((0, -0.6), "outside"), ((math.nan, 0), "one cell")]
)
def test_an_end_must_touch_an_open_cell(point, fault):
    with pytest.raises(gw.CellError, match=fault):
        gw.Grid(walls=[[0, 1]]).any_angle((0, 0), point)


def test_smooth_refuses_jumps_and_other_grids_paths():
    knights = gw.Grid(walls=np.zeros((3, 3)), moves="knight")
    with pytest.raises(gw.ArgumentError, match="straight moves"):
        knights.smooth(knights.path((0, 0), (1, 2)))
    with pytest.raises(gw.ArgumentError, match="from another"):
        gw.Grid(walls=[[0, 0]]).smooth(knights.path((0, 0), (1, 2)))


def test_smooth_refuses_a_path_that_follows_a_rule():
    maze = gw.Maze.parse(["S.", ".E"], rule=gw.Rule(lambda state, move, here, there: (state, 0), start=0))
    with pytest.raises(gw.ArgumentError, match="follows a Rule"):
        maze.grid.smooth(maze.solve())


def test_smooth_keeps_off_avoided_cells_once_they_are_blocked():
    grid = gw.Grid(walls=np.zeros((2, 3)))
    path = grid.path((0, 0), (0, 2), avoid=(0, 1))
    assert grid.edit(block=(0, 1)).smooth(path).points.tolist() == [[0, 0], [1, 1], [0, 2]]


def test_a_line_of_zero_length_has_one_point():
    grid = gw.Grid(walls=[[0, 0]])
    assert grid.any_angle((0, 1), (0, 1.0)) == grid.smooth(grid.path((0, 1), (0, 1))) == gw.Polyline([(0, 1)], 0)


@pytest.mark.parametrize("point", ["a", None, [(0, 0), (1,)], 1j])
def test_an_invalid_point_gets_an_example_in_its_error(point):
    with pytest.raises(gw.CellError, match=r"^start must be one cell or point, like \(2, 3.5\), not "):
        gw.Grid(walls=[[0, 0]]).any_angle(point, (0, 0))


@pytest.mark.parametrize(
    ("a", "b", "message"),
    [
        ((5, 5), (0, 0), r"^a \(5, 5\) is outside"),
        ((0, 0), (0.5, 0), "^b must be given in whole numbers"),
        ([(0, 0)] * 2, [(0, 1)] * 3, "^a and b are paired, but there are 2 and 3"),
    ],
)
def test_errors_of_sees_name_its_arguments(a, b, message):
    with pytest.raises(gw.GridwayError, match=message):
        gw.Grid(walls=[[0, 0]]).sees(a, b)


@pytest.mark.parametrize("points", [[], np.empty((0, 2)), (0, 1), [(0, 1, 2, 3)], [(0, math.nan)], None])
def test_a_polyline_needs_points(points):
    with pytest.raises(gw.ArgumentError, match=r"^points must be"):
        gw.Polyline(points, 1)


def test_a_polyline_copies_its_points_and_needs_a_length():
    points = np.array([[0.0, 0], [3, 4]])
    line = gw.Polyline(points, 5)
    points[0] = 9
    assert line.points.tolist() == [[0, 0], [3, 4]]
    with pytest.raises(gw.ArgumentError, match=r"^length must be"):
        gw.Polyline(points, -1)
