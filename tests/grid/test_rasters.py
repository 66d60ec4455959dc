"""Spacing, the charge for cells crossed and sixteen moves, in cases that the random worlds do not cover."""

import math
import pickle
import struct

import numpy as np
import oracle
import pytest
from budget import examples
from hypothesis import given
from worlds import any_moves, any_world, check_pairs, draws, grid_for, measured, pick, seeds, some

import gridway as gw

RASTER = {"moves": "sixteen", "charge": "crossed", "spacing": (3, 4)}


@pytest.mark.parametrize("spacing", [(1, 1), (30, 30), (0.3, 7), (2, 0.5, 3)])
@pytest.mark.parametrize(("moves", "wall_share"), [("octile", 0), ("king", 0.2), ("orthogonal", 0.1)])
def test_totals_match_scikit_image(moves, wall_share, spacing):
    graph = pytest.importorskip("skimage.graph")
    rng, shape = np.random.default_rng(0), (41, 37) if len(spacing) == 2 else (9, 10, 11)
    costs = np.where(rng.random(shape) < wall_share, math.inf, 0.1 + 9 * rng.random(shape))
    start, *goals = rng.choice(np.argwhere(costs < math.inf), 20)
    peer = graph.MCP_Geometric(costs, fully_connected=moves != "orthogonal", sampling=spacing)
    expected, grid = peer.find_costs([start])[0], gw.Grid(costs=costs, moves=moves, charge="crossed", spacing=spacing)
    np.testing.assert_allclose(grid.field(start).distance, expected, rtol=1e-9)
    np.testing.assert_allclose(grid.field(toward=start).distance, expected, rtol=1e-9)
    np.testing.assert_allclose(
        [grid.distance(start, goal) for goal in goals], expected[*np.transpose(goals)], rtol=1e-9
    )


@examples(200)
@given(draws())
def test_prices_match_the_cost_of_each_step(draw):
    world = any_world(draw)
    grid, (start, goal) = grid_for(world), some(draw, world.open_cells(), 2, 2)
    for path in filter(None, [grid.path(start, goal), grid.field(toward=goal, initial=[0.5]).path_to(start)]):
        expected = [oracle.walk(world, path.cells[step : step + 2]) for step in range(path.steps)]
        np.testing.assert_allclose(path.prices, expected, rtol=1e-9, atol=1e-9 * path.cost)
        assert math.isclose(path.cost, sum(expected))


@pytest.mark.slow
@given(draws(), seeds)
def test_a_prepared_grid_is_right_before_and_after_an_edit(draw, rng):
    costs = rng.choice(pick(draw, [[2.0], [1.0, 2.5, 7.0]]), (14, 40))
    moves = pick(draw, ["octile", "sixteen", "orthogonal", any_moves(draw, 2)])
    world = measured(draw, oracle.World(rng.random(costs.shape) < 0.1, costs, moves))
    grid, cells = grid_for(world).prepare(), world.open_cells()
    check_pairs(world, cells[0], cells[-4:], grid)
    costs[cells[0]] = 9
    check_pairs(world, cells[0], cells[-4:], grid.edit(cost=(cells[0], 9)))


def test_sixteen_moves_jump_no_wall_and_skip_no_river():
    upright = np.tile(np.arange(6) == 3, (6, 1))
    for line in (upright, upright.T, np.eye(6)):
        assert gw.Grid(walls=line, moves="sixteen").path((5, 0), (0, 5)) is None
    assert gw.Grid(costs=100 * upright, moves="sixteen", charge="crossed").distance((5, 0), (0, 5)) == 100


def test_a_spacing_of_one_differs_from_no_spacing():
    plain, spaced = (gw.Grid(walls=np.zeros((2, 2)), moves="king", spacing=spacing) for spacing in (None, 1))
    assert (plain.spacing, plain.charge, plain.distance((0, 0), (1, 1))) == ((1, 1), "entered", 1)
    assert (spaced.spacing, spaced.distance((0, 0), (1, 1))) == ((1, 1), math.sqrt(2))


