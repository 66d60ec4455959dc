"""The sources of `gridway field`: their files, their errors and --snap."""

import json
import math
from pathlib import Path

import numpy as np
import pytest
import rasterio
from hypothesis import given
from hypothesis import strategies as st
from rasterio.warp import transform

from gridway.cli.field.snapping import OpenCells
from tests.support.field_command import field, write_raster

# The centres of the cells (2, 3) and (0, 1).
XY = [[500_105.0, 3_999_950.0], [500_045.0, 3_999_990.0]]
DEGREES = (LON, LAT), (LON2, LAT2) = np.transpose(transform("EPSG:32633", "EPSG:4326", *np.transpose(XY))).tolist()


def point(coordinates, kind="Point"):
    return {"type": "Feature", "properties": None, "geometry": {"type": kind, "coordinates": coordinates}}


def collection(*features, **members):
    return json.dumps({"type": "FeatureCollection", "features": features, **members})


def named(name):
    return {"type": "name", "properties": {"name": name}}


def run(text, flags="", status=0):
    Path("s.txt").write_bytes(text.encode())
    said = field(f"f.tif --sources s.txt --out t.npy --json {flags}", status)
    return said if status else json.loads(next(line for line in said.splitlines() if line.startswith("{")))


@pytest.mark.parametrize(
    "text",
    [
        collection(*map(point, DEGREES)),
        collection(
            point([LON, LAT, 12]), point([DEGREES[1]], "MultiPoint"), crs=named("urn:ogc:def:crs:OGC:1.3:CRS84")
        ),
        collection(*map(point, DEGREES), crs=named("urn:ogc:def:crs:EPSG::4326")),
        collection(*map(point, XY), crs=named("urn:ogc:def:crs:EPSG::32633")),
        collection(*map(point, XY), crs=named("http://www.opengis.net/def/crs/EPSG/0/32633")),
        collection(*map(point, XY), crs={"type": "EPSG", "properties": {"code": 32633}}),
        "\ufeff" + json.dumps(point(DEGREES, "MultiPoint")),
        json.dumps({"type": "MultiPoint", "coordinates": DEGREES}),
        "x,y\n500105,3999950\n500045,3999990\n",
        "500105,3999950\n500045,3999990",
        "500105 3999950\n500045  3999990\n",
        "Ash,500105,3999950\nElm,500045,3999990\n",
        "500105,5;3999950,25\n500045,125;3999990\n",
        '\ufeffClinics, 2020\r\n\r\nid,name,Y,X\r\n7,"Ash;\r\nupper",3999950,500105\r\n,,,\r\n8,Elm,3999990,500045\r\n',
        "Northing (m)\tEasting (m)\n3999950\t500105\n3.99999e6\t500045\n",
        "POINT_X;POINT_Y\nm;m\n500105,0;3999950,0\n500045,0;3999990,0\n",
        f"lat,lon\n{LAT},{LON}\n{LAT2},{LON2}\n",
        f"x,y,Longitude,Latitude\n1,1,{LON},{LAT}\n2,2,{LON2},{LAT2}\n",
        f"lng;lat\n{LON};{LAT}\n{LON2};{LAT2}\n".replace(".", ","),
        "```\nname,x,y\n-,m,m\nAsh,500105,3999950\nElm,500045,3999990\nTotal,1000150,7999940\n```",
        "brand,x,y\nShell,500105,3999950\nTotal,500045,3999990\n",
        'name,x,y\n"Old" Ash,500105,3999950\nElm,500045,3999990\nTotal,,\n',
        "col,row\n3,2\n1,0\n",
    ],
)
def test_forms_of_the_same_points(text):
    write_raster("f.tif", np.full((4, 5), 2))
    assert run(text)["sources"] == [[2, 3], [0, 1]]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (collection(*map(point, XY)), "source 0: (500105, 3999950) is not a longitude and a latitude"),
        (collection(point(DEGREES[0]), point(DEGREES, "LineString")), "feature 1 is a 'LineString'"),
        (collection({"type": "Feature", "geometry": None}), "feature 0 has no geometry"),
        (collection(point([LON])), "needs two numbers"),
        (collection(point([math.nan, 1])), "needs two numbers"),
        (collection(point(XY[0]), crs={"type": "link", "properties": {"href": "a.wkt"}}), "must name an EPSG code"),
        (collection(point(XY[0]), crs=named("EPSG:1")), "is not a coordinate system"),
        (collection(), "no points"),
        ('{"type": "Point",', "not valid JSON"),
        ("", "no points"),
        ("x,y\n", "no points"),
        ("1,500105,3999950\n", "not clear which columns"),
        ('x,y,name\n500105,3999950,"Ash\n500045,3999990,Elm\n', "line 2: the row cannot be split"),
        ('name,x,y\n"Ash,500105,3999950\n"Elm",500045,3999990\n', "line 2: the row cannot be split"),
        ("name,x,y\nAsh,,\nElm,500045,3999990", "line 2: a coordinate is missing"),
        ("x,y\n500105,\n", "line 2: a coordinate is missing"),
        ("x,y\n500105,3999950\nn/a,1\n", "line 3: 'n/a' is not a coordinate"),
        ("x,y\n500105,5,3999950,5\n", "line 2: this row has 4 cells"),
        ("x;y\n500,105;3999950\n", "decimals or thousands"),
        ("x,y,X\n1,2,3\n", "2 columns are named"),
        ("lon,lat\n500105,3999950\n", "line 2: (500105, 3999950) is not a longitude"),
        (f"x,y\n{LON},{LAT}\n", "look like degrees"),
    ],
)
def test_bad_sources_are_named_even_with_snap(text, said):
    write_raster("f.tif", np.full((4, 5), 2))
    error = run(text, "--snap", 2)
    assert said in error
    assert error.startswith("gridway: error: s.txt: ")


