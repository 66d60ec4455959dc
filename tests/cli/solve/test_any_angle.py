"""`gridway solve --any-angle`."""

import json
import math
from functools import cache
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

import gridway as gw
from gridway.cli.app import app
from gridway.cli.solve.any_angle import shortest_line

PUZZLE = Path(__file__).parents[3] / "docs/images/puzzle.png"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def solve(text, *flags, file="maze.txt"):
    Path("maze.txt").write_text(text)
    return CliRunner().invoke(app, ["solve", str(file), "--any-angle", *flags])


@pytest.mark.parametrize("seed", range(60))
def test_the_line_is_the_best_of_every_choice_of_ends_and_stops(seed):
    random = np.random.default_rng(seed)
    grid = gw.Grid(walls=random.random((9, 11)) < 0.35, spacing=(1, 1 + seed % 2))
    floor = np.argwhere(~grid.walls)
    layers = [list(map(tuple, random.choice(floor, 4, replace=False).tolist())) for _ in range(2 + seed % 3)]
    length = cache(lambda a, b: line.length if (line := grid.any_angle(a, b)) else math.inf)
    best = min(sum(length(a, b) for a, b in pairwise(chain)) for chain in product(*layers))
    found = shortest_line(gw.Maze(grid, layers[0], layers[-1], via=layers[1:-1]))
    assert (found.length if found else math.inf) == pytest.approx(best)
    if found:
        assert np.hypot(*(np.diff(found.points, axis=0) * (1, 1 + seed % 2)).T).sum() == pytest.approx(best)


def test_text_has_the_length_the_picture_and_the_points():
    printed = solve("S.......\n....#...\n....#..E\n").stdout
    assert printed == "length 7.443, 3 points\nS→→→→...\n....#↘↘.\n....#..E\n(0, 0)\n(0.5, 4.5)\n(2, 7)\n"


def test_json_has_the_points_the_length_and_the_stops():
    result = json.loads(solve("S....\n.....\n.....\nE...L\n", "--json").stdout)
    points = [[0, 0], [3, 4], [3, 0]]
    assert result == {
        "file": "maze.txt",
        "reachable": True,
        "length": 9,
        "points": points,
        "stops": [1],
        "reason": None,
    }


def test_a_line_may_end_at_its_last_stop_or_have_no_length():
    assert json.loads(solve("S.L", "--no-exit", "--json").stdout)["points"] == [[0, 0], [0, 2]]
    assert solve("S.E", "--goal", "0,0", "--via", "0,0").stdout.startswith("length 0,")


def test_no_line_passes_between_two_corners():
    result = solve("S#\n#E\n", "--json")
    assert result.exit_code == 1
    assert json.loads(result.stdout)["points"] is None and "cannot be reached" in json.loads(result.stdout)["reason"]


def test_a_ros_map_is_measured_in_metres(tmp_path):
    Image.new("L", (5, 4), 254).save(tmp_path / "map.pgm")
    file = tmp_path / "map.yaml"
    file.write_text(
        "image: map.pgm\nresolution: 0.5\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.2\n"
    )
    flags = ["--metres", "--start", "0.25,0.25", "--goal", "2.25,1.75"]
    result = json.loads(solve("", *flags, "--json", file=file).stdout)
    assert (result["length_metres"], result["route_metres"]) == (2.5, [[0.25, 0.25], [2.25, 1.75]])
    assert "2.5 m" in solve("", *flags, file=file).stdout


def test_geojson_holds_the_lines_own_points():
    rasterio = pytest.importorskip("rasterio")
    place = {"crs": "EPSG:32631", "transform": rasterio.Affine(30, 0, 499_985, 0, -30, 15)}
    with rasterio.open("flat.tif", "w", "GTiff", width=5, height=4, count=1, dtype="uint8", **place) as raster:
        raster.write(np.ones((1, 4, 5), np.uint8))
    result = solve("", "--start", "0,0", "--goal", "3,4", "--out", "line.geojson", "--json", file="flat.tif")
    assert json.loads(result.stdout)["length_metres"] == 150
    (feature,) = json.loads(Path("line.geojson").read_text())["features"]
    start, _ = feature["geometry"]["coordinates"]
    assert start == pytest.approx([3, 0]) and feature["properties"] == {"length": 150}


def test_a_maze_from_a_picture_is_solved_and_drawn(tmp_path):
    result = json.loads(solve("", "--json", "--out", str(tmp_path / "line.png"), file=PUZZLE).stdout)
    maze = gw.load(PUZZLE)
    assert result["length"] == maze.grid.any_angle(maze.start, maze.exits).length < maze.solve().cost
    assert (tmp_path / "line.png").exists()


@pytest.mark.parametrize(
    ("text", "flags", "name"),
    [
        ("S..E", "--moves king", "--moves"),
        ("S..E", "--wrap", "wrapped"),
        ("S..E", "--portal 0,0:0,2", "portals"),
        ("S>.E", "--legend arrows=^>v<", "one-way"),
        ("S5.E", "--legend costs=digits", "different costs"),
        ("S..E", "--collect 0,1", "collect"),
        ("S..E", "--key a=0,1 --door a=0,2", "doors"),
        ("S..E", "--breaks 1", "--breaks"),
        ("S..E", "--turn-cost 1", "--turn-cost"),
        ("S..E", "--facing east", "--facing"),
        ("S..E", "--deadline 9", "deadlines"),
        ("S.EF", "--legend fire=F", "fire"),
        ("S..E", "--wait 1", "--wait"),
        ("S_.E", "--legend ice=_", "ice"),
    ],
)
def test_an_unsupported_rule_is_refused_by_name(text, flags, name):
    result = solve(text, *flags.split())
    message = result.stderr.splitlines()[-1]
    assert result.exit_code == 2 and "--any-angle" in message and name in message


def test_a_line_of_no_length_is_one_point():
    assert solve("S.E", "--goal", "0,0").stdout.startswith("length 0, 1 point\n")
