"""Rasters as GIS programs leave them: classes, masks, sidecars, empty borders and ASCII grids."""

import math
import shlex
from pathlib import Path

import numpy as np
import pytest
import rasterio
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from rasterio.enums import ColorInterp

import gridway as gw
from gridway.cli.app import app
from gridway.grid.grid import engine_of

FAULTS = Path(__file__).parents[1] / "faults"
W = math.inf
PLACE = rasterio.Affine(30, 0, 500_000, 0, -30, 60)
ENDS = "--start 0,0 --goal 0,2"
HEADER = "ncols 3\nnrows 2\nxllcorner 500000\nyllcorner 0\ncellsize 30\nNODATA_value -9999\n"
CELLS = "1 -9999 0.1\n4 5 6\n"


def written(file, values, dtype="float32", driver="GTiff", **changes):
    bands = np.array(values, dtype, ndmin=3)
    profile = {"crs": "EPSG:32633", "transform": PLACE} | changes
    with rasterio.open(file, "w", driver, *bands.shape[::-1], dtype=dtype, **profile) as raster:
        raster.write(bands)
    return file


def costs(file, layer=None, **legend):
    return gw.load(file, layer=layer, legend=gw.Legend(**legend)).grid.costs.tolist()


def solve(file, flags):
    result = CliRunner().invoke(app, ["solve", str(file), *shlex.split(flags)])
    return result.exit_code, result.output


@pytest.mark.parametrize(
    ("name", "flags", "status", "said"),
    [
        ("two_wall_classes.tif", f"{ENDS} --legend wall=1,2 --moves octile", 0, "6 steps, cost 300"),
        ("two_wall_classes.tif", f"{ENDS} --legend cost=1,2:2,5:1", 0, "2 steps, cost 30,"),
        ("two_wall_classes.tif", f"{ENDS} --legend cost=5:1", 2, "wall=1,2, or a cost for each, like costs=1:1,2:2"),
        ("float_alpha.tif", "--start 1,0 --goal 1,4", 1, "No route"),
        ("sidecar.tif", ENDS, 1, "No route"),
        ("zero_border.tif", "--start 20,15 --goal 238,8", 2, "--legend wall=0, and if they really cost 0, costs=0:0"),
        ("zero_border.tif", "--start 20,15 --goal 238,8 --legend wall=0", 0, "cost 97359.9"),
        ("zero_border.tif", "--start 20,15 --goal 238,8 --legend costs=0:0 --moves octile", 0, "cost 582"),
        ("diagonal_river.tif", "--start 0,0 --goal 3,3", 0, "cost 42.42"),
        ("diagonal_river.tif", "--start 0,0 --goal 3,3 --moves octile", 1, "No route"),
        ("diagonal_river.tif", "--start 0,0 --goal 3,3 --corners one", 1, "No route"),
        ("esri.asc", "--start 0,0 --goal 2,2", 0, "cost 204.85"),
    ],
)
def test_the_command(name, flags, status, said):
    code, output = solve(FAULTS / name, flags)
    assert code == status and said in output, output


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--key a=500015,45 --door a=500105,45", "5 steps"),
        ("--portal 500045,45:500135,45:1", "1 step"),
        ("--one-way-portal 500135,45:500045,45:1", "3 steps"),
        ("--deadline 500075,45=1", "No route"),
        ("--key a=0,0", "(0, 0) m is outside the map"),
    ],
)
def test_every_flag_follows_metres(tmp_path, flags, said):
    file = written(tmp_path / "row.tif", [[1] * 5])
    assert said in solve(file, f"--metres --start 500045,45 --goal 500135,45 {flags}")[1]


CLASSES = st.sampled_from([1, 2, 12, 21, 100])


@given(
    st.lists(CLASSES, min_size=1, max_size=8),
    st.sets(CLASSES),
    st.lists(st.sampled_from([0.1, 1, 7, W]), min_size=5, max_size=5),
    st.sampled_from(["uint8", "int16", "int64", "float32", "float64"]),
)
def test_walls_and_classes_agree_with_a_lookup(tmp_path, row, walls, values, dtype):
    table = dict(zip([1, 2, 12, 21, 100], values, strict=True))
    file, wall = written(tmp_path / "cover.tif", [row], dtype), ",".join(map(str, walls))
    assert costs(file, wall=wall) == [[W if cell in walls else cell for cell in row]]
    assert costs(file, wall=wall, costs=table) == [[W if cell in walls else table[cell] for cell in row]]


