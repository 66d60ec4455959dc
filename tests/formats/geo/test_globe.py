"""Rasters in degrees and in Mercator, against the geodesics of pyproj."""

import json
import math
import pickle
from pathlib import Path

import numpy as np
import pyproj
import pytest
import rasterio
from click.testing import CliRunner

import gridway as gw
from gridway.cli.solve.command import solve as solve_command
from gridway.puzzle.origin import restored_origin

FAULTS = Path(__file__).parents[1] / "faults"
WGS_84 = pyproj.Geod(ellps="WGS84")
WORLD = (1, 0, -180, 0, -1, 2)
UTM = (30, 0, 500_000, 0, -30, 4_000_000)


def written(file, values, crs="EPSG:4326", transform=WORLD, dtype="float32", **settings):
    bands, driver = np.array(values, dtype, ndmin=3), "AAIGrid" if file.suffix == ".asc" else "GTiff"
    place = {"crs": crs, "transform": rasterio.Affine(*transform), "nodata": settings.pop("nodata", None)}
    with rasterio.open(file, "w", driver, *bands.shape[::-1], dtype=dtype, **place) as raster:
        raster.write(bands)
        for name, value in settings.items():
            setattr(raster, name, [value])
    return file


def solve(*words):
    return CliRunner().invoke(solve_command, list(map(str, words)))


def answer(*words):
    result = solve(*words, "--json")
    assert result.exit_code == 0, (result.output, result.exception)
    return json.loads(result.stdout)


def geodesic(crs, transform, cells):
    system = pyproj.CRS(crs)
    xy = np.transpose([rasterio.Affine(*transform) @ (col + 0.5, row + 0.5) for row, col in cells])
    angles = pyproj.Transformer.from_crs(system, system.geodetic_crs, always_xy=True).transform(*xy)
    degrees = np.degrees(np.multiply(angles, system.geodetic_crs.axis_info[0].unit_conversion_factor))
    return system.get_geod().line_length(*degrees)


@pytest.mark.parametrize(("name", "goal", "metres"), [("mercator", "0,10", 501.263), ("degrees", "0,3", 3339.585)])
def test_the_cost_and_the_length_are_metres_on_the_ground(name, goal, metres):
    found = answer(FAULTS / f"{name}.tif", "--start", "0,0", "--goal", goal)
    assert [found["cost"], found["length_metres"]] == pytest.approx([metres] * 2, abs=1e-3)
    assert f"{metres:.6g}"[:6] in solve(FAULTS / f"{name}.tif", "--start", "0,0", "--goal", goal).stdout


@pytest.mark.parametrize(
    ("crs", "transform"),
    [
        ("EPSG:4326", (0.1, 0, 5, 0, -0.1, 70)),
        ("EPSG:4326", (-0.1, 0, 300, 0, 0.2, -60)),
        ("EPSG:4326+5773", (0.1, 0, 179.7, 0, -0.1, 0.3)),
        ("EPSG:4807", (0.1, 0, 0, 0, -0.1, 55)),
        ("EPSG:4267", (0.1, 0, -100, 0, -0.1, 40)),
        ("+proj=longlat +R=3396190", (0.1, 0, 5, 0, -0.1, 50)),
        ("EPSG:3857", (5000, 0, 1e6, 0, -5000, 1.2e7)),
        ("EPSG:3395", (5000, 0, 2.002e7, 0, 5000, -9e6)),
        ("EPSG:3994", (5000, 0, 1e6, 0, -5000, -3e6)),
        ("+proj=merc +lat_ts=30 +ellps=intl +towgs84=1,2,3 +units=ft", (9000, 0, 1e6, 0, -9000, 2e7)),
    ],
)
def test_each_route_costs_its_geodesic_length(tmp_path, crs, transform):
    file = written(tmp_path / "a.tif", np.ones((7, 8)), crs, transform)
    for moves, goal in ("king", (6, 0)), ("king", (0, 7)), ("king", (6, 7)), ("sixteen", (6, 3)):
        path = pickle.loads(pickle.dumps(gw.load(file, start=(0, 0), exits=goal, moves=moves))).solve()
        assert path.cost == pytest.approx(geodesic(crs, transform, path.cells), rel=3e-6)
    found = answer(file, "--start", "0,0", "--goal", "6,7", "--spacing", "1")
    assert found["cost"] == pytest.approx(1 + 6 * math.sqrt(2))
    assert found["length_metres"] == pytest.approx(geodesic(crs, transform, found["cells"]), rel=3e-6)


