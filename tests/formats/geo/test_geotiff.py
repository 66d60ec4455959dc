"""GeoTIFFs that rasterio writes, and the GeoJSON of routes across them."""

import json
import math
import pickle
import subprocess
import sys

import numpy as np
import pytest
import rasterio
from PIL import Image

import gridway as gw
from gridway.formats.geo.geojson import save_geojson
from gridway.puzzle.maze import origin_of

COSTS = [[1, -9, 3], [1, 2, 3]]
# The centre of the first cell is where zone 33's central meridian, 15° east, meets the equator.
PLACE = rasterio.Affine(30, 0, 499_985, 0, -40, 20)


def written(folder, values=COSTS, dtype="float32", **changes):
    bands = np.array(values, dtype, ndmin=3)
    profile = {"crs": "EPSG:32633", "transform": PLACE, "nodata": -9} | changes
    with rasterio.open(folder / "costs.tif", "w", "GTiff", *bands.shape[::-1], dtype=dtype, **profile) as raster:
        raster.write(bands)
    return folder / "costs.tif"


def solve(*words, **options):
    command = [sys.executable, "-m", "gridway", "solve", *map(str, words)]
    return subprocess.run(command, capture_output=True, check=True, **options).stdout


@pytest.mark.parametrize(
    "options", [{}, {"BIGTIFF": "YES"}, {"BIGTIFF": "YES", "ENDIANNESS": "BIG", "compress": "lzw"}]
)
def test_a_band_is_costs_on_cells_of_its_size(tmp_path, options):
    maze = gw.load(written(tmp_path, **options), start=(500_000, 0), exits=(500_060, 0), metres=True)
    maze = pickle.loads(pickle.dumps(maze))
    assert maze.grid.walls.tolist() == [[False, True, False], [False] * 3] and maze.grid.spacing == (40, 30)
    assert maze.solve().cost == 50 * 1.5 + 50 * 2.5
    assert maze.frame == gw.Frame(PLACE) and rasterio.CRS.from_wkt(maze.frame.crs).to_epsg() == 32633


def test_a_turned_raster_agrees_with_rasterio(tmp_path):
    turned = PLACE @ rasterio.Affine.scale(1, 0.75) @ rasterio.Affine.rotation(25)
    maze = gw.load(written(tmp_path, transform=turned))
    assert maze.grid.spacing == pytest.approx((30, 30))
    assert maze.frame.to_world((1, 2)) == pytest.approx(rasterio.transform.xy(turned, 1, 2), abs=1e-6)


def test_masks_scales_and_a_named_wall(tmp_path):
    file = written(tmp_path, [[math.nan, 4, 0, 6]], nodata=None)
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=True), rasterio.open(file, "r+") as raster:
        raster.scales, raster.offsets = [0.5], [1]
        raster.write_mask(np.array([[True, True, True, False]]))
    assert gw.load(file).grid.costs.tolist() == [[math.inf, 3, 1, math.inf]]
    assert gw.load(file, legend=gw.Legend(wall="0")).grid.walls.tolist() == [[True, False, True, True]]


def test_one_of_several_bands(tmp_path):
    file = written(tmp_path, [[[1, 1]], [[2, 2]]])
    with rasterio.open(file, "r+") as raster:
        raster.descriptions = "foot", "cart"
    assert gw.load(file, layer="cart").grid.costs.tolist() == gw.load(file, layer=2).grid.costs.tolist() == [[2, 2]]
    with pytest.raises(gw.FormatError, match=r"2 bands.* 1 'foot', 2 'cart'"):
        gw.load(file)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"transform": rasterio.Affine(30, 5, 0, 0, -30, 0)}, "sheared"),
        ({"nodata": None}, r"-9 at \(0, 1\) is not a valid cost.*wall='-9'"),
        ({"dtype": "complex64"}, "complex"),
    ],
)
def test_errors_name_their_cause(tmp_path, changes, message):
    with pytest.raises(gw.FormatError, match=message):
        gw.load(written(tmp_path, **changes))


def test_a_truncated_or_huge_file_is_refused(tmp_path):
    file = written(tmp_path, np.ones((50, 50)))
    file.write_bytes(file.read_bytes()[:5000])
    with pytest.raises(gw.FormatError, match="cut short"):
        gw.load(file)
    blocks = {"tiled": True, "blockxsize": 4096, "blockysize": 4096, "sparse_ok": True}
    rasterio.open(tmp_path / "vast.tif", "w", "GTiff", 40_000, 40_000, 1, None, PLACE, "uint8", **blocks).close()
    with pytest.raises(gw.LimitError):
        gw.load(tmp_path / "vast.tif")


