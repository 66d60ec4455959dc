"""A table that may hold codes raises an error, and each legend that it suggests has the stated effect."""

import json
import math
import re
import shlex

import numpy as np
import oracle
import pytest
from click.testing import CliRunner

import gridway as gw
from gridway.cli.app import app

ENDS = ["--start", "0,0", "--goal", "0,2"]
FORMS = ["a.csv", "a.txt", "lists.txt", "a.json", "a.npy", "a.xlsx"]


def write(folder, name, rows):
    file = folder / name
    if name == "a.npy":
        np.save(file, np.array(rows))
    elif name == "a.xlsx":
        book = pytest.importorskip("openpyxl").Workbook()
        for row in rows:
            book.active.append(row)
        book.save(file)
    elif name in ("a.csv", "a.txt"):
        file.write_text("\n".join(("," if name == "a.csv" else " ").join(map(str, row)) for row in rows))
    else:
        file.write_text(json.dumps(rows) if name == "a.json" else f"maze = {rows}")
    return file


def offered(file, legend=None):
    """The entries of each legend in the library's question, by its stated meaning."""
    with pytest.raises(gw.FormatError, match=r"may be (codes or costs|a code or a cost)") as caught:
        gw.load(file, legend=gw.Legend(**legend or {}))
    phrase = caught.value.phrase
    return {phrase[place + 1].strip(): part[1] for place, part in enumerate(phrase) if isinstance(part, tuple)}


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.parametrize(
    ("codes", "wall"), [((1, 2), 1), ((50, 100), 100), ((2, 3, 9), 9), ((0.5, 1), 1), ((128, 255), 255)]
)
def test_each_offered_legend_reads_as_it_says(tmp_path, name, codes, wall):
    table = np.random.default_rng(1).permutation(np.resize([0, *codes], 20)).reshape(4, 5)
    file = write(tmp_path, name, table.tolist())
    expected = {"for walls": table != 0, "if 0 is the wall": table == 0, "for costs": np.zeros((4, 5), bool)}
    expected[f"if only {wall} is a wall"] = table == wall
    legends = offered(file)
    assert legends.keys() == expected.keys()
    for meaning, walls in expected.items():
        grid = gw.load(file, legend=gw.Legend(**legends[meaning])).grid
        assert grid.walls.tolist() == walls.tolist()
        start, *goals = map(tuple, np.argwhere(~walls).tolist())
        world = oracle.World(walls, costs=table if meaning == "for costs" else None)
        assert [grid.distance(start, goal) for goal in goals] == [oracle.distance(world, [start], [g]) for g in goals]


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.parametrize(
    ("rows", "flags", "costs"),
    [
        ([[0, 1, 0], [0, 2, 0], [0, 2, 0], [0, 0, 0]], [], [8, 4, None, 0]),
        ([[0, 1, 0], [0, 2, 0], [0, 2, 0], [0, 0, 0]], ["--legend", "wall=1"], [8, 4, 5]),
        ([[0, 100, 0], [0, 50, 0], [0, 0, 0]], ["--legend", "wall=100"], [6, 4, 0]),
        ([[0, 100, 0], [0, -1, 0], [0, 0, 0]], ["--legend", "wall=-1"], [6, 2, 0]),
        ([["S", 1, "E"], [0, 2, 0], [0, 0, 0]], [], [6, 4, 2, 1]),
    ],
)
def test_each_flag_in_the_error_works(tmp_path, name, rows, flags, costs):
    command = ["solve", str(write(tmp_path, name, rows)), *ENDS, "--json"]
    asked = CliRunner().invoke(app, command + flags)
    assert asked.exit_code == 2
    found = []
    for legend in re.findall(r"(?:wall|costs)=\S+", asked.stderr):
        done = CliRunner().invoke(app, [*command, "--legend", *shlex.split(legend)])
        assert done.exit_code == 0 or "is on a wall" in done.stderr
        found.append(None if done.exit_code else json.loads(done.stdout)["cost"])
    assert found == costs


