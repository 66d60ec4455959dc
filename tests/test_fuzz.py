"""Damaged files give a maze, a grid or a GridwayError, and what they give can be searched.

`make sanitize` runs these too. For a longer search, set GRIDWAY_FUZZ_ROUNDS, and GRIDWAY_FUZZ_SEED for another.
"""

import base64
import hashlib
import io
import json
import os
import re
import struct
import zlib
from contextlib import suppress
from random import Random

import numpy as np
import pytest
from PIL import Image

import gridway as gw

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::UserWarning")]

ROUNDS, SEED = int(os.environ.get("GRIDWAY_FUZZ_ROUNDS", 150)), os.environ.get("GRIDWAY_FUZZ_SEED", "0")
NUMBERS = [b"0", b"-1", b"255", b"65536", b"2147483648", b"1e308", b"1e-320", b"nan", b"inf", b"9" * 30, b"null", b"[]"]
WORDS = [struct.pack("<i", number) for number in (0, -1, 1, 2**31 - 1, -(2**31), 0x7FF00000, 0x7FF80000)]
WALLS = gw.generate.maze("rooms", (17, 23), seed=1).grid.walls
PREAMBLE = 56


def damaged(content, random):
    content = bytearray(content)
    for _ in range(random.choice([1, 1, 2, 5])):
        # Half of the damage goes to the head, where sizes and settings are.
        at = random.randrange(min(len(content), random.choice([400, 10**9])) + 1)
        source, number = random.randrange(len(content) + 1), re.search(rb"[0-9]+", content[at:])
        match random.randrange(8):
            case 0 | 1:
                content[at : at + 1] = random.randbytes(1)
            case 2 | 3:
                content[at & -4 : (at & -4) + 4] = random.choice([*WORDS, content[source & -4 :][:4]])
            case 4 | 5 if number:
                content[at + number.start() : at + number.end()] = random.choice(NUMBERS)
            case 6:
                content[at:at] = content[source : source + random.choice([1, 8, 200])]
            case _:
                del content[at : at + random.choice([1, 8, 10**9])]
    return bytes(content)


def search(grid, random):
    cells = np.argwhere(~grid.walls)
    if len(cells) and grid.walls.size < 10**6:
        starts, goals = cells[random.choices(range(len(cells)), k=16)].reshape(2, 8, -1)
        for start, goal, path in zip(starts, goals, grid.paths(starts, goals, workers=1), strict=True):
            assert path is None or (np.array_equal(path.cells[[0, -1]], [start, goal]) and path.cost >= 0)
        assert grid.field(starts[0]).distance[tuple(starts[0])] == 0


def picture(format, scale=1):
    stream = io.BytesIO()
    Image.fromarray(np.kron(~WALLS, np.full((scale, scale), 255, np.uint8))).save(stream, format)
    return stream.getvalue()


def array():
    np.save(stream := io.BytesIO(), np.where(WALLS, np.inf, 2.5))
    return stream.getvalue()


def geotiff():
    rasterio = pytest.importorskip("rasterio")
    place = {"crs": "EPSG:32633", "transform": rasterio.Affine(30, 0, 500_000, 0, -40, 20), "nodata": -9}
    with rasterio.MemoryFile() as memory:
        with memory.open(driver="GTiff", width=23, height=17, count=1, dtype="float32", **place) as raster:
            raster.write(np.where(WALLS, -9, 2.5), 1)
        return memory.read()


def tiled_xml():
    tiles = base64.b64encode(zlib.compress(WALLS.astype("<u4").tobytes())).decode()
    layer = f'<layer name="a" width="23" height="17"><data encoding="base64" compression="zlib">{tiles}</data></layer>'
    return f'<map orientation="orthogonal" tilewidth="16" tileheight="16">{layer}</map>'.encode()


