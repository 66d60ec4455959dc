"""`gridway field` gives the same right totals in memory, in chunks and on a cluster."""

import json
import math
import os
from pathlib import Path

import numpy as np
import pytest
import rasterio
from click.testing import CliRunner
from PIL import Image

import gridway as gw
from gridway.cli.app import app
from gridway.formats.geo.large import Band
from tests.support.field_command import TILED, UTM, field, friction, naive_totals, read, write_raster

STARTS = "--start 30,0 --start 2,0"
GLOBE = {"crs": "EPSG:4326", "transform": rasterio.Affine(7.2, 0, -180, 0, -4, 74)}
W = math.inf


@pytest.mark.parametrize("layout", [TILED, {"blockysize": 3, "compress": "deflate"}, {"bigtiff": "yes"}])
def test_totals_and_zones_agree_with_a_naive_search(either_way, layout):
    write_raster("f.tif", costs := friction(), **layout)
    said = field(f"f.tif {STARTS} --out t.tif --nearest z.tif")
    each = np.array([naive_totals(costs, source) for source in ((30, 0), (2, 0))])
    is_reached = np.isfinite(best := each.min(axis=0))
    np.testing.assert_allclose(read("t.tif"), best, rtol=1e-12)
    assert (read("z.tif") == np.where(is_reached, each.argmin(axis=0), -1)).all()
    assert said.startswith(f"{is_reached.sum():,} of 1,850 cells reached from 2 sources, largest total ")
    for name, dtype in ("t.tif", "float64"), ("z.tif", "int32"):
        with rasterio.open(name) as raster:
            assert (raster.crs, raster.transform, raster.nodata) == (UTM["crs"], UTM["transform"], -1)
            assert (raster.dtypes[0], raster.block_shapes[0], raster.compression.name) == (dtype, (256, 256), "zstd")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("place", "flags"),
    [
        (UTM, "--limit 1500"),
        (UTM, "--moves sixteen"),
        (UTM, "--moves knight --charge entered"),
        (UTM, "--moves orthogonal --charge entered --spacing 2,3 -j 1"),
        (UTM, "--corners never --wrap"),
        (UTM, "--moves king --wrap-axis rows"),
        (UTM, "--elevation dem.tif --max-slope 0.4"),
        (UTM, "--elevation dem.npy"),
        (GLOBE, ""),
        (GLOBE, "--no-wrap --elevation dem.tif"),
    ],
)
def test_chunks_agree_with_memory_and_with_solve(chunked, place, flags):
    write_raster("f.tif", friction(), **place)
    write_raster("dem.tif", heights := 2 * friction(seed=1), **place)
    np.save("dem.npy", heights)
    field(f"f.tif {STARTS} {flags} --out memory.npy")
    chunked()
    field(f"f.tif {STARTS} {flags} --out chunks.npy")
    totals = np.load("chunks.npy")
    np.testing.assert_allclose(totals, np.load("memory.npy"), rtol=1e-12)
    if "--limit" in flags:
        assert 1400 < totals[totals < W].max() <= 1500
        return
    goal = np.unravel_index(np.where(totals < W, totals, 0).argmax(), totals.shape)
    solved = CliRunner().invoke(app, f"solve f.tif {STARTS} {flags} --goal {goal[0]},{goal[1]} --json")
    assert json.loads(solved.stdout)["cost"] == pytest.approx(totals[goal], rel=1e-9) != 0


def test_a_repeated_meridian_is_written_twice(either_way):
    costs = friction((9, 21))
    costs[:, -1] = costs[:, 0]
    write_raster("f.tif", costs, crs="EPSG:4326", transform=rasterio.Affine(18, 0, -189, 0, -10, 45))
    field("f.tif --start 4,20 --out t.tif --nearest z.npy")
    totals = read("t.tif")
    assert totals.shape == np.load("z.npy").shape == (9, 21)
    assert totals[4, 0] == 0
    assert (totals[:, 0] == totals[:, -1]).all()


def test_a_whole_total_is_not_rounded(either_way):
    write_raster("f.tif", [[1, 2**24 + 1, 2]], "int32")
    field("f.tif --start 0,0 --spacing 1 --charge entered --out t.tif")
    assert read("t.tif").tolist() == [[0, 2**24 + 1, 2**24 + 3]]


