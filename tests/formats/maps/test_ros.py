"""ROS maps, against the rules of Nav2's map server."""

import contextlib
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import gridway as gw

SETTINGS = {
    "image": "map.png",
    "resolution": "0.05",
    "origin": "[-1.0, 2.0, 0]",
    "negate": "0",
    "occupied_thresh": "0.6",
    "free_thresh": "0.2",
}
# Occupancies of 1, exactly 0.6, just under it, just over 0.2, exactly 0.2, and 0.
SHADES = [[0, 102, 103, 203, 204, 255]]


def written(folder, pixels=SHADES, **changes):
    Image.fromarray(np.array(pixels, np.uint8)).save(folder / "map.png")
    lines = [f"{key}: {value}\n" for key, value in (SETTINGS | changes).items() if value is not None]
    (folder / "map.yaml").write_text("".join(lines))
    return folder / "map.yaml"


def kinds(file):
    """Each cell of the first row as # occupied, ? unknown or . free."""
    strict, loose = (gw.load(file, unknown_is_free=free).grid.walls[0] for free in (False, True))
    return "".join(np.where(loose, "#", np.where(strict, "?", ".")))


@pytest.mark.parametrize("name", ["depot", "tb3_sandbox"])
def test_published_maps(data, name):
    with Image.open(data / "ros" / f"{name}.pgm") as image:
        pixels = np.asarray(image)
    walls = gw.load(data / "ros" / f"{name}.yaml").grid.walls
    assert np.array_equal(walls, (pixels == 0) | (pixels == 205))


@pytest.mark.parametrize(
    ("pixels", "changes", "expected"),
    [
        (SHADES, {}, "##??.."),
        (SHADES, {"negate": "true"}, ".??###"),
        (SHADES, {"mode": "Scale"}, "##...."),
        ([[0, 99, 100, 101, 255]], {"mode": "raw", "negate": 1}, "..#??"),
        ([[(255, 0, 0), (0, 255, 255), (255, 255, 200)]], {}, "#?."),
        ([[(255, 255), (255, 254), (0, 0), (0, 255)]], {"mode": "scale"}, ".??#"),
        ([[(255, 255), (255, 0)]], {}, ".?"),
        ([[(0, 0), (100, 0)]], {"mode": "raw"}, ".#"),
    ],
)
def test_modes(tmp_path, pixels, changes, expected):
    assert kinds(written(tmp_path, pixels, **changes)) == expected


@pytest.mark.parametrize("mode", ["trinary", "scale"])
@pytest.mark.parametrize(("free", "occupied"), [(0.196, 0.65), (0.25, 0.65), (0.1, 0.65), (0.05, 0.1)])
def test_map_savers_grey_is_unknown_whatever_the_thresholds(tmp_path, mode, free, occupied):
    file = written(tmp_path, [[0, 205, 254]], mode=mode, free_thresh=free, occupied_thresh=occupied)
    assert kinds(file) == "#?." and gw.load(file).grid.walls.tolist() == [[True, True, False]]


def test_grey_in_other_images(tmp_path):
    edited = written(tmp_path, [[0, 205, 254, 255, 20]], free_thresh=0.25)
    with pytest.raises(gw.FormatError, match=r"grey 205.*unknown_is_free=False.*unknown_is_free=True"):
        gw.load(edited)
    assert kinds(edited) == "#?..#"
    assert gw.load(written(tmp_path, [[0, 205, 255]], free_thresh=0.196)).grid.walls.sum() == 2
    assert not gw.load(written(tmp_path, [range(200, 256)], mode="scale")).grid.walls.any()
    assert kinds(written(tmp_path, [[0, 205, 254]], negate=1)) == ".##"


@pytest.mark.parametrize("head", ["%YAML:1.0\n", "%YAML:1.0\r\n---\r\n", "%YAML 1.2\n---\n"])
def test_opencvs_first_line(tmp_path, head):
    file = written(tmp_path)
    file.write_bytes(head.encode() + file.read_bytes())
    assert kinds(file) == "##??.."