def tiled_json():
    layer = {"type": "tilelayer", "name": "a", "width": 3, "height": 2, "data": [0, 1, 0, 0, 0, 0]}
    return json.dumps({"orientation": "orthogonal", "tilewidth": 16, "tileheight": 16, "layers": [layer]}).encode()


SAMPLES = {
    "maze.txt": lambda: gw.generate.text(gw.generate.maze("braided", (9, 13), lever=True)).encode(),
    "walls.txt": lambda: b"+--+--+--+\n|S    |  |\n+--+  +  +\n|      E |\n+--+--+--+\n",
    "costs.csv": lambda: b"1,9,1.5\n1,inf,1\n2,2,2\n",
    "costs.json": lambda: b"[[1, 9, 1.5], [1, 4, 1], [2, 2, 2]]",
    "costs.npy": array,
    "game.map": lambda: b"type octile\nheight 2\nwidth 4\nmap\n.@..\n...T\n",
    "robot.yaml": lambda: (
        b"image: robot.pgm\nresolution: 0.05\norigin: [-1, 2, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.2\n"
    ),
    "level.tmx": tiled_xml,
    "level.tmj": tiled_json,
    "costs.tif": geotiff,
    **{f"maze.{name}": lambda name=name: picture(name) for name in ("png", "gif", "bmp", "ppm", "tiff")},
    "maze.jpg": lambda: picture("jpeg", 6),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_readers(tmp_path, name):
    file, sample, random = tmp_path / name, SAMPLES[name](), Random(SEED + name)
    (tmp_path / "robot.pgm").write_bytes(picture("ppm"))
    file.write_bytes(sample)
    search(gw.load(file).grid, random)
    for _ in range(ROUNDS):
        file.write_bytes(damaged(sample, random))
        # A map's YAML may now name a picture that is not there.
        with suppress(gw.GridwayError, FileNotFoundError):
            search(gw.load(file).grid, random)


ROWS, COLS = np.indices((49, 50))
SCATTERED = (ROWS * ROWS + 3 * COLS) % 7 == 2
GRIDS = {
    "four-way index": {"walls": WALLS},
    "octile index": {"walls": WALLS, "moves": "octile"},
    "dense index": {"walls": SCATTERED[:20, :27], "moves": "octile"},
    "index over costs": {"walls": SCATTERED, "costs": 1 + (ROWS // 9 + COLS // 7) % 3, "moves": "octile"},
    "thin walls": {
        "walls": WALLS[:4, :5],
        "moves": gw.Moves.named("octile", corners="one"),
        "wrap": (False, True),
        "thin_walls": [((1, 1), (1, 2)), ((2, 0), (2, 4)), ((0, 3), (1, 3))],
    },
    "thin walls of hexagons": {"walls": WALLS[:4, :5], "moves": "hex", "thin_walls": [((1, 1), (2, 2))]},
    "every setting": {
        "costs": [[1, 2.5, 3], [1, 1, 1]],
        "moves": gw.Moves([(0, 1), (1, 0)]),
        "move_costs": np.ones((2, 3, 2)),
        "wrap": True,
        "portals": [((0, 1), (1, 2), 0.5)],
    },
}


@pytest.mark.parametrize("name", GRIDS)
def test_damaged_saved_grids_with_a_valid_checksum(tmp_path, name):
    file, random = tmp_path / "grid.gridway", Random(SEED + name)
    grid = gw.Grid(**GRIDS[name]).prepare()
    assert ("prepared" in repr(grid)) == ("index" in name)
    grid.save(file)
    sample = file.read_bytes()

    def load(body):
        file.write_bytes(sample[:16] + struct.pack("<Q", PREAMBLE + len(body)) + hashlib.sha256(body).digest() + body)
        return gw.Grid.load(file)

    assert repr(load(sample[PREAMBLE:])) == repr(grid)
    for _ in range(2 * ROUNDS):
        with suppress(gw.GridwayError):
            search(load(damaged(sample[PREAMBLE:], random)), random)