def test_masks_sidecars_and_the_legend_hold_in_every_window(either_way):
    classes = np.random.default_rng(0).choice([10, 10, 20, 20, 20, 30, 99], (37, 50))
    classes[:, 0] = 10
    write_raster("f.tif", [classes * 0, classes], "uint8", **TILED)
    is_seen = ~np.isnan(friction())
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=False), rasterio.open("f.tif", "r+") as raster:
        raster.write_mask(is_seen)
    nodata = '<PAMRasterBand band="2"><NoDataValue>99</NoDataValue></PAMRasterBand>'
    Path("f.tif.aux.xml").write_text(f"<PAMDataset>{nodata}</PAMDataset>")
    field("f.tif --layer 2 --legend cost=10:1,20:2.5 --legend wall=30 --start 2,0 --out t.tif")
    costs = np.select([~is_seen, classes == 10, classes == 20], [W, 1, 2.5], W)
    np.testing.assert_allclose(read("t.tif"), naive_totals(costs, (2, 0)), rtol=1e-12)
    assert "not to 20,30;" in field("f.tif --layer 2 --legend cost=10:1 --start 2,0 --out t.tif", 2)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cell", "value", "said"),
    [
        ((33, 40), -5, "-5 at (33, 40) is not a valid cost"),
        ((36, 40), 0, "may be an empty border"),
        ((20, 49), 0, "may be an empty border"),
        ((33, 40), np.finfo(np.float32).max, "3.40282e+38 at (33, 40) is probably an undeclared nodata value"),
        ((33, 40), 3.4e38, "probably an undeclared nodata value"),
        ((33, 40), np.finfo(np.float32).min, "is not a valid cost"),
    ],
)
def test_a_suspect_cell_is_found_in_any_window(either_way, cell, value, said):
    costs = np.full((37, 50), 2.0)
    costs[cell] = value
    write_raster("f.tif", costs, **TILED)
    error = field("f.tif --start 0,0 --out t.tif", 2)
    assert said in error
    advice = error.partition("pass ")[2].split(",")[0]
    assert field(f"f.tif --start 0,0 --out t.tif {advice}").startswith("1,849 of")


def test_ambiguity_is_judged_on_the_whole_raster(either_way):
    costs = np.ones((37, 50))
    costs[16, 16] = 0  # On the edge of a window alone.
    write_raster("f.tif", costs, **TILED)
    assert "only 0 and 1" in field("f.tif --start 0,0 --out t.tif", 2)
    costs[36, 49] = 2
    write_raster("f.tif", costs, **TILED)
    assert field("f.tif --start 0,0 --out t.tif").startswith("1,850 of")


def test_a_damaged_file_is_named(either_way):
    write_raster("f.tif", friction(), **TILED)
    Path("f.tif").write_bytes(Path("f.tif").read_bytes()[:6000])
    assert "f.tif: this is not a valid GeoTIFF; it may be damaged or cut short" in field(
        "f.tif --start 0,0 --out t.tif", 2
    )


def test_no_other_raster_is_opened(either_way):
    write_raster("f.tif", [[2, 3]])
    source = "<SimpleSource><SourceFilename>f.tif</SourceFilename></SimpleSource>"
    virtual = (
        f'<VRTDataset rasterXSize="2" rasterYSize="1"><VRTRasterBand band="1">{source}</VRTRasterBand></VRTDataset>'
    )
    for name in "v.tif", "f.tif.msk":
        Path(name).write_text(virtual)
    assert "not a valid GeoTIFF" in field("v.tif --format geotiff --start 0,0 --out t.tif", 2)
    assert "'f.tif.msk' beside it cannot be read" in field("f.tif --start 0,0 --out t.tif", 2)


def test_each_strip_is_decoded_once(chunked, monkeypatch):
    chunked()
    write_raster("f.tif", friction(), blockysize=2, compress="deflate")
    rows, original = [], Band.read
    monkeypatch.setattr(Band, "read", lambda band, at: rows.extend(range(37)[at[0]]) or original(band, at))
    field(f"f.tif {STARTS} --out t.tif")
    assert sorted(rows) == [0, *range(37)]  # One cell is read first, for its type.


def test_a_raster_too_large_for_memory_points_to_field():
    blocks = {"tiled": True, "sparse_ok": True, "bigtiff": "yes", "dtype": "float32"}
    rasterio.open("world.tif", "w", "GTiff", 43_200, 17_400, 1, **UTM, **blocks).close()
    result = CliRunner().invoke(app, "solve world.tif --start 0,0 --goal 1,1")
    assert result.exit_code == 2
    assert "17400×43200 is past the limit of 536,870,912 cells; `gridway field`" in result.output
    assert "--breaks needs the whole raster in memory" in field("world.tif --start 0,0 --breaks 1 --out t.tif", 2)
    assert "a picture needs the whole raster in memory" in field("world.tif --start 0,0 --out t.png", 2)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no sysconf")
def test_a_raster_too_large_for_this_machine_points_to_field(monkeypatch):
    write_raster("f.tif", friction())
    monkeypatch.setattr(os, "sysconf", lambda name: 100)
    with pytest.raises(gw.LimitError, match="not enough memory for 37×50 cells; `gridway field`"):
        gw.load("f.tif")