def test_an_ascii_grid_in_degrees(tmp_path):
    transform = (0.1, 0, 5, 0, -0.1, 70)
    path = gw.load(
        written(tmp_path / "a.asc", np.ones((3, 3)), transform=transform), start=(0, 0), exits=(2, 2)
    ).solve()
    assert path.cost == pytest.approx(geodesic("EPSG:4326", transform, path.cells), rel=1e-6)


def test_rows_on_the_poles(tmp_path):
    file = written(tmp_path / "a.tif", np.ones((91, 180)), transform=(2, 0, -181, 0, -2, 91))
    distance = gw.load(file).grid.field((1, 0)).distance
    assert distance[90, 77] == pytest.approx(WGS_84.inv(0, 88, 0, -90)[2], rel=1e-5)
    assert distance[1, 90] == pytest.approx(WGS_84.inv(0, 88, 180, 88)[2], rel=1e-4)


@pytest.mark.parametrize(("left", "columns"), [(-180, 360), (0, 360), (-180.5, 361), (-0.5, 363)])
def test_all_longitudes_wrap(tmp_path, left, columns):
    file = written(tmp_path / "a.tif", np.ones((1, columns)), transform=(1, 0, left, 0, -1, 0.5))
    ends, degree = ("--start", "0,1", "--goal", "0,358"), WGS_84.inv(0, 0, 1, 0)[2]
    found = answer(file, *ends, "--out", tmp_path / "a.geojson")
    assert [found["cost"], found["length_metres"]] == pytest.approx([3 * degree] * 2)
    line = json.loads((tmp_path / "a.geojson").read_text())["features"][0]["geometry"]
    parts = line["coordinates"] if left < -90 else [line["coordinates"]]
    assert sum(abs(np.diff(part, axis=0)).sum() for part in parts) == pytest.approx(3)
    assert max(abs(np.array(part)).max() for part in parts) <= 180
    assert answer(file, *ends, "--no-wrap")["cost"] == pytest.approx(357 * degree)
    assert answer(file, *ends, "--spacing", "2")["cost"] == 6
    assert answer(file, "--metres", "--start", "-10.2,0", "--goal", "352.8,0")["steps"] == 3


@pytest.mark.parametrize(
    ("size", "columns", "steps"),
    [(0.008333, 43200, 1), (0.016667, 21600, 1), (0.0833, 4321, 0), (1 / 120, 43198, 43197), (0.1, 3598, 3597)],
)
def test_a_rounded_cell_size_still_spans_the_globe(tmp_path, size, columns, steps):
    maze = gw.load(written(tmp_path / "a.tif", np.ones((1, columns)), transform=(size, 0, -180, 0, -size, 0)))
    assert maze.grid.path((0, 0), (0, (columns - 1) % maze.grid.shape[1])).steps == steps


def test_a_mercator_world_wraps(tmp_path):
    side = math.tau * 6_378_137 / 64
    file = written(tmp_path / "a.tif", np.ones((64, 64)), "EPSG:3857", (side, 0, -32 * side, 0, -side, 32 * side))
    found = answer(file, "--start", "20,0", "--goal", "20,63", "--out", tmp_path / "a.geojson")
    line = json.loads((tmp_path / "a.geojson").read_text())["features"][0]["geometry"]
    assert found["steps"] == 1 and [len(part) for part in line["coordinates"]] == [2, 2]