def test_no_other_raster_is_opened(tmp_path):
    file = written(tmp_path)
    source = f"<SimpleSource><SourceFilename>{file}</SourceFilename></SimpleSource>"
    (tmp_path / "virtual.tif").write_text(
        f'<VRTDataset rasterXSize="3" rasterYSize="2"><VRTRasterBand band="1">{source}</VRTRasterBand></VRTDataset>'
    )
    with pytest.raises(gw.FormatError, match="not a valid GeoTIFF"):
        gw.load(tmp_path / "virtual.tif", format="geotiff")
    (tmp_path / "costs.tif.msk").write_text((tmp_path / "virtual.tif").read_text())
    with pytest.raises(gw.FormatError, match=r"'costs.tif.msk' beside it cannot be read: this is not a valid GeoTIFF"):
        gw.load(file)
    (tmp_path / "costs.tif.msk").unlink()
    (tmp_path / "system.wkt").write_text(rasterio.CRS.from_epsg(2263).to_wkt())
    (tmp_path / "costs.tif.aux.xml").write_text(f"<PAMDataset><SRS>{tmp_path / 'system.wkt'}</SRS></PAMDataset>")
    with pytest.raises(gw.FormatError, match=r"aux.xml' beside it cannot be read"):
        gw.load(file)
    overviews = f'<Metadata domain="OVERVIEWS"><MDI key="OVERVIEW_FILE">{file}</MDI></Metadata>'
    (tmp_path / "costs.tif.aux.xml").write_text(f"<PAMDataset>{overviews}</PAMDataset>")
    assert gw.load(file).grid.walls.sum() == 1
    with rasterio.open(file, "r+") as raster:
        raster.update_tags(ns="OVERVIEWS", OVERVIEW_FILE=str(tmp_path / "virtual.tif"))
    with pytest.raises(gw.FormatError, match="names another file"):
        gw.load(file)


def test_pictures_stay_pictures_and_need_no_extra(tmp_path, monkeypatch):
    pixels = np.array([[0, 255, 0], [0, 255, 0], [0, 255, 0]], np.uint8)
    Image.fromarray(pixels).save(tmp_path / "plain.tif")
    file = written(tmp_path, pixels, "uint8", nodata=None)
    monkeypatch.setitem(sys.modules, "rasterio", None)
    for maze in gw.load(tmp_path / "plain.tif"), gw.load(file, format="picture"), gw.load(file, threshold=99):
        assert maze.frame is None and np.array_equal(maze.grid.walls, pixels == 0)
    with pytest.raises(gw.FormatError, match=r"-m pip install rasterio$"):
        gw.load(file)


def test_the_command_writes_longitude_and_latitude(tmp_path):
    flags = ["--metres", "--start", "500000,0", "--goal", "500060,0", "--json", "--out", tmp_path / "route.geojson"]
    flags += ["--moves", "octile"]
    result = json.loads(solve("-", *flags, input=written(tmp_path).read_bytes()))
    assert (result["length_metres"], result["route_metres"][-1]) == (140, [500_060, 0])
    (feature,) = json.loads((tmp_path / "route.geojson").read_text())["features"]
    assert feature["geometry"]["type"] == "LineString" and feature["properties"]["cost"] == 280
    # The metres in a degree at the equator, times UTM's scale on its central meridian.
    east, north = 111_319.49 * 0.9996, 110_574.28 * 0.9996
    expected = [(15 + x / east, y / north) for x, y in [(0, 0), (0, -40), (30, -40), (60, -40), (60, 0)]]
    assert feature["geometry"]["coordinates"] == pytest.approx(np.array(expected), abs=2e-8)


def test_feet_are_not_called_metres(tmp_path):
    result = json.loads(solve(written(tmp_path, crs="EPSG:2263"), "--start", "0,0", "--goal", "1,0", "--json"))
    assert result["length_feet"] == 40 and "length_metres" not in result


def test_geometries(tmp_path):
    def geometry(points, **changes):
        save_geojson(tmp_path / "route.geojson", origin_of(gw.load(written(tmp_path, **changes))), points, {})
        return json.loads((tmp_path / "route.geojson").read_text())["features"][0]["geometry"]

    assert geometry(None) is None
    assert geometry([(0, 0)])["coordinates"] == [[15, 0], [15, 0]]
    assert len(geometry([(0, 0), (0.5, 64)])["coordinates"]) == 5
    cut = geometry([(0, 0), (0, 2)], crs="EPSG:32660", transform=rasterio.Affine(30, 0, 833_950, 0, -40, 20))
    west, east = cut["coordinates"]
    assert cut["type"] == "MultiLineString" and 179.9 < west[0][0] < west[1][0] == 180 == -east[0][0] > -east[1][0]
    with pytest.raises(gw.ArgumentError, match="place on Earth"):
        geometry([(0, 0)], crs=None)