@pytest.mark.parametrize(
    ("rows", "legend", "likely"),
    [
        ([[2, 1, 3], [0, 1, 0], [0, 1, 3]], {}, {"wall": "1", "start": "2", "exit": "3"}),
        ([[8, 1, 9], [0, 1, 0]], {}, {"wall": "1", "start": "8", "exit": "9"}),
        ([["S", 1, 9], [0, 1, 0]], {}, {"wall": "1", "exit": "9"}),
        ([[2, 0, 3], [1, 0, 1]], {"wall": "0"}, {"wall": "0", "start": "2", "exit": "3"}),
        ([[2, 1, 3], [0, 1, 0]], {"wall": "1", "start": "3"}, {"wall": "1", "start": "3", "exit": "2"}),
    ],
)
def test_digits_that_occur_once_are_offered_as_ends(tmp_path, rows, legend, likely):
    file = write(tmp_path, "a.csv", rows)
    assert offered(file, legend)["if they mark the start and exit"] == likely
    assert gw.load(file, legend=gw.Legend(**likely)).solve() is None


def test_many_codes_ask_if_floor_and_walls_fill_the_table(tmp_path):
    rows = [[1] * 8, [0] * 8, [1] * 8, [0, 2, 3, 4, 5, 6, 7, 0]]
    assert offered(write(tmp_path, "a.csv", rows))["for walls"] == {"wall": "1,2,3,4,5,6,7"}


@pytest.mark.parametrize("name", FORMS)
def test_0_and_any_one_number_asks(tmp_path, name):
    file = write(tmp_path, name, [[0, 12, 0], [0, 0, 0]])
    with pytest.raises(gw.FormatError, match=r"0 and 12 does not say .*wall='12'.*wall='0', floor='12'.*digits"):
        gw.load(file)
    assert gw.load(file, legend=gw.Legend(wall="12"), start=(0, 0), exits=(0, 2)).solve().cost == 4
    assert gw.load(file, legend=gw.Legend(wall="0", floor="12")).grid.walls.sum() == 5


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.parametrize(("empty", "legend"), [(0, {}), (-1, {"floor": "-1"})])
def test_tile_ids_on_an_empty_floor_ask(tmp_path, name, empty, legend):
    rows = np.array([[empty, 17, empty], [empty, 340, empty], [empty] * 3])
    file = write(tmp_path, name, rows.tolist())
    grids = {meaning: gw.load(file, legend=gw.Legend(**each)).grid for meaning, each in offered(file, legend).items()}
    assert grids["for walls"].walls.tolist() == (rows > 0).tolist()
    assert grids["for costs"].costs[:2, 1].tolist() == [17, 340]


def test_planes_ask_too(tmp_path):
    file = write(tmp_path, "a.npy", [[[0, 1]], [[2, 0]]])
    for legend in offered(file).values():
        assert gw.load(file, legend=gw.Legend(**legend)).grid.shape == (2, 1, 2)


def test_a_cost_for_one_character_does_not_make_the_codes_costs(tmp_path):
    assert "for walls" in offered(write(tmp_path, "a.csv", [["S", 1, "E"], [0, "~", 2]]), {"costs": {"~": 3}})


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["a.csv", "a.json", "a.npy"])
@pytest.mark.parametrize(
    "rows",
    [
        [[1, 2, 3], [1, 1, 1]],
        [[1, 100, 1], [1, 50, 1]],
        [[2, 1, 30], [0, 1, 0]],
        [[0, 1.5, 2], [3, 1, 0]],
        [[3, 0, 7], [2, 5, 1]],
        [[0, 1, 2], [math.inf, 1, 0]],
    ],
)
def test_costs_need_no_flag(tmp_path, name, rows):
    grid = gw.load(write(tmp_path, name, rows)).grid
    assert np.where(grid.walls, math.inf, grid.costs).tolist() == rows


def test_costs_beside_a_wall_of_0_need_no_other_flag(tmp_path):
    file = write(tmp_path, "a.csv", [[1, 0, 2], [3, 2, 1]])
    assert gw.load(file, legend=gw.Legend(wall="0"), start=(0, 0), exits=(0, 2)).solve().cost == 8
