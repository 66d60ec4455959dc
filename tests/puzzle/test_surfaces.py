"""Ice and fireproof cells in a legend, and the rules that copies and files of a maze must keep."""

import math
import pickle
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest

import gridway as gw


@pytest.mark.parametrize(
    ("text", "legend", "cells"),
    [
        ("S_X.E", {"ice": "_X"}, [1, 2]),
        ("S..E", {"ice": "SE"}, [0, 3]),
        ("@S.E", {"start": "@", "ice": "S"}, [1]),
        ("@..E", {"start": "@", "floor": ".", "ice": "@."}, [0, 1, 2]),
    ],
)
def test_ice_shares_a_role_or_is_floor(text, legend, cells):
    maze = gw.Maze.parse(text, gw.Legend(**legend))
    assert (maze.slides[:, 1].tolist(), maze.start.tolist(), maze.solve().steps) == (cells, [[0, 0]], len(text) - 1)


def test_ice_in_a_table_of_numbers(tmp_path):
    np.save(tmp_path / "rink.npy", [[0, 2, 2, 0], [1, 1, 1, 1]])
    for legend in (gw.Legend(wall="1", ice="2"), gw.Legend(wall="1", floor="02", ice="2")):
        assert gw.load(tmp_path / "rink.npy", legend=legend).slides.tolist() == [[0, 1], [0, 2]]


def test_ice_between_thin_walls(tmp_path):
    (tmp_path / "rink.txt").write_text("+---+---+---+\n| S       E |\n+---+---+---+\n")
    maze = gw.load(tmp_path / "rink.txt", legend=gw.Legend(ice=" E"), slide_cost=0)
    assert (maze.slides.tolist(), maze.exits.tolist(), maze.solve().cost) == ([[0, 1], [0, 2]], [[0, 2]], 1)


def test_fire_neither_enters_nor_passes_a_fireproof_cell():
    maze = gw.Maze.parse("#*.E.S", gw.Legend(fire="*", fireproof="E"))
    for copy in (maze, maze.replace(moves="king"), maze.replace(grid=maze.grid.edit(clear=(0, 0)))):
        assert copy.deadlines.tolist() == [[1, 0, 1, math.inf, math.inf, math.inf]]
        assert copy.solve().cost == 2
    with pytest.raises(gw.ArgumentError, match="both fire and fireproof"):
        gw.Legend(fire="*", fireproof="*")


def test_a_legend_pickled_without_surfaces_loads():
    old = gw.Legend(fire="*")
    del vars(old)["ice"], vars(old)["fireproof"]
    assert pickle.loads(pickle.dumps(old)) == gw.Legend(fire="*")


def toll(state, move, here, there):
    return state, 10 * (there == "_")


RULES = {"rule": gw.Rule(toll), "wait": 2, "hazards": np.arange(15).reshape(3, 1, 5) == 6}


def test_copies_keep_every_rule():
    maze = gw.Maze.parse("S__.E", gw.Legend(ice="_"), slide_cost=0.5, **RULES)
    copies = [maze, maze.replace(breaks=1), maze.replace(moves="king"), pickle.loads(pickle.dumps(maze))]
    with ProcessPoolExecutor(1) as pool:
        assert [path.cost for path in gw.solve_many(copies, pool)] == [2 + 20 + 3] * 4


@pytest.mark.parametrize(("name", "value"), [*RULES.items(), ("slides", (0, 1))])
def test_a_file_refuses_what_it_cannot_hold(name, value, tmp_path):
    maze = gw.Maze.parse("S...E", **{name: value})
    for write in (gw.generate.text, lambda maze: gw.generate.save(maze, tmp_path / "maze.png")):
        with pytest.raises(gw.ArgumentError, match=f"(?i)this maze has .*{name}"):
            write(maze)