@pytest.mark.parametrize(
    ("crs", "transform", "cause"),
    [
        ("EPSG:4326", (0.08, 0.06, 5, 0.06, -0.08, 50), "rotated"),
        ("EPSG:4326", UTM, "beyond a pole"),
        ("EPSG:6933", (30, 0, 0, 0, -30, 6e6), "distorts lengths by up to 50"),
        ("EPSG:4087", (30, 0, 0, 0, -30, 2.2e6), "distorts lengths by up to 6"),
        ("EPSG:32633", (600_000, 0, 500_000, 0, -30, 0), "distorts lengths"),
        ("ESRI:54009", (30, 0, -1.8e7, 0, -30, 9e6), "outside its projection"),
    ],
)
def test_a_raster_that_cannot_be_measured_needs_a_spacing(tmp_path, crs, transform, cause):
    file, ends = written(tmp_path / "a.tif", np.ones((2, 5)), crs, transform), ("--start", "0,0", "--goal", "0,2")
    result = solve(file, *ends)
    assert result.exit_code == 2 and cause in result.stderr and "--spacing" in result.stderr
    found = answer(file, *ends, "--spacing", "7")
    assert found["cost"] == 14
    expected = None if cause.startswith(("beyond", "outside")) else geodesic(crs, transform, found["cells"])
    assert found["length_metres"] == (expected and pytest.approx(expected, rel=1e-5))


def test_a_projection_within_the_limit_keeps_its_cell_size(tmp_path):
    file = written(tmp_path / "a.tif", np.ones((2, 5)), "EPSG:4087", (30, 0, 0, 0, -30, 1.8e6))
    assert gw.load(file).grid.spacing == (30, 30)


def test_ambiguous_seams_are_refused(tmp_path):
    with pytest.raises(gw.FormatError, match=r"same meridian.*wrap=False"):
        gw.load(written(tmp_path / "a.tif", [np.arange(1, 362)]))
    with pytest.raises(gw.FormatError, match=r"overlaps itself.*wrap=False"):
        gw.load(written(tmp_path / "a.tif", np.ones((1, 53)), transform=(7, 0, 0, 0, -7, 7)))


def test_any_angle_is_refused_by_name():
    result = solve(FAULTS / "degrees.tif", "--start", "0,0", "--goal", "0,3", "--any-angle")
    assert result.exit_code == 2 and "degrees or Mercator" in result.stderr


def test_an_older_pickle_keeps_its_crs():
    frame = gw.Frame.__new__(gw.Frame)
    frame.__setstate__({"affine": UTM, "height": 0, "stagger": None})
    assert frame.crs is None and restored_origin(frame=frame, crs="WKT").frame.crs == "WKT"


# 30 m cells: up by 0.1, and then down by 0.2.
HEIGHTS = [[-3, 0, -6]]
HILL_COST = 30 * (math.exp(0.35) + math.exp(0.35))
ENDS = {"start": (0, 0), "exits": (0, 2)}


@pytest.fixture
def friction(tmp_path):
    return written(tmp_path / "friction.tif", [[1, 1, 1]], "EPSG:32633", UTM)


def test_heights_in_each_form(tmp_path, friction):
    np.save(tmp_path / "a.npy", np.array(HEIGHTS, np.int16))
    (tmp_path / "a.csv").write_text("-3,0,-6\n")
    files = [
        tmp_path / "a.npy",
        tmp_path / "a.csv",
        written(tmp_path / "a.asc", HEIGHTS, "EPSG:32633", UTM),
        written(tmp_path / "a.tif", [[14, 20, 8]], "EPSG:32633", UTM, "uint8", scales=0.5, offsets=-10),
        written(tmp_path / "feet.tif", np.divide(HEIGHTS, 0.3048), "EPSG:32633", UTM, units="ft"),
        written(tmp_path / "vertical.tif", np.divide(HEIGHTS, 0.3048), "EPSG:32633+8228", UTM),
    ]
    for elevation in [*files, HEIGHTS]:
        assert gw.load(friction, elevation=elevation, **ENDS).solve().cost == pytest.approx(HILL_COST), elevation
    words = friction, "--start", "0,0", "--goal", "0,2", "--elevation", files[3]
    found = answer(*words, "--max-slope", "0.21")
    assert (found["cost"], found["length_metres"]) == pytest.approx((HILL_COST, 60))
    assert solve(*words, "--max-slope", "0.19").exit_code == 1
    assert "No such file" in (error := solve(*words[:-1], "gone.tif").stderr) and "gone.tif" in error


@pytest.mark.parametrize(
    "text",
    ["Heights;;\n;;\n\n-3;0,5;NA\n", '"V1","V2","V3"\n-3,0.5,NA\n', "A\tB\tC\n-3\t0,5\t\n", "Site, 2020\n-3,.5,\n"],
)
def test_a_table_of_heights_may_have_a_title_and_decimal_commas(tmp_path, friction, text):
    (tmp_path / "a.csv").write_text(text)
    np.testing.assert_equal(gw.load(friction, elevation=tmp_path / "a.csv").grid.elevation, [[-3, 0.5, np.nan]])


