"""A picture is read correctly or raises an error, and the user can override the reading."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from drawn_mazes import saved, square
from PIL import Image, ImageOps
from seeded_pictures import case, verdict

import gridway as gw
from gridway.formats.image.decode import decode
from gridway.puzzle.maze import origin_of

FAULTS = Path(__file__).with_name("faults")


@pytest.mark.slow
@pytest.mark.parametrize("first", range(0, 2000, 500))
def test_seeded_pictures_are_right_or_ask(first):
    verdicts = {seed: verdict(case(seed)) for seed in range(first, first + 500)}
    assert {seed: said for seed, said in verdicts.items() if said not in ("right", "asks")} == {}
    assert Counter(verdicts.values())["asks"] < 0.3 * len(verdicts)


@pytest.mark.parametrize("seed", [1834, 1960, 10060, 10699, 10926, 20011, 20226])
def test_dark_floor_around_light_obstacles_is_not_mistaken_for_an_outer_wall(seed):
    assert verdict(case(seed)) in ("right", "asks")


def test_the_noise_in_a_tiny_jpeg_is_not_mistaken_for_colours():
    assert verdict(case(10817)) == "right"
    assert verdict(case(20991)) == "asks"


@pytest.mark.parametrize("seed", range(16))
def test_two_given_ends_in_the_margin_are_joined(seed, tmp_path):
    walls = np.pad(case(seed).walls, 8)
    Image.fromarray(~walls.repeat(4, 0).repeat(4, 1)).save(tmp_path / "map.png")
    start, goal = (2, 2), (4 * len(walls) - 2, 2)
    assert gw.load(tmp_path / "map.png", start=start, exits=goal).solve() is not None


@pytest.mark.parametrize(
    ("name", "options", "steps"),
    [
        ("unframed_wrong_ends.png", {}, 80),
        ("unframed_no_route.png", {}, 80),
        ("obstacles.png", {"start": (0, 0), "exits": (15, 15)}, 30),
        ("light_unframed.jpg", {"legend": gw.Legend(wall="light"), "start": (20, 30), "exits": (280, 290)}, 540),
        ("blue_start.png", {"start": (14, 14)}, 72),
        ("pencil.png", {"threshold": 100}, 254),
    ],
)
def test_pictures_that_mislead(name, options, steps):
    assert gw.load(FAULTS / name, **options).solve().steps == steps


def test_obstacles_have_no_ends_and_lose_no_floor():
    maze = gw.load(FAULTS / "obstacles.png")
    assert maze.start is None and maze.grid.walls.sum() == 35
    assert origin_of(maze).reading == "read with dark walls (#000000), no floor left out"


def test_the_outline_is_dropped_on_request_or_for_two_ends_outside_it(tmp_path):
    image, file = ImageOps.expand(square(3, (5, 5), sealed=True).image, 60, "white"), tmp_path / "maze.png"
    image.save(file)
    assert "floor left outside" in origin_of(gw.load(file)).reading
    for options in {"outline": False}, {"start": (0, 0), "exits": (0, 9)}:
        assert np.array_equal(gw.load(file, **options).grid.walls, ~np.asarray(image).any(axis=2))


@pytest.mark.parametrize("options", [{"threshold": 256}, {"threshold": 0.5}, {"outline": "no"}])
def test_bad_options(options):
    with pytest.raises(gw.ArgumentError, match=next(iter(options))):
        gw.load(FAULTS / "pencil.png", **options)


@pytest.mark.parametrize("kind", ["PNG", "WEBP"])
def test_damaged_exif_is_ignored(kind):
    assert gw.load(FAULTS / "bad_exif.png").grid.shape == (60, 100)
    assert decode(saved(Image.new("L", (5, 3)), kind, exif=b"Exif\0\0garbagegarbage"), upright=True)[0].shape == (3, 5)


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_orientation_is_pillows(kind, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    file = saved(Image.fromarray(np.arange(6, dtype=np.uint8).reshape(2, 3)), kind, exif=exif)
    assert np.array_equal(decode(file, upright=True)[0], ImageOps.exif_transpose(Image.open(file)))


def test_a_tiff_is_known_by_its_content_and_limited_in_size(tmp_path, monkeypatch):
    drawing = square(1, (4, 4))
    drawing.image.save(tmp_path / "scan", "TIFF", compression="tiff_lzw")
    assert drawing.is_solved_by(gw.load(tmp_path / "scan").solve())
    monkeypatch.setattr("gridway.formats.image.decode.MAX_PIXELS", 10)
    with pytest.raises(gw.LimitError, match="limit of 10 pixels"):
        gw.load(tmp_path / "scan")


def test_pillows_own_limit_is_a_limit_error(monkeypatch):
    """Newer versions of Pillow apply it as they load a TIFF, and 10.3 does not, so the error is raised here."""

    def refuse(image):
        raise Image.DecompressionBombError

    file = saved(Image.new("L", (4, 4)), "TIFF")
    monkeypatch.setattr("PIL.TiffImagePlugin.TiffImageFile.load", refuse)
    with pytest.raises(gw.LimitError, match="more pixels than Pillow will decode"):
        decode(file, upright=True)