def test_every_place_follows_metres(tmp_path):
    file = written(tmp_path, [[255] * 4 + [0]], resolution=1, origin=[10, 20, 0])
    maze = gw.load(file, keys={"a": (11.5, 20.5)}, doors={"a": [(12.5, 20.5)]}, slides=(13.5, 20.5), metres=True)
    assert [each.tolist() for each in (maze.keys["a"], maze.doors["a"], maze.slides)] == [[[0, 1]], [[0, 2]], [[0, 3]]]
    assert maze.replace(slides=np.eye(1, 5, dtype=bool), metres=True).slides.tolist() == [[0, 0]]
    with pytest.raises(gw.CellError, match=r"key 'a' \(14.5, 20.5\) m is on a wall"):
        maze.replace(keys={"a": (14.5, 20.5)}, metres=True)


def test_a_file_as_people_save_it(tmp_path):
    file = written(tmp_path, resolution="5e-2", image='"map.png"  # mine', origin="\n- 0\n- 0\n- nan")
    file.write_bytes(b"\xef\xbb\xbf---\r\n" + file.read_bytes().replace(b": ", b":\t").replace(b"\n", b" \r\n"))
    assert kinds(file) == "##??.."


def test_metres_count_from_the_lower_left_corner(tmp_path):
    maze = gw.load(written(tmp_path, np.full((4, 6), 255)))
    assert maze.frame.to_cells((-1, 2)) == (3, 0) and maze.frame.to_cells((-0.85, 2.15)) == (0, 3)
    assert maze.frame.to_world([(3, 0), (0, 5)]) == pytest.approx(np.array([[-0.975, 2.025], [-0.725, 2.175]]))
    assert maze.frame.transform == pytest.approx((0.05, 0, -1, 0, -0.05, 2.2))
    for point in [(-1.001, 2), (-0.7, 2), (-1, 2.2), (1e308, 2)]:
        with pytest.raises(gw.CellError, match=r"outside the map, which is 0.3 m by 0.2 m .* lower left .* \(-1, 2\)"):
            maze.replace(start=point, metres=True)
    for point in [(math.nan, 2), (math.inf, 2), (1, 2, 3)]:
        with pytest.raises(gw.ArgumentError, match=r"takes \(x, y\) points"):
            maze.replace(start=point, metres=True)


def test_places_in_metres_need_no_reload(tmp_path):
    maze = gw.load(file := written(tmp_path, [[255, 255, 0, 255]]), exits=(0, 1))
    file.unlink()
    moved = maze.replace(start=(-0.99, 2), via=[(-0.93, 2)], metres=True)
    assert (moved.start.tolist(), moved.via[0].tolist(), moved.exits.tolist()) == ([[0, 0]], [[0, 1]], [[0, 1]])
    with pytest.raises(gw.CellError, match=r"exit \(-0.88, 2\) m is on a wall"):
        moved.replace(exits=(-0.88, 2), metres=True)
    assert moved.replace(exits=(-0.88, 2), grid=maze.grid.edit(clear=(0, 2)), metres=True).solve().steps == 2
    with pytest.raises(gw.ArgumentError, match="need a frame"):
        gw.Maze.parse("S.E").replace(start=(0, 0), metres=True)


def test_a_margin_makes_cells_near_the_grown_walls_expensive(tmp_path):
    grid = gw.load(written(tmp_path, [[0] + [255] * 6]), radius=0.05, margin=0.15).grid
    assert grid.walls[0].tolist() == [True] * 2 + [False] * 5
    assert grid.costs[0, 2:] == pytest.approx([7, 4, 1, 1, 1])
    assert grid.distance((0, 6), (0, 2)) == pytest.approx(13)
    assert gw.load(written(tmp_path, [[255] * 3]), margin=1).grid.distance((0, 0), (0, 2)) == 2


@pytest.mark.filterwarnings("ignore:.*yaw")
def test_yaw_turns_the_map_anticlockwise(tmp_path):
    maze = gw.load(written(tmp_path, np.full((4, 6), 255), resolution=1, origin=[10, 20, math.pi / 2]))
    assert maze.frame.to_world((3, 5)) == pytest.approx([9.5, 25.5])
    assert all(maze.frame.to_cells(maze.frame.to_world(cell)) == cell for cell in np.ndindex(4, 6))