def test_numbers_are_compared_in_the_bands_own_type(tmp_path):
    assert costs(written(tmp_path / "a.tif", [[0.1, 2.5, 30]]), wall="0.1", floor="30") == [[W, 2.5, 1]]
    assert costs(written(tmp_path / "b.tif", [[255, 1]], "uint8"), wall="-1,257,1.5") == [[255, 1]]
    with pytest.raises(gw.ArgumentError, match="only numbers"):
        costs(tmp_path / "b.tif", wall="#")


@pytest.mark.parametrize(("dtype", "kept"), [("float32", "f"), ("uint16", "f"), ("int32", "d"), ("float64", "d")])
def test_single_precision_is_kept(tmp_path, dtype, kept):
    assert engine_of(gw.load(written(tmp_path / "a.tif", [[1, 2]], dtype)).grid).terrain.costs.dtype == kept


@pytest.mark.parametrize("dtype", ["uint8", "int16", "uint32", "float32", "float64"])
@pytest.mark.parametrize("count", [1, 2])
def test_alpha_masks_beside_nodata(tmp_path, dtype, count):
    file = written(tmp_path / "a.tif", [[[5, 6, 7]]] * count + [[[1, 0, 100]]], dtype, nodata=7)
    with rasterio.open(file, "r+") as raster:
        raster.colorinterp = [ColorInterp.gray, *[ColorInterp.undefined] * (count - 1), ColorInterp.alpha]
    assert costs(file, layer=count) == [[5, W, W]]


def test_a_mask_beside_the_file_adds_to_nodata(tmp_path):
    file = written(tmp_path / "a.tif", [[[5, 6, 7]], [[1, 2, 3]]], nodata=7)
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=False), rasterio.open(file, "r+") as raster:
        raster.write_mask(np.array([[True, False, True]]))
    assert (costs(file, 1), costs(file, 2)) == ([[5, W, W]], [[1, W, 3]])
    written(tmp_path / "a.tif.msk", [[[255, 0, 255]], [[0, 255, 255]]], "uint8")
    assert costs(file, 2) == [[W, 2, 3]]
    written(tmp_path / "a.tif.msk", [[255, 0]], "uint8")
    with pytest.raises(gw.FormatError, match="do not match"):
        costs(file, 1)


@pytest.mark.parametrize(
    ("xml", "expected"),
    [
        ('<PAMRasterBand band="1"><NoDataValue>6.0E+00</NoDataValue></PAMRasterBand>', [5, W, 7]),
        ('<PAMRasterBand band="1"><Scale>2</Scale><Offset>1</Offset></PAMRasterBand>', [11, 13, W]),
        ('<Metadata><MDI key="NODATA_VALUES">5</MDI></Metadata>', [W, 6, W]),
    ],
)
def test_settings_beside_the_file(tmp_path, xml, expected):
    file = written(tmp_path / "a.tif", [[5, 6, 7]], nodata=7)
    (tmp_path / "a.tif.aux.xml").write_text(f"<PAMDataset>{xml}</PAMDataset>")
    assert costs(file) == [expected]
    (tmp_path / "a.tif.aux.xml").write_text(f"<PAMDataset>{xml}")
    with pytest.raises(gw.FormatError, match="beside it cannot be read"):
        costs(file)


def test_a_georeference_beside_the_file_wins_as_in_gdal(tmp_path):
    file, wkt = written(tmp_path / "a.tif", [[5, 6]]), rasterio.CRS.from_epsg(2263).to_wkt()
    xml = f"<PAMDataset><SRS>{wkt}</SRS><GeoTransform>7, 2, 0, 9, 0, -2</GeoTransform></PAMDataset>"
    (tmp_path / "a.tif.aux.xml").write_text(xml)
    with rasterio.open(file) as raster:
        assert gw.load(file).frame == gw.Frame(raster.transform) == gw.Frame((2, 0, 7, 0, -2, 9))
    assert "2 ft" in solve(file, "--start 0,0 --goal 0,1")[1]


@pytest.mark.parametrize("cell", [(0, 1), (2, 1), (1, 0), (1, 2)])
def test_only_unexplained_zeros_on_an_edge_ask(tmp_path, cell):
    values = np.array([[2, 2, 2], [2, 0, 2], [2, 2, 2]])
    assert costs(written(tmp_path / "a.tif", values)) == values.tolist()
    values[cell] = 0
    assert costs(written(tmp_path / "a.tif", values, nodata=-1)) == values.tolist()
    file = written(tmp_path / "a.tif", values)
    with pytest.raises(gw.FormatError, match=r"wall='0'.*costs=\{0: 0\}"):
        costs(file)
    assert costs(file, costs={0: 0}) == costs(file, costs="digits") == values.tolist()


