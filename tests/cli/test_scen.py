"""`gridway scen`: its counts, its search for the map, and its messages."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from processes import on_terminal

from gridway.cli.app import app

MAP = "type octile\nheight 3\nwidth 5\nmap\n...@.\n...@@\n.T...\n"
RIGHT, WRONG, CUT_OFF, ON_WALL = "0 0 2 1 2.41421", "0 0 2 0 2.50000", "0 0 4 0 4.00000", "0 0 1 2 2.41421"


def scenario(*queries, name="yard.map", size="5 3"):
    return "version 1\n" + "".join(f"0 {name} {size} {query}\n" for query in queries)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("yard.map").write_text(MAP)


def scen(text, *flags, file="yard.scen"):
    Path(file).write_bytes(text if isinstance(text, bytes) else text.encode())
    result = CliRunner().invoke(app, ["scen", file, *flags], catch_exceptions=False)
    return result.exit_code, result.stdout, result.stderr


def test_all_matched():
    status, out, err = scen(scenario(*[RIGHT] * 250, "4 2 4 2 0"))
    counts, timing = out.splitlines()
    assert (status, counts, err) == (0, "251 matched, 0 mismatched", "")
    assert float(timing.removesuffix(" ms a query")) >= 0


def test_mismatches_are_listed_and_exit_1():
    status, out, _ = scen(scenario(RIGHT, WRONG, CUT_OFF))
    assert status == 1
    assert out.splitlines()[:-1] == [
        "line 3: from x=0, y=0 to x=2, y=0 the file says 2.5, but the shortest route is 2",
        "line 4: from x=0, y=0 to x=4, y=0 the file says 4, but there is no route",
        "1 matched, 2 mismatched",
    ]


@pytest.mark.parametrize(
    ("length", "status"), [("2.41", 0), ("2.42", 0), ("2.40", 1), ("2.43", 1), ("2.41421354", 0), ("2.41421350", 1)]
)
def test_lengths_count_to_the_last_place_written(length, status):
    assert scen(scenario(f"0 0 2 1 {length}"))[0] == status


def test_ends_on_walls_are_reported_and_not_fatal():
    status, out, err = scen(scenario(ON_WALL, RIGHT, "3 0 0 0 3"))
    assert (status, out.splitlines()[0]) == (0, "1 matched, 0 mismatched, 2 skipped")
    assert err.splitlines() == [
        "gridway: warning: yard.scen: line 2: the goal x=1, y=2 is on a wall, so the query is skipped",
        "gridway: warning: yard.scen: line 4: the start x=3, y=0 is on a wall, so the query is skipped",
    ]


def test_a_scenario_that_checks_nothing_fails():
    status, out, err = scen(scenario(ON_WALL))
    assert (status, out) == (2, "0 matched, 0 mismatched, 1 skipped\n")
    assert "nothing was checked" in err
    status, out, _ = scen(scenario(ON_WALL), "--json")
    assert (status, json.loads(out)["skipped"]) == (2, 1)


def test_long_lists_are_cut_short_but_not_in_json():
    text = scenario(*[WRONG, ON_WALL] * 13)
    _, out, err = scen(text)
    assert (out.count("line "), err.count("line ")) == (10, 10)
    assert "and 3 more" in out and "and 3 more" in err
    result = json.loads(scen(text, "--json")[1])
    assert len(result["mismatches"]) == len(result["on_walls"]) == 13


def test_json():
    status, out, _ = scen(scenario(RIGHT, WRONG, CUT_OFF, ON_WALL), "--json")
    result = json.loads(out)
    assert status == 1
    assert result.pop("seconds_per_query") > 0
    assert result == {
        "file": "yard.scen",
        "queries": 4,
        "matched": 1,
        "mismatched": 2,
        "skipped": 1,
        "mismatches": [
            {"line": 3, "start": [0, 0], "goal": [0, 2], "expected": 2.5, "found": 2},
            {"line": 4, "start": [0, 0], "goal": [0, 4], "expected": 4, "found": None},
        ],
        "on_walls": [{"line": 5, "start": [0, 0], "goal": [2, 1], "expected": 2.41421}],
    }


@pytest.mark.parametrize(
    ("name", "place"),
    [
        ("maps/a b.map", "set/maps/a b.map"),
        ("maps/dao/a.map", "set/a.map"),
        ("C:\\maps\\a.map", "set/a.map"),
        ("maps/a.map", "maps/a.map"),
    ],
)
def test_where_the_map_is_looked_for(name, place):
    Path("set").mkdir()
    Path(place).parent.mkdir(exist_ok=True)
    Path("yard.map").rename(place)
    assert scen(scenario(RIGHT, name=name), file="set/a.scen")[0] == 0


def test_each_row_uses_its_own_map_unless_one_is_given():
    Path("open.map").write_text(MAP.replace("@", "."))
    text = scenario(CUT_OFF, name="open.map") + scenario(CUT_OFF) + scenario(CUT_OFF, name="open.map")
    assert "2 matched, 1 mismatched" in scen(text)[1]
    assert "3 matched, 0 mismatched" in scen(text, "--map", "open.map")[1]


def test_files_saved_on_windows():
    Path("yard.map").write_text(MAP, encoding="utf-8-sig", newline="\r\n")
    assert scen(scenario(RIGHT).replace("\n", " \r\n\r\n").encode("utf-8-sig"))[1].startswith("1 matched, 0")


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        ("", [], "yard.scen: the scenario has no queries"),
        (b"version 1\n\xff", [], "yard.scen: line 2: byte 0xff is not UTF-8"),
        (scenario("0 0 2 1 far"), [], "yard.scen: line 2: the length must be a number"),
        (MAP, [], "yard.scen: line 1: expected bucket, map"),
        (scenario(RIGHT, name="lost\x1b.map"), [], r"line 2: the map 'lost\x1b.map' is not beside the scenario"),
        (scenario(RIGHT, size="3 5"), [], "line 2: the query is for a map 3 wide and 5 high, but yard.map is 5 wide"),
        (scenario(RIGHT), ["--map", "lost.map"], "lost.map: No such file"),
        (scenario(RIGHT), ["--map", "short.map"], "short.map: the map ends after 2 of its 3 rows"),
    ],
)
def test_bad_input_exits_2_with_one_message(text, flags, message):
    Path("short.map").write_text(MAP.removesuffix(".T...\n"))
    status, out, err = scen(text, *flags)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_standard_input_and_no_rich_off_a_terminal():
    command = [sys.executable, "-X", "importtime", "-m", "gridway", "scen", "-"]
    done = subprocess.run(command, input=scenario(RIGHT), capture_output=True, text=True)
    assert done.stdout.startswith("1 matched, 0 mismatched\n")
    assert "numpy" in done.stderr and "rich.progress" not in done.stderr


def test_a_terminal_gets_a_bar_on_stderr_alone():
    Path("yard.map").rename("[red]yard.map")
    Path("yard.scen").write_text(scenario(RIGHT, RIGHT, name="[red]yard.map"))
    drawn, printed = on_terminal("stderr", "scen", "yard.scen", "--json")
    assert json.loads(printed)["matched"] == 2
    assert "[red]yard.map" in drawn and "2/2" in drawn


def test_prepare_gives_the_same_counts_and_its_own_time():
    status, out, _ = scen(scenario(RIGHT, WRONG, CUT_OFF), "--prepare", "--json")
    result = json.loads(out)
    assert (status, result["matched"], [row["found"] for row in result["mismatches"]]) == (1, 1, [2, None])
    assert result["seconds_to_prepare"] > 0
    assert scen(scenario(RIGHT), "--prepare")[1].endswith(" ms to prepare\n")
