"""Tiled's maps, written here as its reference describes them."""

import base64
import contextlib
import gzip
import itertools
import json
import math
import pickle
import sys
import tracemalloc
import zlib
from pathlib import Path

import numpy as np
import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

import gridway as gw

TILES = [[0, 0x8000_0001, 0], [23, 0, 0xF000_0002]]
PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstandard.compress}
SETTINGS = {"orientation": "orthogonal", "tilewidth": 16, "tileheight": 8}


def packed(tiles, compression):
    return base64.b64encode(PACKERS[compression](np.array(tiles, "<u4").tobytes())).decode()


def layer(tiles=TILES, name="walls", data=None):
    data = data or f'<data encoding="csv">\n{",".join(map(str, np.ravel(tiles)))}\n</data>'
    return f'<layer name="{name}" width="{len(tiles[0])}" height="{len(tiles)}">{data}</layer>'


def tmx(folder, body=None, **settings):
    attributes = " ".join(f'{key}="{value}"' for key, value in (SETTINGS | settings).items())
    tileset = '<tileset firstgid="1" name="plain"/><objectgroup><object x="1" y="1"/></objectgroup>'
    (folder / "map.tmx").write_text(f"<map {attributes}>{tileset}{layer() if body is None else body}</map>")
    return folder / "map.tmx"


def tmj(folder, **entries):
    tiles = {"type": "tilelayer", "name": "walls", "width": 3, "height": 2, "data": np.ravel(TILES).tolist()} | entries
    (folder / "map.tmj").write_text(json.dumps(SETTINGS | {"layers": [tiles]}, indent=1))
    return folder / "map.tmj"


def walls(file, **options):
    return "/".join("".join(".#"[wall] for wall in row) for row in gw.load(file, **options).grid.walls.tolist())


def test_a_map_with_no_tileset():
    assert gw.load(Path(__file__).parents[1] / "faults" / "tiled.tmx", start=(0, 0), exits=(0, 2)).solve().steps == 4


@pytest.mark.parametrize("compression", PACKERS)
def test_base64(tmp_path, compression):
    text = packed(TILES, compression)
    data = f'<data encoding="base64" compression="{compression}">\n   {text}\n  </data>'
    assert walls(tmx(tmp_path, layer(data=data))) == ".#./#.#"
    assert walls(tmj(tmp_path, encoding="base64", compression=compression, data=text)) == ".#./#.#"


def test_other_encodings_as_people_save_them(tmp_path):
    elements = "".join(f'<tile gid="{tile}"/>' if tile else "<tile/>" for tile in np.ravel(TILES))
    assert walls(tmx(tmp_path, layer(data=f"<data>{elements}</data>"))) == ".#./#.#"
    for file in tmx(tmp_path), tmj(tmp_path):
        file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b" \r\n"))
        assert walls(file) == ".#./#.#"
    assert walls(tmx(tmp_path).rename(tmp_path / "map.xml")) == ".#./#.#"


@pytest.mark.parametrize(
    ("legend", "expected"),
    [
        ({"floor": "1"}, ".../#.#"),
        ({"floor": "23"}, ".#./..#"),
        ({"floor": "12"}, ".../#.."),
        ({"wall": "2,23"}, ".../#.#"),
        ({"wall": "0"}, "#.#/.#."),
        ({"start": "1", "exit": "2"}, ".../#.."),
    ],
)
def test_the_legend_names_tiles_however_they_are_flipped(tmp_path, legend, expected):
    assert walls(tmx(tmp_path), legend=gw.Legend(**legend)) == expected


def test_an_ambiguous_legend_is_refused(tmp_path):
    file = tmx(tmp_path, layer([[1, 2, 12]]))
    for legend, message in [
        ({"floor": "12"}, "one tile or several"),
        ({"start": "12"}, "above 9"),
        ({"wall": "x"}, "IDs"),
    ]:
        with pytest.raises(gw.ArgumentError, match=message):
            gw.load(file, legend=gw.Legend(**legend))
    assert walls(file, legend=gw.Legend(floor="12,")) == "##."


def test_layers_and_their_offsets(tmp_path):
    file = tmx(tmp_path, f'{layer([[1, 1]], "ground")}<group offsetx="100" offsety="-4">{layer()}</group>')
    assert walls(file, layer="walls") == walls(file, layer=2) == walls(file, layer="2") == ".#./#.#"
    maze = gw.load(file, layer="walls", start=(147, -4), metres=True)
    assert maze.start.tolist() == [[0, 2]] and maze.frame.to_world((1, 0)) == (108, 8)
    for name in None, "roof", 0:
        with pytest.raises(gw.FormatError, match=r"layer='ground'.*, layer='walls'"):
            gw.load(file, layer=name)