@pytest.mark.external
def test_on_a_cluster(cluster):
    write_raster("dem.tif", friction(seed=1))
    for layout in TILED, {"blockysize": 2}:
        write_raster("f.tif", friction(), **layout)
        flags = f"f.tif {STARTS} --start 5,70 --snap --elevation dem.tif"
        field(f"{flags} --out here.npy --nearest zones.npy")
        field(f"{flags} --out t.tif --nearest z.tif --scheduler {cluster.scheduler_address}")
        np.testing.assert_allclose(read("t.tif"), np.load("here.npy"), rtol=1e-12)
        assert (read("z.tif") == np.load("zones.npy")).all()
    write_raster("f.tif", [[2, -2]])
    assert "-2 at (0, 1)" in field(f"f.tif --start 0,0 --out t.tif --scheduler {cluster.scheduler_address}", 2)


@pytest.mark.parametrize(
    ("text", "flags", "totals", "zones"),
    [
        ("S.#E", "", [0, 1, W, W], [0, 0, -1, -1]),
        ("S...E", "--start 0,4 --start 0,4 --start 0,1", [1, 0, 1, 1, 0], [2, 2, 2, 0, 0]),
        ("S...E", "--limit 2", [0, 1, 2, W, W], [0, 0, 0, -1, -1]),
        ("a.SA.", "--legend keys=a,doors=A", [2, 1, 0, 5, 6], [0] * 5),
        ("a.SA.", "--legend keys=a,doors=A --limit 5", [2, 1, 0, 5, W], [0, 0, 0, 0, -1]),
        ("S#.#.", "--breaks 1", [0, 1, 2, W, W], [0, 0, 0, -1, -1]),
    ],
)
def test_a_maze_keeps_its_rules(text, flags, totals, zones):
    Path("m.txt").write_text(text)
    field(f"m.txt {flags} --out t.npy --nearest z.npy")
    assert (np.load("t.npy").tolist(), np.load("z.npy").tolist()) == ([totals], [zones])


def test_three_dimensions():
    np.save("m.npy", costs := np.random.default_rng(0).uniform(1, 2, (3, 4, 20)))
    field("m.npy --start 1,2,3 --out t.npy")
    assert (np.load("t.npy") == gw.Grid(costs=costs).field((1, 2, 3)).distance).all()
    assert "write this one as .npy" in field("m.npy --start 1,2,3 --out t.tif", 2)


def test_a_picture_and_json():
    write_raster("f.tif", [[2, 2, math.nan, 2]])
    summary = json.loads(field("f.tif --start 0,0 --out t.png --nearest z.tif --json"))
    assert (summary["reached"], summary["largest"], summary["sources"]) == (2, 60, [[0, 0]])
    maze = gw.load("f.tif", start=(0, 0))
    gw.draw(maze, field=maze.field()).save("drawn.png")
    with Image.open("t.png") as written_picture, Image.open("drawn.png") as drawn:
        assert written_picture.tobytes() == drawn.tobytes()


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("m.txt --goal 0,1 -o t.npy", "does not take --goal"),
        ("m.txt --no-exit -o t.npy", "does not take --no-exit"),
        ("m.txt", "name a file for the totals"),
        ("m.txt --start 0,0 --sources s.csv -o t.npy", "not both"),
        ("m.txt --scheduler 127.0.0.1:1 -o t.npy", "--scheduler needs a GeoTIFF"),
        ("m.txt --limit -1 -o t.npy", "--limit"),
        ("f.tif -o t.npy", "pass --sources FILE or --start ROW,COL"),
        ("f.tif --start 0,0 --radius 2 -o t.npy", "apply only to ROS maps"),
        ("f.tif --start 0,0 --elevation none.tif -o t.npy", "none.tif: No such file"),
        ("f.tif --start 0,0 --elevation f.tif -o t.npy", "--legend floor=all"),
        ("none.tif --start 0,0 -o t.npy", "none.tif: No such file"),
    ],
)
def test_usage(either_way, flags, said):
    Path("m.txt").write_text("S.E")
    write_raster("f.tif", [[2, 3]])
    assert said in field(flags, 2)


@pytest.mark.parametrize(("void", "dtype"), [(-32768, "int16"), (-9999, "float32"), (-3.4028235e38, "float32")])
def test_an_undeclared_nodata_height_is_refused(either_way, void, dtype):
    heights = np.full((20, 20), 100.0)
    heights[18, 17] = void
    write_raster("f.tif", np.full((20, 20), 2))
    write_raster("h.tif", heights, dtype)
    arguments = "f.tif --start 0,0 --elevation h.tif -o t.npy"
    assert "at (18, 17) is probably an undeclared nodata value" in field(arguments, 2)
    write_raster("h.tif", heights, dtype, nodata=float(np.array(void, dtype)))
    assert field(arguments).startswith("399 of 400 cells")


@pytest.mark.filterwarnings("ignore:Dataset has no geotransform")
def test_friction_with_no_georeference_is_not_taken_for_a_picture():
    write_raster("f.tif", [[200, 200, 1], [200, 1, 1]], crs=None, transform=None)
    assert "may be costs or shades of grey" in field("f.tif --start 0,0 -o t.npy", 2)
    assert field("f.tif --format picture --start 0,0 -o t.npy").startswith("3 of 6 cells")
