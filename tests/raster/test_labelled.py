"""`cost_distance` on xarray's DataArrays."""

import dask.array as da
import numpy as np
import pyproj
import pytest
import rasterio
import rioxarray
import xarray as xr

import gridway as gw

RANDOM = np.random.default_rng(5)
FRICTION, HEIGHTS = RANDOM.uniform(1, 4, (5, 7)), RANDOM.uniform(-9, 9, (5, 7))
YS, XS = 4e6 - 20 * np.arange(5), 5e5 + 30 * np.arange(7)
SOURCES = [(0, 5), (3, 1)]
PLAIN = gw.cost_distance(FRICTION, SOURCES, spacing=(20, 30))
WGS_84 = pyproj.Geod(ellps="WGS84")


def raster(values=FRICTION, **coords):
    coords = coords or {"y": YS, "x": XS}
    return xr.DataArray(values, coords, list(coords))


def source_mask():
    mask = raster(np.zeros((5, 7), bool))
    mask.values[tuple(np.transpose(SOURCES))] = True
    return mask


@pytest.mark.parametrize("ys", [YS, YS[::-1], YS.astype(np.float32), YS.astype(np.uint32)])
def test_the_spacing_comes_from_the_coordinates(ys):
    friction = raster(y=ys, x=XS)
    found = gw.cost_distance(friction.expand_dims(band=[1]), SOURCES)
    xr.testing.assert_equal(found.distance, friction.copy(data=PLAIN.distance))
    xr.testing.assert_equal(found.nearest, friction.copy(data=PLAIN.nearest))


def test_no_coordinates_mean_one_and_a_given_spacing_wins():
    assert gw.cost_distance(xr.DataArray(np.ones((2, 3))), (0, 0)).distance[0, 2] == 2
    uneven = raster(y=YS, x=[0, 1, 2, 3, 5, 6, 7])
    assert np.array_equal(gw.cost_distance(uneven, SOURCES, spacing=(20, 30)).distance, PLAIN.distance)


@pytest.mark.parametrize("chunks", [None, 3])
def test_degrees_in_either_order(chunks):
    friction = raster(lat=(70 - np.arange(5) / 120).astype(np.float32), lon=(170 + np.arange(7) / 120).astype("f4"))
    mask = friction.copy(data=source_mask().values)
    friction = friction.chunk(chunks) if chunks else friction
    found, turned = gw.cost_distance(friction, mask), gw.cost_distance(friction.T, mask)
    assert isinstance(turned.distance.data, da.Array if chunks else np.ndarray)
    xr.testing.assert_allclose(turned.distance, found.distance.T)
    xr.testing.assert_equal(turned.nearest, 1 - found.nearest.T)  # A mask counts in the array's own order.
    step = WGS_84.inv(0, 70, 1 / 120, 70)[2]
    assert found.distance.values[0, 6] == pytest.approx(step * FRICTION[0, 5:].mean(), rel=3e-4)
    xr.testing.assert_allclose(gw.cost_distance(friction.T, np.fliplr(SOURCES)).distance, turned.distance)


def test_each_way_to_say_degrees():
    bare = raster(np.ones((2, 3)), y=[60.0, 59.9], x=[179.9, -180.0, -179.9])
    mapping = xr.DataArray(0, attrs={"grid_mapping_name": "latitude_longitude"})
    for friction in (
        bare.rio.write_crs(4326) * 1,
        bare.rio.write_crs(4326, grid_mapping_name="projection"),
        bare.assign_attrs(crs="+init=epsg:4326"),
        bare.assign_attrs(crs=pyproj.CRS(4326)),
        bare.assign_coords(crs=mapping),
        bare.rename(y="Latitude", x="Longitude"),
        bare.assign_coords(y=bare.y.assign_attrs(units="degrees_north"), x=bare.x.assign_attrs(units="degrees_east")),
        xr.DataArray(bare.values, {"lat": ("j", bare.y.values), "lon": ("i", bare.x.values)}, ("j", "i")),
    ):
        distance = gw.cost_distance(friction, (0, 0)).distance.values
        assert distance[0, 2] == pytest.approx(WGS_84.inv(0, 60, 0.2, 60)[2], rel=1e-6)


@pytest.mark.parametrize("columns", [36, 37])
@pytest.mark.parametrize("chunks", [None, 10])
def test_all_longitudes_wrap(columns, chunks):
    friction = raster(np.ones((1, columns)), lat=[0], lon=10 * np.arange(columns))
    friction = friction.chunk(chunks) if chunks else friction
    steps = np.minimum(np.arange(columns), 36 - np.arange(columns)) * WGS_84.inv(0, 0, 10, 0)[2]
    assert gw.cost_distance(friction, (0, 36 * (columns - 36))).distance.values[0] == pytest.approx(steps)
    assert gw.cost_distance(friction, (0, 0), wrap=False).distance.values[0, 35] == pytest.approx(35 * steps[1])


