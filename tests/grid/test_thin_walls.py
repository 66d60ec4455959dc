"""Reading thin walls and corner rules, and keeping them when a grid is rebuilt."""

import math

import numpy as np
import pytest
from hypothesis import given
from worlds import any_world, draws, grid_for

import gridway as gw

FLOOR = np.zeros((3, 4))
PAIR = [((0, 0), (0, 1))]


@given(draws())
def test_a_grid_lists_each_thin_wall_once_and_in_order(draw):
    world = any_world(draw)
    assert [list(map(tuple, pair)) for pair in grid_for(world).thin_walls.tolist()] == sorted(
        map(sorted, world.thin_walls)
    )


@pytest.mark.parametrize(
    "pairs",
    [PAIR, PAIR[0], [PAIR[0][::-1], *PAIR], set(PAIR), iter(PAIR), np.array(PAIR, np.uint8), [{(0, 0), (0, 1)}]],
    ids=["list", "one pair", "repeated", "set", "iterator", "array", "unordered pair"],
)
def test_ways_to_give_pairs(pairs):
    assert gw.Grid(walls=FLOOR, thin_walls=pairs).thin_walls.tolist() == [[[0, 0], [0, 1]]]


@pytest.mark.parametrize(
    ("pairs", "message"),
    [
        ([((0, 0), (1, 1))], "do not share a side"),
        ([((0, 0), (0, 0))], "do not share a side"),
        ([((0, 0), (0, 3))], "do not share a side"),
        ([((0, 3), (1, 0))], "do not share a side"),
        ([((0, 0), (0, -1))], "outside"),
        ([((0, 0), (0, 2**70))], "{name}"),
        ([((0, 0), (0, 0.5))], "{name}"),
        ([((0, 0), (0, math.nan))], "{name}"),
        ([((0, 0), (0, None))], "{name}"),
        ([((0, 0), (0, "1"))], "{name}"),
        ([((0, 0), (0, 1), (0, 2))], "pairs of cells"),
        ([((0, 0, 0), (0, 0, 1))], "pairs of cells"),
        ([((0, 0), (0,))], "pairs of cells"),
        ((0, 1), "pairs of cells"),
        (FLOOR > 0, "pairs of cells"),
        ("01", "pairs of cells"),
        (True, "pairs of cells"),
    ],
)
@pytest.mark.parametrize("name", ["thin_walls", "block_between", "clear_between"])
def test_bad_pairs_are_refused(name, pairs, message):
    with pytest.raises(gw.GridwayError, match=message.format(name=name)):
        gw.Grid(walls=FLOOR, thin_walls=pairs) if name == "thin_walls" else gw.Grid(walls=FLOOR).edit(**{name: pairs})


@pytest.mark.parametrize("empty", [[], (), np.empty((0, 2, 2), int), np.empty((0, 2, 2))])
def test_no_pairs_are_no_thin_walls(empty):
    assert gw.Grid(walls=FLOOR, moves="knight", thin_walls=empty).thin_walls.shape == (0, 2, 2)


def test_which_hexagons_share_a_side_depends_on_the_row():
    assert len(gw.Grid(walls=FLOOR, moves="hex", thin_walls=[((0, 1), (1, 0)), ((1, 1), (2, 2))]).thin_walls) == 2
    with pytest.raises(gw.CellError, match="do not share a side"):
        gw.Grid(walls=FLOOR, moves="hex", thin_walls=[((0, 1), (1, 2))])


def test_a_maze_keeps_its_thin_walls_as_its_moves_and_wrap_change():
    maze = gw.Maze(gw.Grid(walls=FLOOR, wrap=True, thin_walls=[*PAIR, ((1, 0), (1, 3))]), (0, 0), (0, 1))
    assert maze.replace(moves="king").grid.thin_walls.tolist() == maze.grid.thin_walls.tolist()
    flat = maze.replace(wrap=False)
    assert (flat.grid.thin_walls.tolist(), flat.solve().cost) == ([[[0, 0], [0, 1]]], 3)
    assert flat.replace(moves="octile", corners="one").solve().cost == pytest.approx(1 + math.sqrt(2))
    for moves, message in ("knight", "jump over cells"), ("hex", "between squares and hexagons"):
        with pytest.raises(gw.ArgumentError, match=message):
            flat.replace(moves=moves)


def test_a_drawing_two_cells_wide_may_wall_one_of_the_two_sides_that_they_share(tmp_path):
    (tmp_path / "maze.txt").write_text("+-+-+\n|S E|\n+-+-+\n")
    maze = gw.load(tmp_path / "maze.txt", wrap=(False, True), facing=(0, -1), turn_cost=1)
    assert (maze.solve().directions.tolist(), len(maze.grid.thin_walls)) == ([[0, 1]], 0)
    maze.grid.save(tmp_path / "grid.gridway")
    assert maze.replace(grid=gw.Grid.load(tmp_path / "grid.gridway")).solve() == maze.solve()


@pytest.mark.parametrize(("corners", "steps"), [("never", [2, None]), ("one", [1, None]), ("always", [1, 1])])
def test_corners_is_a_keyword_of_mazes(corners, steps, tmp_path):
    for text, expected in zip(["S#\n.E", "S#\n#E"], steps, strict=True):
        walls = gw.Maze.parse(text).grid.walls
        np.save(tmp_path / "maze.npy", walls)
        (tmp_path / "maze.map").write_text(
            "type octile\nheight 2\nwidth 2\nmap\n" + text.translate(str.maketrans("SE#", "..@"))
        )
        ends = {"start": (0, 0), "exits": (1, 1)}
        mazes = [
            gw.Maze.parse(text, moves="king", corners=corners),
            gw.Maze.parse(text, moves="king").replace(corners=corners).replace(spacing=2),
            gw.Maze(gw.Grid(walls=walls, moves="king", move_costs=np.ones((2, 2, 8))), **ends).replace(corners=corners),
            gw.load(tmp_path / "maze.map", corners=corners, **ends),
            gw.load(tmp_path / "maze.npy", moves="octile", corners=corners, **ends),
        ]
        assert [(path := maze.solve()) and path.steps for maze in mazes] == [expected] * len(mazes)


def test_a_grid_shows_its_corner_rule_and_thin_walls():
    grid = gw.Grid(walls=FLOOR, moves=gw.Moves.named("king", corners="one"), thin_walls=PAIR)
    assert repr(grid) == "Grid(3×4, king moves, corners='one', 0 walls, 1 thin wall)"


def test_a_large_unit_neither_straddles_a_thin_wall_nor_moves_through_one():
    grid = gw.Grid(walls=np.zeros((2, 4)), thin_walls=[((1, 1), (1, 2))])
    assert grid.distance((0, 0), (0, 2)) == 2
    for width in 1, 2:
        assert grid.inflate(footprint=np.ones((2, width))).distance((0, 0), (0, 2)) == math.inf
    assert grid.clearance()[1].tolist() == [1.5, 0.5, 0.5, 1.5]


def test_a_maze_with_thin_walls_is_not_saved_as_plain_characters():
    with pytest.raises(gw.ArgumentError, match="thin walls"):
        gw.generate.text(gw.Maze(gw.Grid(walls=FLOOR, thin_walls=PAIR), (0, 0), (2, 3)))
