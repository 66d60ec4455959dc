"""Saved grids load completely, and no file causes a crash or an invalid route."""

import hashlib
import json
import math
import struct
from pathlib import Path
from unittest import mock

import numpy as np
import oracle
import pytest
from budget import examples
from hypothesis import given
from worlds import any_world, check_path, draws, grid_for, seeds, some

import gridway as gw
from gridway.search.index import landmarks

STORED = Path(__file__).parents[1] / "support" / "stored"
INDEXED = ["prepared-1.gridway", "landmarks-1.gridway"]
PREAMBLE = 56
ROWS, COLS = np.indices((20, 27))
WALLS = (ROWS * ROWS + 3 * COLS) % 7 == 2


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("saved") / "grid.gridway"


def load_bytes(file, content):
    file.write_bytes(content)
    return gw.Grid.load(file)


def signed(content):
    """The same bytes with a correct length and checksum."""
    body = bytes(content[PREAMBLE:])
    return bytes(content[:16]) + struct.pack("<Q", len(content)) + hashlib.sha256(body).digest() + body


@examples(150)
@given(draws())
def test_any_grid_survives_saving_and_loading(file, draw):
    world = any_world(draw)
    grid = grid_for(world).prepare()
    grid.save(file)
    loaded = gw.Grid.load(file)
    assert (repr(loaded), loaded.moves, loaded.wrap, loaded.portals) == (
        repr(grid),
        grid.moves,
        grid.wrap,
        grid.portals,
    )
    for name in ("walls", "costs", "move_costs", "thin_walls"):
        assert np.array_equal(getattr(loaded, name), getattr(grid, name))
    start, goal = some(draw, world.open_cells(), 2, 2)
    assert loaded.path(start, goal) == grid.path(start, goal)


@pytest.mark.parametrize("name", INDEXED)
def test_indexes_of_version_1_stay_readable(name):
    world = oracle.World(WALLS, moves="octile")
    grid = gw.Grid.load(STORED / name)
    assert "prepared" in repr(grid)
    assert np.array_equal(grid.walls, WALLS)
    expected = oracle.distances(world, [(0, 0)])
    for goal in world.open_cells()[::5]:
        check_path(world, grid.path((0, 0), goal), [(0, 0)], [goal], expected.get(goal, math.inf))


def test_terrain_of_version_1_stays_readable():
    grid = gw.Grid.load(STORED / "terrain-1.gridway")
    assert grid.costs.tolist() == [[1, 2.5, math.inf]]
    assert grid.move_costs.tolist() == [[[1, 2], [3, 4], [5, 6]]]
    assert (grid.moves, grid.wrap) == (gw.Moves([(0, 1), (0, -1)], [1, 2]), (False, True))
    assert grid.portals == (((0, 1), (0, 0), 0.5),)


@pytest.mark.parametrize("name", ["overlay", "sixteen", "spacing"])
def test_files_of_version_2_stay_readable(name):
    rows, cols = np.indices((49, 50) if name == "overlay" else (12, 13))
    costs = np.where((rows * rows + 3 * cols) % 7 == 2, math.inf, 1 + (rows // 9 + cols // 7) % 3)
    options = {"moves": "king", "charge": "crossed", "spacing": (20, 30)} if name == "spacing" else {}
    world = oracle.World(costs == math.inf, costs, **{"moves": name.replace("overlay", "octile")} | options)
    assert (STORED / f"{name}-2.gridway").read_bytes()[8] == 2
    grid, expected = gw.Grid.load(STORED / f"{name}-2.gridway"), oracle.distances(world, [(0, 0)])
    assert ("prepared" in repr(grid)) == (name == "overlay")
    assert np.array_equal(grid.costs, costs)
    for goal in world.open_cells()[::11]:
        check_path(world, grid.path((0, 0), goal), [(0, 0)], [goal], expected.get(goal, math.inf))


def test_thin_walls_and_corners_of_version_3_stay_readable():
    grid = gw.Grid.load(STORED / "thin-walls-3.gridway")
    assert grid.moves == gw.Moves.named("octile", corners="one")
    assert grid.thin_walls.tolist() == [[[0, 0], [0, 1]], [[0, 2], [1, 2]], [[1, 0], [1, 2]]]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b"[false, true]", b"[false,false]", "outside the grid"),
        (b'"one"', b'"two"', "corners must be"),
        (b'"octile"', b'"knight"', "diagonal moves"),
    ],
)
def test_thin_walls_and_corners_that_do_not_match_the_grid_are_refused(file, old, new, message):
    with pytest.raises(gw.FormatError, match=message):
        load_bytes(file, signed((STORED / "thin-walls-3.gridway").read_bytes().replace(old, new)))


def test_only_a_grid_that_needs_version_3_gets_it(file):
    pair = [((0, 0), (0, 1))]
    plain, walled = (
        gw.Grid(walls=WALLS, moves=gw.Moves.named("octile", corners="never")),
        gw.Grid(walls=WALLS, thin_walls=pair),
    )
    cutting = gw.Grid(walls=WALLS, moves=gw.Moves([(1, 1)], corners="one"))
    for grid, version in (plain, 1), (walled, 3), (walled.edit(clear_between=pair), 1), (cutting, 3):
        grid.save(file)
        assert file.read_bytes()[8] == version