@pytest.mark.parametrize(("axis", "index"), list(itertools.product("xy", ("odd", "even"))))
def test_hexagons_neighbour_those_that_they_touch(tmp_path, axis, index):
    width, height = (28, 32) if axis == "y" else (32, 28)
    shape = {"tilewidth": width, "tileheight": height, "hexsidelength": 16, "staggeraxis": axis, "staggerindex": index}
    file = tmx(tmp_path, layer(np.zeros((4, 5), int)), orientation="hexagonal", **shape)
    maze = pickle.loads(pickle.dumps(gw.load(file)))

    def centre(row, col):
        if axis == "y":
            return 14 + 28 * col + 14 * (row % 2 == (index == "odd")), 16 + 24 * row
        return 16 + 24 * col, 14 + 28 * row + 14 * (col % 2 == (index == "odd"))

    cells = list(np.ndindex(4, 5))
    for cell in cells:
        assert maze.frame.to_world(cell) == centre(*cell)
        around = [np.add(centre(*cell), (13 * math.cos(turn), 13 * math.sin(turn))) for turn in range(19)]
        assert (maze.frame.to_cells(around) == cell).all()
        touching = [other for other in cells if 0 < math.dist(centre(*cell), centre(*other)) < 29]
        assert list(map(tuple, np.argwhere(maze.grid.field(cell).distance == 1))) == touching


@pytest.mark.parametrize(
    ("body", "settings", "message"),
    [
        (None, {"orientation": "oblique"}, "oblique"),
        (None, {"orientation": "isometric"}, "needs the setting 'height'"),
        (None, {"orientation": "hexagonal"}, "needs the setting 'staggeraxis'"),
        ("", {}, "no tile layer"),
        ("<layer>", {}, "line 1: this is not XML"),
        (layer(data='<data encoding="csv">1,2</data>'), {}, "fewer tiles"),
        (layer([[-1]]), {}, "not a tile's ID"),
        (layer(data='<data encoding="base64" compression="lzma">AAAA</data>'), {}, "lzma"),
        ('<layer width="99999" height="99999"/>', {}, "past the limit"),
    ],
)
def test_errors_name_their_cause(tmp_path, body, settings, message):
    with pytest.raises(gw.GridwayError, match=message):
        gw.load(tmx(tmp_path, body, **settings))


@pytest.mark.parametrize("compression", ["zlib", "gzip", "zstd"])
def test_unpacking_stops_at_the_declared_size(tmp_path, compression):
    gw.load(tmj(tmp_path))
    file = tmj(tmp_path, encoding="base64", compression=compression, data=packed(np.zeros(2**22), compression))
    tracemalloc.start()
    with pytest.raises(gw.FormatError, match="more tiles"):
        gw.load(file)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2**23


@given(st.sampled_from([tmx, tmj]), st.integers(0, 300), st.text('<>"{}[],:-.019e/x', max_size=3), st.integers(0, 3))
def test_any_damage_gives_a_maze_or_an_error(tmp_path, write, place, damage, cut):
    sound = (file := write(tmp_path)).read_text()
    file.write_text(sound[:place] + damage + sound[place + cut :])
    with contextlib.suppress(gw.GridwayError):
        assert gw.load(file).grid.walls.size in range(5, 9)


@pytest.mark.parametrize("name", ["map.json", "map"])
def test_a_map_saved_as_json_is_recognised(tmp_path, name):
    tiles = {"type": "tilelayer", "name": "walls", "width": 3000, "height": 2, "data": [0, 1] * 3000}
    (tmp_path / name).write_text(json.dumps(SETTINGS | {"layers": [tiles]}, sort_keys=True))
    assert walls(tmp_path / name, layer="walls") == "/".join([".#" * 1500] * 2)


def test_hexagons_of_odd_sizes(tmp_path):
    shape = {"tilewidth": 33, "tileheight": 37, "hexsidelength": 19, "staggeraxis": "y", "staggerindex": "odd"}
    assert gw.load(tmx(tmp_path, orientation="hexagonal", **shape)).frame.to_world((50, 10)) == (336, 1418.5)
    shape |= {"tilewidth": 37, "tileheight": 33, "staggeraxis": "x"}
    assert gw.load(tmx(tmp_path, orientation="hexagonal", **shape)).frame.to_world((10, 50)) == (1418.5, 336)


