"""The marks on a heat map, and the entries in its caption."""

import re

import numpy as np
import pytest

import gridway as gw
from gridway.render.marked_cells import find_marks


@pytest.fixture
def words(tmp_path):
    def of(grid, field):
        gw.draw(grid, field=field).save(tmp_path / "heat.svg")
        return re.findall(r">([^<>]+)</text>", (tmp_path / "heat.svg").read_text())

    return of


def marked(maze, field):
    return {place.role: place.cells.tolist() for place in find_marks(maze, None, field)}


def test_sources_and_goals_are_marked_unless_they_are_ends_already():
    maze = gw.Maze.parse("S...E")
    ends = {"start": [[0, 0]], "exit": [[0, 4]]}
    assert marked(maze, maze.field()) == ends
    assert marked(maze, maze.grid.field([(0, 0), (0, 2)])) == ends | {"source": [[0, 2]]}
    assert marked(maze, maze.grid.field(toward=[(0, 4), (0, 1)])) == ends | {"goal": [[0, 1]]}
    assert marked(maze, maze.grid.field({(0, 1): 0, (0, 2): 9})) == ends | {"source": [[0, 1]]}


def test_the_caption_lists_costs_only_where_they_can_be_seen(words):
    costs = np.random.default_rng(0).uniform(1, 9, (60, 60))
    costs[1, :2] = costs[0, 1] = np.inf  # One cell that nothing reaches.
    grid = gw.Grid(costs=costs)
    covered, limited = words(grid, grid.field((30, 30))), words(grid, grid.field((30, 30), limit=40))
    assert {"source", "distance", "not reached"} <= set(covered) and "cost" not in covered
    assert {"source", "distance", "cost"} <= set(limited) and "not reached" not in limited


def test_the_caption_leaves_out_ice_that_the_heat_map_covers(words):
    grid, slides = gw.Grid(walls=np.zeros((200, 200))), np.eye(200, dtype=bool)
    maze = gw.Maze(grid, (0, 1), [(9, 0)], slides=slides)
    assert "ice" not in words(maze, grid.field((0, 1)))
    assert "ice" in words(maze, grid.field((0, 1), limit=9))


def test_one_remote_cell_does_not_stretch_the_scale(words):
    costs = np.ones((60, 60))
    costs[0, 0] = 1e6
    remote, even = gw.Grid(costs=costs), gw.Grid(costs=costs[1:])
    (top,) = (word for word in words(remote, remote.field((30, 30))) if word.endswith("+"))
    assert 50 < float(top[:-1]) < 60
    assert not any(word.endswith("+") for word in words(even, even.field((30, 30))))