def test_every_truncation_and_every_flipped_byte_is_refused(file):
    content = (STORED / "prepared-1.gridway").read_bytes()
    for at in [*range(200), *range(200, len(content), 97)]:
        with pytest.raises(gw.FormatError):
            load_bytes(file, content[:at])
        with pytest.raises(gw.FormatError):
            load_bytes(file, content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda content: content[:8] + struct.pack("<I", 5) + content[12:], "version 5, newer than 4; upgrade"),
        (lambda content: content[:-8], "truncated"),
        (lambda content: content + b"more", "damaged"),
        (lambda content: content[:-1] + b"\xff", "checksum"),
        (lambda content: b"S..E\n", "not a file that Grid.save wrote"),
        (lambda content: signed(content + bytes(8)), "more than its header lists"),
        (lambda content: signed(content[:-8]), "less than its header lists"),
        (lambda content: signed(content.replace(b'"octile"', b'"knight"')), "a grid of this kind has none"),
        (lambda content: signed(content.replace(b"[20, 27]", b"[27, 20]")), "not the corners of these walls"),
        (lambda content: signed(content.replace(b'"wrap"', b'"warp"')), "malformed"),
    ],
)
def test_the_message_names_the_problem(file, change, message):
    with pytest.raises(gw.FormatError, match=message):
        load_bytes(file, change((STORED / "prepared-1.gridway").read_bytes()))


def test_more_landmarks_than_any_index_has_are_refused():
    with mock.patch.object(landmarks, "MAX_LANDMARKS", 3), pytest.raises(gw.FormatError, match="do not fit"):
        gw.Grid.load(STORED / "landmarks-1.gridway")


def test_a_huge_header_takes_no_memory(file):
    content = (STORED / "terrain-1.gridway").read_bytes()
    size = struct.unpack_from("<I", content, 12)[0]
    for shape in ([10**6, 10**6], [20_000, 20_000]):
        header = json.dumps(json.loads(content[PREAMBLE : PREAMBLE + size]) | {"shape": shape}).encode().ljust(400)
        with pytest.raises(gw.FormatError, match=r"past the limit|less than its header"):
            load_bytes(file, signed(content[:12] + struct.pack("<I", 400) + content[16:PREAMBLE] + header))


@examples(200)
@given(seeds)
def test_forged_landmark_distances_give_an_error_or_the_best_routes(file, rng):
    content = bytearray((STORED / "landmarks-1.gridway").read_bytes())
    sizes = json.loads(content[PREAMBLE : PREAMBLE + struct.unpack_from("<I", content, 12)[0]])["index"]
    distances = np.frombuffer(content, "<f8")[-sizes["landmarks"] * sizes["nodes"] :].reshape(sizes["landmarks"], -1)
    row = distances[rng.integers(len(distances))]
    if rng.random() < 0.5:
        row[rng.integers(len(row))] += rng.choice([math.nan, math.inf, -1, 1, 0.3, 1e-9, 30])
    else:
        row[:] = row * rng.choice([0, 0.999, 1, 1.5, -1]) + rng.choice([0, 0.1, 4e6, 1e18])
    try:
        grid = load_bytes(file, signed(content))
    except gw.FormatError as error:
        assert "its distances do not fit its edges" in str(error)
        return
    starts, goals = rng.choice(np.argwhere(~WALLS), (2, 200))
    assert np.array_equal(grid.distances(starts, goals), gw.Grid(walls=WALLS, moves="octile").distances(starts, goals))


@pytest.mark.slow
@pytest.mark.parametrize("name", INDEXED)
@examples(500)
@given(seeds)
def test_a_forged_index_gives_an_error_or_only_valid_routes(file, name, rng):
    content = bytearray((STORED / name).read_bytes())
    first = PREAMBLE + struct.unpack_from("<I", content, 12)[0]
    numbers = np.frombuffer(content, "<i4", offset=first)
    at = rng.integers(len(numbers))
    numbers[at] = rng.choice([-1, 0, 2**31 - 1, -(2**31), numbers[at] ^ 1, rng.choice(numbers), numbers[at - 1]])
    try:
        grid = load_bytes(file, signed(content))
    except gw.FormatError:
        return
    world = oracle.World(grid.walls, moves="octile")
    for path in grid.paths(*rng.choice(np.argwhere(~grid.walls), (2, 10))):
        assert path is None or oracle.same(path.cost, float(oracle.walk(world, path.cells)))


def test_a_failed_save_leaves_the_old_file(tmp_path):
    file = tmp_path / "grid.gridway"
    gw.Grid(walls=[[0, 1]]).save(file)
    with mock.patch("os.replace", side_effect=OSError("disk full")), pytest.raises(OSError, match="disk full"):
        gw.Grid(walls=WALLS).save(file)
    assert gw.Grid.load(file).shape == (1, 2)
    assert list(tmp_path.iterdir()) == [file]


def test_a_folder_name_is_not_used_as_a_file_name(tmp_path):
    with pytest.raises(IsADirectoryError):
        gw.Grid(walls=[[0]]).save(f"{tmp_path}/new/")
    assert list(tmp_path.iterdir()) == []


def test_a_number_is_not_a_file_name():
    with pytest.raises(gw.ArgumentError, match="string or a path"):
        gw.Grid.load(0)