@pytest.mark.parametrize("orientation", ["hexagonal", "staggered"])
@pytest.mark.parametrize(("axis", "index"), list(itertools.product("xy", ("odd", "even"))))
def test_turn_costs_are_right_or_refused(tmp_path, orientation, axis, index):
    shape = {"hexsidelength": 4, "staggeraxis": axis, "staggerindex": index}
    file = tmx(tmp_path, layer(np.zeros((5, 5), int)), orientation=orientation, **shape)
    maze = gw.load(file, start=(0, 0), exits=(4, 2))
    if (orientation, axis, index) == ("hexagonal", "y", "odd"):
        assert maze.replace(turn_cost=9).solve().cost == 4
        return
    for rule in {"turn_cost": 9}, {"slides": [(1, 1)]}:
        with pytest.raises(gw.ArgumentError, match=f"{next(iter(rule))} does not work on staggered"):
            gw.load(file, **rule)
        with pytest.raises(gw.ArgumentError, match="does not work on staggered"):
            maze.replace(**rule)


@pytest.mark.parametrize(("axis", "index"), list(itertools.product("xy", ("odd", "even"))))
def test_staggered_diamonds_neighbour_those_that_share_a_side(tmp_path, axis, index):
    file = tmx(tmp_path, layer(np.zeros((4, 5), int)), orientation="staggered", staggeraxis=axis, staggerindex=index)
    maze = pickle.loads(pickle.dumps(gw.load(file)))

    def centre(row, col):
        if axis == "y":
            return 8 + 16 * col + 8 * (row % 2 == (index == "odd")), 4 + 4 * row
        return 8 + 8 * col, 4 + 8 * row + 4 * (col % 2 == (index == "odd"))

    cells = list(np.ndindex(4, 5))
    for cell in cells:
        assert maze.frame.to_world(cell) == centre(*cell)
        assert (maze.frame.to_cells(np.add(centre(*cell), [(7.5, 0), (-7.5, 0), (0, 3.7), (0, -3.7)])) == cell).all()
        touching = [other for other in cells if abs(np.subtract(centre(*cell), centre(*other))).tolist() == [8, 4]]
        assert list(map(tuple, np.argwhere(maze.grid.field(cell).distance == 1))) == touching
    with pytest.raises(gw.ArgumentError, match="must be orthogonal"):
        gw.load(file, moves="octile")


def test_an_isometric_frame_is_the_screen(tmp_path):
    frame = gw.load(tmx(tmp_path, orientation="isometric", width=3, height=2)).frame
    assert frame.to_world([(0, 0), (0, 2), (1, 0)]).tolist() == [[16, 4], [32, 12], [8, 8]]


@pytest.mark.parametrize("compression", PACKERS)
def test_an_infinite_map_spans_its_chunks(tmp_path, compression):
    chunks = [
        {"x": x, "y": y, "width": 2, "height": 1, "data": packed(tiles, compression)}
        for x, y, tiles in [(-2, -1, [0, 5]), (2, 0, [7, 0])]
    ]
    text = "".join('<chunk x="{x}" y="{y}" width="2" height="1">{data}</chunk>'.format(**chunk) for chunk in chunks)
    body = layer(data=f'<data encoding="base64" compression="{compression}">{text}</data>')
    body += layer(name="empty", data='<data encoding="csv"/>')
    files = tmx(tmp_path, body, infinite=1), tmj(tmp_path, encoding="base64", compression=compression, chunks=chunks)
    for file in files:
        assert walls(file, layer="walls") == ".#..../....#."
        assert gw.load(file, layer="walls").frame.to_cells((0, 0)) == (1, 2)
    assert walls(files[0], layer="empty") == "....../......"


def test_chunks_keep_their_coordinates_and_their_parity(tmp_path):
    def chunks(*places, **settings):
        text = "".join(f'<chunk x="{x}" y="{y}" width="2" height="1">0,1</chunk>' for x, y in places)
        return tmx(tmp_path, layer(data=f'<data encoding="csv">{text}</data>'), infinite=1, **settings)

    assert walls(chunks((2, 1))) == "..../...#"
    assert gw.load(chunks((10**6, 10**6))).frame.to_world((0, 0)) == (16_000_008, 8_000_004)
    hexagons = gw.load(chunks((0, -1), orientation="hexagonal", hexsidelength=4, staggeraxis="y", staggerindex="odd"))
    assert hexagons.frame.to_world(np.argwhere(hexagons.grid.walls)).tolist() == [[32, -2]]
    with pytest.raises(gw.LimitError):
        gw.load(chunks((0, 0), (10**6, 10**6)))
    with pytest.raises(gw.FormatError, match="overlap"):
        gw.load(chunks((0, 0), (0, 0)))


def test_without_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pytiled_parser", None)
    with pytest.raises(gw.FormatError, match=r"-m pip install pytiled-parser zstandard$"):
        gw.load(tmx(tmp_path))
