"""Text, tables and maps as other programs write them: the right answer, or a message that leads to it."""

import json
import shlex
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import gridway as gw
from gridway.cli.app import app

FAULTS = Path(__file__).parent / "faults"
ENDS = "--start 0,0 --goal 0,2"
CODES = "--legend wall=1,start=2,exit=3"
SIDES = (FAULTS / "cell_walls.csv").read_text()


@pytest.fixture
def load(tmp_path):
    def run(text, name="maze.txt", **options):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return gw.load(tmp_path / name, **options)

    return run


@pytest.mark.parametrize(
    ("arguments", "status", "result", "message"),
    [
        ("codes.csv", 2, "", f"error: codes.csv: the table's 0, 1, 2, 3 may be codes or costs; pass {CODES} "),
        (f"codes.csv {ENDS}", 2, "", "or costs=digits for costs"),
        (f"codes_column.csv {ENDS}", 2, "", "--legend wall=1,2 for walls, wall=1,floor=2 if only 1 is a wall"),
        (f"codes_column.csv {ENDS} --legend wall=1,2", 1, "No route.", ""),
        (f"codes_two_2s.csv {ENDS}", 2, "", "may be codes or costs"),
        (f"occupancy.csv {ENDS}", 2, "", "wall=100,floor=50"),
        (f"occupancy.csv {ENDS} --legend wall=100,floor=50", 1, "No route.", ""),
        ("marks_and_codes.csv", 2, "", "may be codes or costs"),
        (f"station.map {ENDS}", 2, "", "pass --legend floor=E or wall=E"),
        (f"station.map {ENDS} --legend floor=E", 0, "4 steps", ""),
        (f"codes.csv {CODES}", 1, "No route.", ""),
        (f"codes.csv {ENDS} --legend costs=digits", 0, "", ""),
        (f"braces.csv --legend wall=0 {ENDS}", 0, "4 steps", ""),
        (f"object.json --legend wall=1 {ENDS}", 0, "4 steps", ""),
        ("object.json --legend wall=1", 2, "", "could be x,y or row,col; pass --start"),
        ("cell_walls.csv --start 0,0 --goal 0,1", 0, "3 steps", ""),
        ("banner.txt", 2, "", "--lines 3-5"),
        ("banner.txt --lines 3-5", 0, "2 steps", ""),
        ("banner.txt --lines 5-3", 2, "", "FIRST-LAST"),
        ("banner.txt --lines 3-50", 2, "", "--lines runs from 3 to 50, but the file ends at line 7"),
        ("ends_header.txt", 2, "", "--lines 4-5"),
        (f"ends_header.txt --lines 4-5 {ENDS}", 0, "4 steps", ""),
        ("header_legend.txt", 2, "", "--lines 2-4"),
        ("header_legend.txt --legend wall=*,start=1,exit=2", 2, "", "--lines 2-4"),
        ("header_legend.txt --legend wall=*,start=1,exit=2 --lines 2-4", 0, "4 steps", ""),
        ("no_exit.txt --legend start=P --legend collect=.", 1, "pass --no-exit", ""),
        ("no_exit.txt --legend start=P --legend collect=. --no-exit", 0, "2 steps", ""),
        (f"ros_moved.yaml {ENDS}", 0, "4 steps", "warning: ros_moved.yaml: there is no image '/maps/ros_moved.pgm'"),
        (f"ros_grey.yaml {ENDS}", 0, "4 steps", ""),
        (f"ros_scale.yaml {ENDS}", 1, "No route", ""),
        (f"ros_grey.yaml {ENDS} --unknown free", 0, "2 steps", ""),
    ],
)
def test_the_command(monkeypatch, arguments, status, result, message):
    monkeypatch.chdir(FAULTS)
    done = CliRunner().invoke(app, ["solve", *shlex.split(arguments)], catch_exceptions=False)
    assert (done.exit_code, done.stderr.count("\n")) == (status, bool(message))
    assert result in done.stdout
    assert message in done.stderr


def test_workers_pass_their_warnings_on():
    files = [str(FAULTS / name) for name in ("ros_moved.yaml", "ros_moved.yaml")]
    done = CliRunner().invoke(app, ["solve", *files, *ENDS.split(), "-j", "2"], catch_exceptions=False)
    assert [line.split(": ")[1:3] for line in done.stderr.splitlines()] == [["warning", file] for file in files]


@pytest.mark.parametrize("text", ["[[0, 1, 0],\n [0, 0, 0]]", "[0, 1, 0]\n[0, 0, 0]", '[".#.", "..."]'])
def test_lists_in_a_csv_file(load, text):
    assert np.argwhere(load(text, "maze.csv", legend=gw.Legend(wall="1")).grid.walls).tolist() == [[0, 1]]


def test_an_object_must_hold_just_one_grid(load):
    rows, cells = ["S#E", "..."], [[0, 0], [2, 0]]
    assert load(json.dumps({"name": "a", "path": cells, "level": {"rows": rows}})).solve().steps == 4
    with pytest.raises(gw.FormatError, match="both 'a' and 'b' could be the grid"):
        load(json.dumps({"a": rows, "b": rows}), "maze.json")
    with pytest.raises(gw.FormatError, match="no array of rows"):
        load(json.dumps({"width": 3, "walls": cells}), "maze.json")