def test_diagonals_of_whole_length_still_follow_the_corner_rule_under_rules():
    grid = gw.Grid(walls=[[0, 1], [0, 0]], moves="octile", spacing=(3, 4))
    assert gw.Maze(grid, (0, 0), (1, 1), deadlines=np.full((2, 2), 99)).solve().cost == 7


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"charge": "left"}, "'entered' or 'crossed'"),
        ({"charge": "crossed", "moves": "knight"}, "knight moves, which jump"),
        ({"spacing": 2, "moves": "hex"}, "hex"),
        ({"spacing": 2, "moves": gw.Moves([(0, 1)], [3])}, "lengths of their own"),
        ({"spacing": (1, 2, 3)}, "each of the 2 axes"),
        ({"walls": np.zeros((2, 2, 2)), "moves": "sixteen"}, "no sixteen moves in 3-D"),
        *[({"spacing": bad}, "spacing") for bad in (0, -1, math.nan, math.inf, 1e13, "12", {1, 2}, (1, None))],
    ],
)
def test_invalid_arguments_are_rejected_by_name(arguments, words):
    with pytest.raises(gw.GridwayError, match=words):
        gw.Grid(**{"walls": [[0]]} | arguments)


@pytest.mark.parametrize(
    ("arguments", "version"),
    [
        ({"moves": "octile", "charge": "entered"}, 1),
        ({"moves": "sixteen"}, 2),
        ({"charge": "crossed"}, 2),
        ({"moves": "king", "spacing": 1}, 2),
        ({"moves": gw.Moves.leaper(1, 1), "spacing": (0.1, 3)}, 2),
        (RASTER, 2),
    ],
)
def test_files_and_pickles_keep_the_settings(arguments, version, tmp_path):
    grid = gw.Grid(costs=np.arange(1, 13).reshape(3, 4), **arguments)
    grid.save(file := tmp_path / "raster.gridway")
    assert struct.unpack_from("<I", file.read_bytes(), 8) == (version,)
    for copy in (gw.Grid.load(file), pickle.loads(pickle.dumps(grid))):
        assert (copy.moves, copy.charge, copy.spacing) == (grid.moves, grid.charge, grid.spacing)
        assert copy.path((0, 0), (2, 2)) == grid.path((0, 0), (2, 2))


def test_a_maze_keeps_each_setting_until_it_is_replaced():
    parsed = gw.Maze.parse("S..\n..E", **RASTER)
    for maze in (parsed, gw.Maze(parsed.grid, (0, 0), (1, 2))):
        assert maze.solve().cost == math.hypot(3, 8)
        king = maze.replace(moves="king").replace(wrap=False)
        assert (king.solve().cost, king.grid.charge) == (9, "crossed")
        assert king.replace(spacing=(8, 6), charge="entered").solve().cost == 16
    assert gw.Maze.parse("S.\n.E", moves="king").replace(wrap=False).solve().cost == 1


def test_thin_walls_and_fire_follow_the_spacing(tmp_path):
    assert gw.Maze.parse("F..S.E", gw.Legend(fire="F"), spacing=(1, 10)).deadlines.tolist() == [[0, 10, 20, 30, 40, 50]]
    (tmp_path / "maze.txt").write_text("+--+--+\n|S |E |\n+  +  +\n|     |\n+--+--+\n", encoding="utf-8")
    fenced = gw.load(tmp_path / "maze.txt", spacing=(2, 5))
    assert fenced.solve().cost == 9
    assert fenced.replace(spacing=4).solve().cost == 12


def test_sixteen_moves_pay_for_a_river_by_default(tmp_path):
    costs, across = np.tile([1, 1, 900, 1, 1], (3, 1)), ((0, 0), (0, 4))
    grid = gw.Grid(costs=costs, moves="sixteen")
    assert (grid.charge, grid.distance(*across)) == ("crossed", 903)
    maze = gw.Maze(gw.Grid(costs=costs), *across)
    text, legend = "S.9.E\n..9..\n..9..", gw.Legend(costs="digits")
    assert maze.replace(moves="sixteen").solve().cost == 903
    assert gw.Maze.parse(text, legend, moves="sixteen").solve().cost == 12
    assert gw.Maze.parse(text, legend).replace(moves="sixteen").solve().cost == 12
    for default in maze.replace(moves="sixteen"), gw.Maze.parse(text, legend, moves="sixteen"):
        assert [default.replace(moves=moves).grid.charge for moves in ("knight", "octile")] == ["entered"] * 2
    for charge in "entered", "crossed":
        for stated in maze.replace(charge=charge), gw.Maze.parse(text, legend, charge=charge):
            assert stated.replace(moves="sixteen").replace(moves="octile").grid.charge == charge

    entered = gw.Grid(costs=costs, moves="sixteen", charge="entered")
    entered.save(tmp_path / "entered.gridway")
    for kept in gw.Grid.load(tmp_path / "entered.gridway"), gw.Maze(entered, *across).replace(spacing=1).grid:
        assert kept.charge == "entered" and kept.distance(*across) < 5