@pytest.mark.parametrize(
    "text",
    [
        HEADER + CELLS,
        "\ufeff" + (HEADER.upper() + CELLS).replace("\n", "\r\n").replace(" ", "\t"),
        "Friction, 2020\n\n" + HEADER + "\n" + CELLS.replace("\n", " ").replace(".", ",").strip(),
        HEADER.replace("corner 500000", "center 500015").replace("corner 0", "center 15") + CELLS,
        HEADER.replace("cellsize 30", "dx 30\ndy 30") + CELLS.replace("-9999", "nan"),
        HEADER + CELLS.replace("-9999", "inf"),
    ],
)
@pytest.mark.parametrize("name", ["a.asc", "a.txt", "a.csv"])
def test_ascii_grids(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert costs(tmp_path / name) == [[1, W, 0.1], [4, 5, 6]] and gw.load(tmp_path / name).frame == gw.Frame(PLACE)


@pytest.mark.parametrize("first", [math.nan, -9, 3])
def test_one_raster_reads_alike_in_both_formats(tmp_path, first):
    values = [[first, 0.1, -9], [4, 5, 6]]
    tiff, text = (
        gw.load(written(tmp_path / name, values, driver=driver, nodata=-9))
        for name, driver in (("a.tif", "GTiff"), ("a.asc", "AAIGrid"))
    )
    assert np.array_equal(tiff.grid.costs, text.grid.costs)
    assert engine_of(text.grid).terrain.costs.dtype == np.float32
    assert tiff.frame == text.frame and "30 m" in solve(tmp_path / "a.asc", "--start 1,0 --goal 1,1")[1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + CELLS.replace("5", "NA"), "line 8: 'NA' is not a number"),
        (HEADER + CELLS + "7\n", "2 rows of 3 cells, but 7 cells follow"),
        (HEADER + CELLS[:-3], "but 5 cells follow"),
        (HEADER.replace("cellsize 30\n", "") + CELLS, "needs a cellsize"),
        (HEADER.replace("yllcorner", "yllcenter") + CELLS, "needs xllcorner and yllcorner"),
        (HEADER.replace("_value", "") + CELLS, "line 6: 'nodata' is not one of"),
        (HEADER.replace("nrows 2", "nrows 99999999999") + CELLS, "limit"),
        ("north: 60\nsouth: 0\neast: 90\nwest: 0\nrows: 2\ncols: 3\n" + CELLS, "GRASS ASCII grid"),
    ],
)
def test_damaged_ascii_grids_are_named(tmp_path, text, message):
    (tmp_path / "a.asc").write_text(text)
    with pytest.raises(gw.GridwayError, match=message):
        gw.load(tmp_path / "a.asc")


@pytest.mark.parametrize(
    ("suffix", "text", "message"),
    [
        (".prj", rasterio.CRS.from_epsg(4326).to_wkt(version="WKT1_ESRI"), "a longitude"),
        (".prj", rasterio.CRS.from_epsg(4326).to_wkt(version="WKT2_2019"), "a longitude"),
        (".prj", "UTM, probably", "not a coordinate system"),
        (".asc.aux.xml", '<PAMDataset><PAMRasterBand band="1"><Scale>x</Scale></PAMRasterBand></PAMDataset>', "'x'"),
    ],
    ids=["esri", "wkt2", "words", "scale"],
)
def test_no_sidecar_is_silently_ignored(tmp_path, suffix, text, message):
    (tmp_path / "a.asc").write_text(HEADER + CELLS)
    (tmp_path / f"a{suffix}").write_text(text)
    with pytest.raises(gw.FormatError, match=message):
        gw.load(tmp_path / "a.asc")


def test_a_text_maze_may_be_named_asc(tmp_path):
    (tmp_path / "a.asc").write_text("S.E\n")
    assert gw.load(tmp_path / "a.asc").solve().steps == 2


def test_a_mask_of_0_and_1_asks(tmp_path):
    file = written(tmp_path / "mask.tif", np.array([[0, 1, 0], [0, 0, -1]]), nodata=-1)
    with pytest.raises(gw.FormatError, match=r"only 0 and 1.*wall='1'.*wall='0'.*costs='digits'"):
        costs(file)
    assert costs(file, wall="1", floor="0") == [[1, math.inf, 1], [1, 1, math.inf]]
    assert costs(file, wall="0", floor="1") == [[math.inf, 1, math.inf], [math.inf] * 3]
    assert costs(file, costs="digits") == [[0, 1, 0], [0, 0, math.inf]]