@pytest.mark.parametrize("seed", range(5))
def test_pyamaze_sides_are_the_steps_allowed(load, seed):
    random = np.random.default_rng(seed)
    cells = [(row, col) for col in range(4) for row in range(3)]
    offsets = {"E": (0, 1), "W": (0, -1), "N": (-1, 0), "S": (1, 0)}
    pairs = [(a, b) for a in cells for b in cells if (b[0] - a[0], b[1] - a[1]) in ((0, 1), (1, 0))]
    doors = {frozenset(pair) for pair in pairs if random.random() < 0.6}
    order = random.permutation(list(offsets))
    text = f"  cell  ,{','.join(order)}\r\n"
    for row, col in cells:
        sides = [{(row, col), (row + offsets[side][0], col + offsets[side][1])} in doors for side in order]
        text += f'"{row + 1, col + 1}",{",".join(str(int(side)) for side in sides)}\r\n'
    grid = load(text).grid
    for a, b in pairs:
        assert (grid.distance(a, b) == 1) == (grid.distance(b, a) == 1) == ({a, b} in doors)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"(1, 1)",0,0,0,1', '"(1, 1)",1,0,0,1', r"line 2: the cell \(1, 1\) and the one to its east disagree"),
        ('"(1, 1)",0,0,0,1', '"(1, 1)",0,0,0,0', "its south disagree"),
        ('"(1, 1)",0,0,0,1', "", r"no line for the cell \(1, 1\)"),
        ("(1, 1)", "(2, 2)", "line 5: .* twice"),
        ("(1, 1)", "(0, 1)", "line 2: expected a cell"),
    ],
)
def test_damaged_pyamaze_tables(load, old, new, message):
    with pytest.raises(gw.FormatError, match=message):
        load(SIDES.replace(old, new), "maze.csv")


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("#####\n#S.E#\n#####\nanswer: 2", (1, 3)),
        ("==========\n==========\nS..\n##E", (3, 4)),
        ("S,2,1\n1,1,E\ntotal cost,3", (1, 2)),
        ("2 5\n0 0\nS 2 1 1 1\n1 1 1 1 E", (3, 4)),
    ],
)
def test_the_suggested_lines_can_be_read(load, text, lines):
    with pytest.raises(gw.FormatError) as caught:
        load(text)
    assert str(caught.value).endswith(f"pass lines={lines}")
    assert load(text, lines=lines).solve() is not None


@pytest.mark.parametrize(
    "text",
    [
        "#####\n#S.E#\n#...#\n####",
        "S,1,1\n1,1,1\n1,E",
        "S..\n...\n....\n..E",
        "The first maze\nS?.\n..E",
        "2 2\nS 5\n3 E",
        SIDES + "Total,1,1,2,2",
        SIDES.replace(",S", ""),
    ],
)
def test_no_lines_are_suggested_for_a_typo_in_the_maze(load, text):
    with pytest.raises(gw.FormatError) as caught:
        load(text)
    assert "lines=" not in str(caught.value)


def test_lines_keep_their_numbers_and_the_rest_is_not_read(load):
    assert load(b"caf\xe9\nS.E\n\xff", lines=(2, 2)).solve().steps == 2
    for text in ("x\ny\nS..\n.?E", "x\ny\n[[1, 2],\n[3 4]]", "x\ny\n[1, 2]\n[3 4]"):
        with pytest.raises(gw.FormatError, match="line 4"):
            load(text, lines=(3, 4))
    with pytest.raises(gw.ArgumentError, match="lines applies only to text"):
        load("", "maze.npy", lines=(1, 2))


@pytest.mark.parametrize("lines", [(0, 2), (3, 2), "1-2", (1,), (1.0, 2), range(1, 3)])
def test_bad_lines(load, lines):
    with pytest.raises(gw.ArgumentError, match="a first and a last line"):
        load("S.\n.E", lines=lines)


@pytest.mark.parametrize("number", ["1e200", "1e400", "9" * 400 + ".0"])
@pytest.mark.parametrize("text", ["S,{},E", "inf,{},2", "[[2, {}, 3]]", '[["S", {}, "E"]]', "((2, {}, 3),)"])
def test_a_huge_cost_is_not_a_wall(load, text, number):
    with pytest.raises(gw.LimitError, match=r"at \(0, 1\) is past"):
        load(text.format(number))


@pytest.mark.parametrize("name", ["maze.docx", "maze.csv", "maze.json"])
def test_a_binary_file_gets_no_advice_about_utf8(load, name):
    with pytest.raises(gw.FormatError, match="this is a binary file"):
        load(b"PK\3\4\x14\0\xb5\x8e", name)
    with pytest.raises(gw.FormatError, match="save the input as UTF-8"):
        load("S.E".encode("utf-16"), name)


@pytest.mark.parametrize(
    ("row", "status", "told"),
    [
        ("0 a.map 0 0 2 1 3", 0, '"matched": 1'),
        ("0\tmy maps/a.map\t0\t0\t2\t1\t3", 0, '"matched": 1'),
        ("0 a.map 3 2 0 0 2 1 3", 0, '"matched": 1'),
        ("0 a.map 0 0 1 2 3", 2, "line 1: the goal x=1, y=2 is outside a map 3 wide, 2 high"),
    ],
)
def test_a_scenario_with_no_version_line(tmp_path, row, status, told):
    (tmp_path / "a.map").write_text("type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n")
    (tmp_path / "a.scen").write_text(row)
    done = CliRunner().invoke(app, ["scen", str(tmp_path / "a.scen"), "--json"], catch_exceptions=False)
    assert done.exit_code == status
    assert told in done.output