def test_the_radius_is_in_metres(tmp_path):
    pixels = np.full((9, 9), 255)
    pixels[4, 4] = 0
    file = written(tmp_path, pixels)
    rows, cols = np.indices((9, 9)) - 4
    assert np.array_equal(gw.load(file, radius=0.15).grid.walls, rows**2 + cols**2 <= 9)
    with pytest.raises(gw.CellError, match=r"within 0\.15 m"):
        gw.load(file, start=(4, 2), radius=0.15)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"resolution": None}, "needs the setting 'resolution'"),
        ({"resolution": "0,05"}, "line 2: resolution needs a number"),
        ({"resolution": "0"}, "line 2: resolution must be"),
        ({"origin": "[0, 0]"}, "line 3: origin must be three numbers"),
        ({"negate": "maybe"}, "line 4: negate"),
        ({"occupied_thresh": "65"}, "from 0 to 1"),
        ({"free_thresh": "0.9"}, "above occupied_thresh"),
        ({"mode": "binary"}, "trinary, scale or raw"),
        ({"Mode": "raw"}, "must be written 'mode'"),
        ({"negate": "0\nnegate: 1"}, "line 5: negate is set twice"),
        ({"image": "gone.pgm"}, "no such file beside"),
        ({"image": "."}, "no such file"),
        ({"image": "map.yaml"}, "not a PNG"),
        ({"origin": "[" * 10_000}, "nested past the limit"),
        ({"note": "x" * 2**18}, "past the limit"),
    ],
)
def test_errors_name_their_cause(tmp_path, changes, message):
    with pytest.raises(gw.GridwayError, match=message):
        gw.load(written(tmp_path, **changes))


def test_aliases_are_never_expanded(tmp_path):
    bomb = {"a0": "&a0 {x: 1}"} | {f"a{n}": f"&a{n} {{<<: [*a{n - 1}, *a{n - 1}]}}" for n in range(1, 200)}
    assert kinds(written(tmp_path, **bomb)) == "##??.."


@given(st.integers(0, 120), st.binary(max_size=8) | st.text("[]{}&*!:-,'\"\\U#\n 019e.?|", max_size=8).map(str.encode))
def test_any_bytes_give_a_maze_or_an_error(tmp_path, place, damage):
    file = written(tmp_path)
    sound = file.read_bytes()
    file.write_bytes(sound[:place] + damage + sound[place:])
    with contextlib.suppress(gw.GridwayError):
        assert gw.load(file).grid.shape == (1, 6)


def test_colour_is_read_by_its_luma(tmp_path):
    pink, yellow, green, blue = (255, 160, 255), (255, 255, 0), (0, 255, 0), (0, 0, 255)
    assert kinds(written(tmp_path, [[pink, yellow, green, blue]], free_thresh=0.196)) == "?.?#"


@pytest.mark.parametrize("folder", ["/no/such/folder/", "C:\\maps\\"])
def test_a_missing_absolute_image_is_looked_for_beside_the_yaml(tmp_path, folder):
    with pytest.warns(UserWarning, match="'map.png' beside the YAML file is read"):
        assert kinds(written(tmp_path, image=f"{folder}map.png")) == "##??.."
    with pytest.raises(gw.FormatError, match="no such file"):
        gw.load(written(tmp_path, image="elsewhere/map.png"))


@pytest.mark.filterwarnings("error")
def test_warnings_come_only_where_they_matter(tmp_path):
    with pytest.warns(UserWarning, match="yaw of 1.5 is applied"):
        gw.load(written(tmp_path, origin="[0, 0, 1.5]"))
    assert kinds(written(tmp_path, [[205, 254]], free_thresh=0.196)) == "?."
    assert kinds(written(tmp_path, [[0, 254]], free_thresh=0.25)) == "#."


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"start": (0, 1)}, r"start \(0, 1\) is free on the map, but within 0.05 m of a wall; .* radius"),
        ({"exits": (-0.93, 2.01), "metres": True}, r"exit \(-0.93, 2.01\) m is free on the map"),
        ({"via": [(-0.93, 2.01)], "metres": True}, r"a stop \(-0.93, 2.01\) m is free on the map"),
        ({"keys": {"a": (0, 1)}}, r"key 'a' \(0, 1\) is free on the map"),
        ({"start": (-0.98, 2.01), "metres": True}, r"start \(-0.98, 2.01\) m is on a wall"),
        ({"meters": True, "metres": True}, "give only one"),
    ],
)
def test_a_refused_place_is_reported_as_it_was_given(tmp_path, options, message):
    with pytest.raises(gw.GridwayError, match=message):
        gw.load(written(tmp_path, [[0, 255, 255]]), radius=0.05, **options)