def test_kilometres_in_a_crs_of_metres():
    friction = raster(y=YS / 1000, x=XS / 1000).rio.write_crs(32633)
    friction.x.attrs["units"] = friction.y.attrs["units"] = "km"
    assert gw.cost_distance(friction, SOURCES).distance.values == pytest.approx(PLAIN.distance)


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning:rioxarray")
@pytest.mark.parametrize("options", [{}, {"masked": True}, {"mask_and_scale": True}, {"chunks": {"x": 2}}])
def test_from_a_file_to_a_file(tmp_path, options):
    place = {"crs": "EPSG:32633", "transform": rasterio.Affine(30, 0, 5e5, 0, -20, 4e6)}
    with rasterio.open(tmp_path / "a.tif", "w", "GTiff", 4, 1, 1, dtype="uint8", nodata=0, **place) as file:
        file.write(np.array([[[10, 255, 0, 10]]], np.uint8))
        file.scales, file.offsets = [0.5], [1]
    with rioxarray.open_rasterio(tmp_path / "a.tif", **options) as friction:
        found = gw.cost_distance(friction, (0, 0))
        for result, expected in (found.distance, [0, 15 * 134.5, np.inf, np.inf]), (found.nearest, [0, 0, -1, -1]):
            result.rio.to_raster(tmp_path / "b.tif")
            with rasterio.open(tmp_path / "b.tif") as file:
                assert file.read(1).tolist() == [expected] and (file.nodata, file.scales) == (None, (1,))
                assert {"crs": file.crs, "transform": file.transform} == place


def test_sources_and_elevation_are_matched_by_their_labels():
    expected = gw.cost_distance(FRICTION, SOURCES, spacing=(20, 30), elevation=HEIGHTS)
    feet = (raster(HEIGHTS) / 0.3048).assign_attrs(units="ft")
    for heights in HEIGHTS, raster(HEIGHTS).T, raster(HEIGHTS)[::-1].chunk(2), feet:
        found = gw.cost_distance(raster().rio.write_crs(32633), source_mask()[:, ::-1].T, elevation=heights)
        assert found.distance.values == pytest.approx(expected.distance)
        assert np.array_equal(found.nearest, expected.nearest)


@pytest.mark.parametrize(
    ("friction", "changes", "cause"),
    [
        (raster(y=YS, x=[0, 1, 2, 3, 5, 6, 7]), {}, "'x' are not evenly spaced"),
        (raster(y=YS, x=[0] * 7), {}, "'x' are not evenly spaced"),
        (raster().drop_vars("x"), {}, "no coordinate along 'x'"),
        (xr.DataArray(FRICTION, {"lat": (("y", "x"), FRICTION)}, ("y", "x")), {}, "no coordinate"),
        (raster().expand_dims(band=[1, 2]), {}, "choose one layer"),
        (raster(lat=YS, lon=XS), {}, "beyond a pole"),
        (raster(lat=YS, x=XS), {}, "whether the coordinates are degrees"),
        (raster(lat=YS, lon=XS).assign_attrs(crs=32633), {}, "whether the coordinates are degrees"),
        (raster().assign_attrs(grid_mapping="crs"), {}, "decode_coords"),
        (raster().assign_attrs(crs="somewhere.prj"), {}, "not a coordinate system"),
        (raster().rio.write_crs(4087), {}, "distorts lengths"),
        (raster(), {"sources": source_mask().assign_coords(x=XS + 30)}, "not aligned"),
        (raster(), {"sources": source_mask() * 1}, "dtype bool"),
        (raster(), {"elevation": raster(a=YS, b=XS)}, "rename them"),
        (raster(), {"elevation": raster()[1:]}, "is 4×7"),
        (raster().rio.write_crs(32633), {"elevation": raster().rio.write_crs(32634)}, "a different coordinate system"),
        (raster().rio.write_crs(2222), {"elevation": raster()}, "in feet"),
        (FRICTION, {"elevation": raster()}, "friction has none"),
    ],
)
def test_what_could_be_misread_is_refused(friction, changes, cause):
    with pytest.raises(gw.GridwayError, match=cause):
        gw.cost_distance(friction, **{"sources": SOURCES} | changes)


def test_a_crs_that_was_lost_is_not_mistaken_for_plain_units():
    degrees = raster(y=60 - np.arange(5) / 10, x=np.arange(7) / 10).rio.write_crs(4326)
    lost = xr.where(degrees > 0, degrees, np.nan, keep_attrs=False)
    with pytest.raises(gw.FormatError, match="lost its CRS"):
        gw.cost_distance(lost, SOURCES)
    # Other rasters take the friction's CRS.
    found = gw.cost_distance(degrees, lost > 3, elevation=lost)
    xr.testing.assert_equal(found.distance, gw.cost_distance(degrees, FRICTION > 3, elevation=FRICTION).distance)
    restored = lost.rio.write_crs(degrees.rio.crs)
    xr.testing.assert_equal(gw.cost_distance(restored, SOURCES).distance, gw.cost_distance(degrees, SOURCES).distance)


def test_gaussian_latitudes():
    latitudes = np.degrees(np.arcsin(np.polynomial.legendre.leggauss(94)[0]))
    found = gw.cost_distance(raster(np.ones((94, 2)), lat=latitudes, lon=[0, 1.875]), (20, 0))
    assert found.distance[70, 0] == pytest.approx(WGS_84.inv(0, latitudes[20], 0, latitudes[70])[2], rel=1e-3)