def test_heights_alone_are_not_read_as_costs(tmp_path):
    heights = written(tmp_path / "a.tif", HEIGHTS, "EPSG:32633", UTM)
    words = heights, "--start", "0,0", "--goal", "0,2", "--elevation", heights
    assert "--legend floor=all" in solve(*words).stderr
    assert answer(*words, "--legend", "floor=all")["cost"] == pytest.approx(HILL_COST)


def test_a_missing_height_is_a_wall(tmp_path, friction):
    (tmp_path / "a.csv").write_text("0,,0\n")
    for file in tmp_path / "a.csv", written(tmp_path / "a.tif", [[0, -9, 0]], "EPSG:32633", UTM, "int16", nodata=-9):
        assert gw.load(friction, elevation=file).grid.walls.tolist() == [[False, True, False]]
    (tmp_path / "a.csv").write_text("0;1;2\n0;1,5x;NA\n")
    with pytest.raises(gw.FormatError, match=r"'a.csv', line 2: '1,5x' is not a number"):
        gw.load(friction, elevation=tmp_path / "a.csv")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"values": [[0, 0]]}, "is 1×2 but the raster is 1×3"),
        ({"values": [HEIGHTS] * 2}, "'a.tif': it has 2 bands"),
        ({"crs": "EPSG:32634"}, "a different coordinate system"),
        ({"transform": (30, 0, 500_015, 0, -30, 4_000_000)}, "0.5 cells apart"),
        ({"units": "K"}, "not a known length"),
    ],
)
def test_heights_that_do_not_match(tmp_path, friction, change, cause):
    heights = written(tmp_path / "a.tif", **{"values": HEIGHTS, "crs": "EPSG:32633", "transform": UTM} | change)
    with pytest.raises(gw.FormatError, match=cause):
        gw.load(friction, elevation=heights)


def test_feet_are_not_mixed_with_metres(tmp_path):
    place = "EPSG:2222", (30, 0, 700_000, 0, -30, 500_000)
    feet = written(tmp_path / "feet.tif", [[1, 1, 1]], *place)
    with pytest.raises(gw.FormatError, match=r"in feet too, pass spacing=\(30.0, 30.0\).*\(9.144, 9.144\)"):
        gw.load(feet, elevation=written(tmp_path / "a.tif", HEIGHTS, *place))
    assert gw.load(feet, elevation=tmp_path / "a.tif", spacing=30, **ENDS).solve().cost == pytest.approx(HILL_COST)
    metres = written(tmp_path / "a.tif", np.multiply(HEIGHTS, 0.3048), *place, units="metre")
    assert gw.load(feet, elevation=metres, **ENDS).solve().cost == pytest.approx(HILL_COST)
    with pytest.raises(gw.FormatError, match="spacing is ambiguous"):
        gw.load(feet, elevation=metres, spacing=30)


def test_a_maze_takes_heights_and_keeps_them(tmp_path, friction):
    (tmp_path / "a.txt").write_text("S.E\n")
    hill = {"elevation": HEIGHTS, "spacing": 30}
    for maze in (
        gw.Maze.parse("S.E", **hill),
        gw.Maze.parse("S.E").replace(**hill),
        gw.load(tmp_path / "a.txt", **hill),
        gw.load(friction, **ENDS).replace(elevation=HEIGHTS),
    ):
        assert maze.replace(moves="king").solve().cost == pytest.approx(HILL_COST)
        steep = maze.replace(max_slope=0.15)
        assert steep.replace(moves="king").solve() is None
        assert steep.replace(max_slope=None).solve().cost == pytest.approx(HILL_COST)
        assert steep.replace(elevation=None).solve().cost == 60
    with pytest.raises(gw.FormatError, match=r"known size.*spacing"):
        gw.load(tmp_path / "a.txt", elevation=friction)
    with pytest.raises(gw.ArgumentError, match=r"not metres.*spacing"):
        gw.load(FAULTS / "ros_grey.yaml", elevation=np.zeros((2, 3)))
