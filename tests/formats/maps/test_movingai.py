import pytest

import gridway as gw
from gridway.base.errors import FormatError, LimitError
from gridway.formats.maps.movingai import read_map, read_scenario

MAP = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n"
SCENARIO = "version 1\n0\tmaps/small.map\t4\t2\t0\t1\t3\t0\t3.41421\n"
SAVED_AS = {
    "clean": lambda text: text,
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n\n"),
    "spaces for tabs": lambda text: text.replace("\t", "  "),
    "no last newline": str.rstrip,
    "lower case": str.lower,
}


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_files_read_the_same_however_they_were_saved(save):
    assert read_map(save(MAP)).tolist() == [[False, False, False, True], [True, True, True, False]]
    [row] = read_scenario(save(SCENARIO))
    assert row[1:6] == ("maps/small.map", (2, 4), (1, 0), (0, 3), 3.41421)


def test_rows_keep_their_line_and_a_name_with_spaces():
    [row] = read_scenario("version 1.0\n\n3 my maps/level 2.map 4 2 0 1 3 0 3.41\n")
    assert (row.line, row.map_name) == (3, "my maps/level 2.map")


@pytest.mark.parametrize(
    ("lengths", "units"),
    [
        (["5.41", "300.00"], [0.01, 0.01]),
        (["5.41", "7", "778.9"], [0.01, 0.01, 0.01]),
        (["0.00000000", "1539.80230712"], [1e-8, 1e-8]),
        (["7", "7.41421", "778.955", "1005.7"], [1e-5, 1e-5, 1e-3, 1e-2]),
        (["4", "4787"], [1e-5, 1e-2]),
        (["1.41421", "1.23457e+06"], [1e-5, 10]),
    ],
)
def test_tolerance_is_the_last_place_of_the_whole_file(lengths, units):
    rows = read_scenario("".join(f"0 a.map 1 1 0 0 0 0 {length}\n" for length in lengths))
    expected = [unit + 1e-8 * float(length) for unit, length in zip(units, lengths, strict=True)]
    assert [row.tolerance for row in rows] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the line 'map' is missing"),
        (SCENARIO, "line 1: expected 'type'"),
        (MAP.replace("height 2\n", ""), "line 3: the header needs a height"),
        (MAP.replace("width", "height"), "line 3: .* twice"),
        (MAP.replace("2", "two"), "line 2: the height must be a whole number"),
        (MAP.replace("2", "0"), "line 2: the height is 0"),
        (MAP.replace("2", "3"), "ends after 2 of its 3 rows"),
        (MAP.replace("2", "1"), "line 6: more rows"),
        (MAP.replace("OTW.", "OTW"), "line 6: a row of 3 cells"),
        (MAP.replace("G", "ſ"), "line 5: 'ſ' in column 2"),
    ],
)
def test_bad_maps_name_the_cause(text, message):
    with pytest.raises(FormatError, match=message):
        read_map(text)


def test_a_huge_header_is_refused():
    with pytest.raises(LimitError):
        read_map(MAP.replace("2", "1000000000"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("version 1\n", "no queries"),
        (SCENARIO.replace("version 1", "version 2"), "line 1: expected 'version 1'"),
        (SCENARIO.replace("\t", ","), "line 2: .* separated by tabs or spaces"),
        (SCENARIO.replace("\t3.41421", ""), "line 2: expected bucket"),
        (SCENARIO.replace("\t3\t", "\t-3\t"), "line 2: the goal x must be"),
        (SCENARIO.replace("\t3\t", "\t4\t"), "line 2: the goal x=4, y=0 is outside"),
        (SCENARIO.replace("3.41421", "nan"), "line 2: the length must be"),
        (SCENARIO.replace("3.41421", "3,41421"), "line 2: the length must be"),
    ],
)
def test_bad_scenarios_name_the_cause(text, message):
    with pytest.raises(FormatError, match=message):
        read_scenario(text)


def test_public_scenarios_fit_their_maps(data):
    scenarios = sorted((data / "movingai").glob("*.scen"))
    assert scenarios
    for scenario in scenarios:
        rows = read_scenario(scenario.read_text())
        walls = read_map(scenario.with_name(rows[0].map_name.rpartition("/")[2]).read_text())
        assert {row.shape for row in rows} == {walls.shape}
        assert not walls[rows[0].start] and not walls[rows[0].goal]
        assert max(row.tolerance for row in rows) < 0.011


@pytest.mark.parametrize("letter", ["E", "e", "g", "^", "]", "é", "7"])
def test_the_legend_adds_a_letter(tmp_path, letter):
    (file := tmp_path / "station.map").write_text(f"type octile\nheight 2\nwidth 3\nmap\n.t.\n.{letter}.\n", "utf-8")

    def solve(**legend):
        return gw.load(file, legend=gw.Legend(**legend), start=(0, 0), exits=(0, 2)).solve()

    assert solve(floor=letter).steps == 4
    assert solve(costs={letter: 5}).cost == 8
    assert solve(wall=letter) is None
    if letter != "g":
        with pytest.raises(gw.FormatError, match=r"line 6: .* pass legend=Legend\(floor=.*\) or .*wall="):
            solve()