def test_a_start_in_degrees_on_a_projected_raster():
    write_raster("f.tif", np.full((4, 5), 2))
    assert "in a --sources file" in field(f"f.tif --metres --start {LON},{LAT} -o t.npy", 2)


def test_degrees_need_a_coordinate_system():
    write_raster("f.tif", np.full((4, 5), 2), crs=None)
    assert "no coordinate system" in run(collection(point([1, 2])), status=2)


def test_a_maze_takes_cells_under_a_header():
    Path("m.txt").write_text("S..\n..E")
    for text in "x,y\n2,1", "row,col\n1,2":
        Path("s.csv").write_text(text)
        assert json.loads(field("m.txt --sources s.csv -o t.npy --json"))["sources"] == [[1, 2]]
    Path("s.csv").write_text("1,1")
    assert "may be x,y or row,col" in field("m.txt --sources s.csv -o t.npy", 2)


def test_longitudes_wrap_around(either_way):
    write_raster("f.tif", np.full((4, 36), 2), crs="EPSG:4326", transform=rasterio.Affine(10, 0, 0, 0, -10, 20))
    assert run("lon,lat\n-5,5\n360,5\n0,5\n185,5")["sources"] == [[1, 35], [1, 0], [1, 0], [1, 18]]


def test_all_misplaced_sources_are_listed_or_moved(either_way):
    costs = np.full((40, 40), math.nan)
    costs[0, 0] = costs[24, 20] = costs[20, 23] = 2
    write_raster("f.tif", costs)
    text = "row,col\n20,20\n0,0\n-3,0\n" + "39,20\n" * 100
    error = run(text, status=2).splitlines()
    assert "102 of 103 sources are on a wall or outside the 40×40 map; pass --snap" in error[0]
    assert error[1:3] == [
        "  source 0 at (20, 20), line 2: on a wall, in cell (20, 20)",
        "  source 2 at (-3, 0), line 4: outside the map",
    ]
    assert len(error) == 103
    # Four rows are 80 m, and three columns are 90 m.
    assert run(text, "--snap")["snapped"][:2] == [
        {"source": 0, "cell": [24, 20], "distance": 80},
        {"source": 2, "cell": [0, 0], "distance": 60},
    ]
    assert "source 0 at (20, 20): moved 80 m to cell (24, 20)" in field("f.tif --start 20,20 --snap -o t.npy")
    # The distance is from the point, which is 12 m east of that cell's centre.
    assert "moved 78 m to cell (20, 23)" in field("f.tif --metres --start 500627,3999590 --snap -o t.npy")


def test_all_starts_of_a_maze_are_listed():
    Path("m.txt").write_text("S##E")
    assert "3 of 4 sources" in field("m.txt --start 0,1/0,2/0,3/5,5 -o t.npy", 2)
    assert "moved 1 cells to cell (0, 3)" in field("m.txt --start 0,2 --snap -o t.npy")


@given(st.integers(0, 2**32), st.booleans(), st.booleans(), st.integers(1, 9))
def test_the_nearest_open_cell_agrees_with_brute_force(seed, wraps_rows, wraps_cols, side):
    random = np.random.default_rng(seed)
    is_open, widths = random.random((11, 14)) < 0.03, random.uniform(0.1, 5, 11)
    row, col = random.uniform((-0.4, -5), (10.4, 20))

    def distance(cell):
        down = min(abs(cell[0] - row + turn) for turn in ((-11, 0, 11) if wraps_rows else (0,)))
        across = min(abs(cell[1] - col + turn) for turn in ((-14, 0, 14) if wraps_cols else (0,)))
        return math.hypot(2 * down, across * (widths[cell[0]] + widths[round(row)]) / 2)

    cells = OpenCells(is_open.__getitem__, is_open.shape, side, (2, widths), (wraps_rows, wraps_cols))
    found = cells.nearest(np.array([row, col]))
    if not is_open.any():
        assert found is None
        return
    assert is_open[found[0]]
    assert found[1] == pytest.approx(distance(found[0])) == min(map(distance, np.argwhere(is_open)))
