"""Numbers in a legend, from the flag to the cells of each kind of table."""

import json
import math

import numpy as np
import pytest

import gridway as gw
from gridway.cli.solve.legend_flag import read_legend

W = math.inf
ROW = [1, 2, 3, 12, 30, 255]


def costs(folder, extension, row, flags):
    file = folder / f"table.{extension}"
    if extension == "npy":
        np.save(file, [row, row])
    else:
        line = {"csv": ",", "txt": " ", "json": ""}[extension].join(map(str, row))
        file.write_text(json.dumps([row, row]) if extension == "json" else f"{line}\n{line}\n")
    grid = gw.load(file, legend=read_legend(flags.split())).grid
    return np.where(grid.walls, W, 1 if grid.costs is None else grid.costs)[0].tolist()


@pytest.mark.parametrize("extension", ["csv", "txt", "json", "npy"])
@pytest.mark.parametrize(
    ("row", "flags", "expected"),
    [
        (ROW, "wall=1,2", [W, W, 3, 12, 30, 255]),
        (ROW, "wall=1 wall=2", [W, W, 3, 12, 30, 255]),
        (ROW, "wall=1-3", [W, W, W, 12, 30, 255]),
        (ROW, "wall=12", [1, 2, 3, W, 30, 255]),
        (ROW, "wall=2,12-30", [1, W, 3, W, W, 255]),
        (ROW, "wall=255 floor=12", [1, 2, 3, 1, 30, W]),
        (ROW, "cost=12:5,30,255:0.1", [1, 2, 3, 5, 0.1, 0.1]),
        (ROW, "cost=1,2:7 wall=30", [7, 7, 3, 12, W, 255]),
        ([4, -1, 0.5, 20], "wall=-1,0.5", [4, W, W, 20]),
        ([10, 20, 10], "wall=10 floor=20", [W, 1, W]),
        ([4, 2, 1, 20], "wall=12,", [4, 2, 1, 20]),
    ],
)
def test_numbers_are_walls_floor_or_classes(tmp_path, extension, row, flags, expected):
    assert costs(tmp_path, extension, row, flags) == expected


def test_bare_digits_are_characters_where_no_cell_is_longer(tmp_path):
    assert costs(tmp_path, "csv", [4, 2, 1], "wall=12") == [4, W, W]
    assert gw.Maze.parse("S12E", read_legend(["cost=12:5"])).solve().cost == 11
    assert gw.Maze.parse("S12E", read_legend(["wall=1,2"])).grid.walls.sum() == 2


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("wall=12", r"one number or several.*wall='12,'.*wall='1,2'"),
        ("start=50", "such as 50, can be wall or floor but not start"),
        ("wall=50,60 floor=50", "50 cannot be both"),
        ("cost=50:1 cost=50,60:2", "both 1 and 2"),
        ("wall=1-99999999", "past the limit"),
    ],
)
def test_unclear_numbers_are_refused(tmp_path, flags, message):
    with pytest.raises(gw.GridwayError, match=message):
        costs(tmp_path, "csv", [4, 2, 1, 50], flags)
