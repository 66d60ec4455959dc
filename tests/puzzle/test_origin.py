"""What a maze keeps from its text when it is changed. In particular, its fire spreads over its current grid."""

import itertools
import math

import numpy as np
import pytest

import gridway as gw
from gridway.puzzle.maze import origin_of

FIRE = gw.Legend(fire="F")
NO_ESCAPE = "S..E\n###.\n###F"
INF = math.inf


def with_walls(maze, *cells, are=True):
    walls = maze.grid.walls.copy()
    walls[*np.transpose(cells)] = are
    return maze.replace(grid=gw.Grid(walls=walls, moves=maze.grid.moves, wrap=maze.grid.wrap))


def loaded(folder, name, text, legend=FIRE, **rules):
    (folder / name).write_text(text)
    return gw.load(folder / name, legend=legend, **rules)


@pytest.mark.parametrize("cell", [(1, 3), (2, 3)], ids=["in its way", "on it"])
def test_a_wall_stops_the_fire_until_it_is_opened(cell):
    maze = gw.Maze.parse(NO_ESCAPE, FIRE)
    assert maze.why_unsolvable() == "The fire cuts off every route."
    safe = with_walls(maze, cell)
    assert safe.solve().cost == 3
    again = with_walls(safe, cell, are=False)
    assert again.why_unsolvable() == "The fire cuts off every route."
    assert again.deadlines.tolist() == maze.deadlines.tolist()


def test_given_deadlines_stay():
    deadlines = np.full((3, 4), 2.0)
    given = gw.Maze.parse(NO_ESCAPE, FIRE, deadlines=deadlines)
    for maze in given, gw.Maze.parse(NO_ESCAPE, FIRE).replace(deadlines=deadlines):
        changed = with_walls(maze.replace(moves="king"), (1, 3)).replace(wrap=True)
        assert changed.deadlines.tolist() == deadlines.tolist()
        assert not origin_of(changed).text_gives("deadlines")
    assert with_walls(gw.Maze.parse(NO_ESCAPE, FIRE, deadlines=None), (1, 3)).deadlines is None


def test_changes_in_any_order_burn_as_the_changed_text_does():
    expected = gw.Maze.parse("S..E\n#.##\n#..F", FIRE, moves="king", wrap=True).deadlines.tolist()
    changes = [
        lambda maze: with_walls(maze, (1, 3)),
        lambda maze: with_walls(maze, (1, 1), (2, 1), (2, 2), are=False),
        lambda maze: maze.replace(moves="king"),
        lambda maze: maze.replace(wrap=True),
    ]
    for order in itertools.permutations(changes):
        maze = gw.Maze.parse(NO_ESCAPE, FIRE)
        for change in order * 2:
            maze = change(maze)
        assert maze.deadlines.tolist() == expected


def test_fire_crosses_arrows_and_burns_where_no_one_may_step():
    assert gw.Maze.parse("F<>.", gw.Legend(fire="F", arrows="^>v<")).deadlines.tolist() == [[0, 1, 2, 3]]
    assert gw.Maze.parse("F..", gw.Legend(fire="F", costs={"F": INF})).deadlines.tolist() == [[0, 1, 2]]


def test_a_table_keeps_its_costs_and_spreads_its_fire_again(tmp_path):
    maze = loaded(tmp_path, "table.csv", "F,#,S,2.5,E\n")
    assert maze.deadlines.tolist() == [[0, 1, INF, INF, INF]]
    wrapped = maze.replace(wrap=(False, True))
    assert wrapped.deadlines.tolist() == [[0, 1, 3, 2, 1]]
    assert wrapped.grid.costs[0, 3] == 2.5 and origin_of(wrapped).name == "table.csv"


def test_thin_walls_stop_the_fire_while_the_grid_has_them(tmp_path):
    maze = loaded(tmp_path, "thin.txt", "+-+-+-+\n|F|S E|\n+ +-+ +\n|     |\n+-+-+-+\n")
    assert maze.deadlines.tolist() == [[0, 5, 4], [1, 2, 3]]
    assert maze.replace(moves="king").deadlines.tolist() == [[0, 5, 4], [1, 2, 3]]
    walled = gw.Grid(walls=[[0, 0, 0], [0, 1, 0]], thin_walls=maze.grid.thin_walls)
    assert maze.replace(grid=walled).deadlines.tolist() == [[0, INF, INF], [1, 2, INF]]
    assert maze.replace(grid=maze.grid.edit(clear_between=[((0, 0), (0, 1))])).deadlines[0].tolist() == [0, 1, 2]
    lengths = np.ones((2, 3, 4))
    lengths[0, 0, 1] = lengths[0, 1, 3] = INF
    assert maze.replace(grid=gw.Grid(walls=np.zeros((2, 3)), move_costs=lengths)).deadlines[0].tolist() == [0, 3, 4]
    hexagons = gw.Grid(walls=np.zeros((2, 3)), moves="hex", thin_walls=[((0, 0), (1, 0)), ((0, 1), (1, 1))])
    assert maze.replace(grid=hexagons).deadlines.tolist() == [[0, 1, 2], [5, 4, 3]]
    assert maze.replace(grid=gw.Grid(walls=np.zeros((2, 3)))).deadlines.tolist() == [[0, 1, 2], [1, 2, 3]]


def test_a_grid_of_another_shape_drops_the_files_details(tmp_path):
    maze = loaded(tmp_path, "small.txt", "S.E")
    assert origin_of(maze.replace(breaks=1)).name == "small.txt"
    assert origin_of(maze.replace(grid=gw.Grid(walls=np.zeros((2, 3))))).name is None
