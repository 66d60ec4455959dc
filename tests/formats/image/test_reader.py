"""Pictures of mazes whose routes are known."""

import contextlib
import io
import random
import struct
import zlib

import numpy as np
import pytest
from budget import examples
from drawn_mazes import COLOURS, round_maze, saved, square
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont, ImageOps

import gridway as gw
from gridway.formats.image.reader import read_picture
from gridway.generate import KINDS
from gridway.puzzle.maze import origin_of
from gridway.puzzle.origin import Origin

CLEAR = (0, 0, 0, 0)
PIXEL = {"corridor": 1, "wall": 1}
NEGATIVE = {"colours": ["white"], "floor": "#101020"}
STYLES = {
    "one pixel per cell": PIXEL | {"margin": 0},
    "one pixel per cell in a thin margin": PIXEL | {"margin": 1, "gaps": "WE"},
    "one pixel per cell, light on dark": PIXEL | {"margin": 0, "colours": ["white"], "floor": "black"},
    "one pixel per cell with marks": PIXEL | {"margin": 0, "gaps": "", "marks": "rooms", "mark_size": 1},
    "one pixel per cell in colours": PIXEL | {"colours": COLOURS},
    "hairline": {"corridor": 30, "wall": 1},
    "thick": {"corridor": 10, "wall": 16, "gaps": "NE"},
    "gaps on one side": {"gaps": "NN"},
    "gaps at corners": {"gaps": "corners"},
    "caption": {"caption": "black", "gaps": "SW"},
    "red caption": {"caption": "red", "marks": "rooms"},
    "light on dark": {"colours": ["white"], "floor": "#101020", "caption": "white"},
    "dark margin": {"page": "black", "wall": 8},
    "tinted margin": {"page": "#aaccee", "wall": 4},
    "clear margin": {"page": CLEAR},
    "clear floor": {"floor": CLEAR},
    "clear floor and white walls": {"floor": CLEAR, "colours": ["white"]},
    "clear walls": {"colours": [CLEAR], "page": CLEAR, "wall": 6},
    "colours": {"colours": COLOURS, "caption": "green"},
    "red and green walls": {"colours": ["red", "green"]},
    "pale walls": {"colours": ["black", "yellow", "#bbbbbb"], "wall": 4},
    "marks": {"gaps": "", "marks": "rooms"},
    "marks and gaps": {"marks": "rooms"},
    "marks among colours": {"gaps": "", "marks": "rooms", "colours": COLOURS, "corridor": 20},
    "marks in gaps": {"marks": "gaps", "gaps": "SN"},
    "bars across gaps": {"marks": "bars", "gaps": "EW", "wall": 4},
    "marks in the margin": {"marks": "margin", "gaps": "SW", "margin": 40},
}
WEAR = {
    "jpeg": lambda drawing: (drawing, {"kind": "JPEG", "quality": 50}),
    "blurred": lambda drawing: (drawing.blurred(1), {}),
    "shrunk": lambda drawing: (drawing.scaled(0.73), {"kind": "JPEG", "quality": 85}),
    "askew": lambda drawing: (drawing.turned(1.5), {}),
    "turned": lambda drawing: (drawing.turned(35), {}),
}


def read(image, rules=None, wall="", **options):
    return read_picture(saved(image, **options), gw.Legend(wall=wall), rules or {}, Origin())


def read_or_none(image, rules=None):
    """The maze, or None if the reader asks which colour its walls are."""
    try:
        return read(image, rules)
    except gw.GridwayError as error:
        assert "legend=Legend(wall='dark') or legend=Legend(wall='light')" in str(error)
        return None


def centre(drawing, room):
    return tuple(np.argwhere(np.asarray(drawing.rooms) == room).mean(axis=0).astype(int).tolist())


@pytest.mark.parametrize(("name", "steps"), [("tiny", 15), ("normal", 308), ("braid200", 596), ("perfect2k", 24_668)])
def test_published_pictures(data, name, steps):
    assert gw.load(data / "pictures" / f"{name}.png").solve().steps == steps


@pytest.mark.slow
@pytest.mark.parametrize("style", STYLES)
def test_styles(style):
    for seed in range(2):
        drawing = square(seed, **STYLES[style])
        assert drawing.is_solved_by(read(drawing.image).solve(), either_way="marks" not in STYLES[style])


@pytest.mark.slow
@pytest.mark.parametrize("wear", WEAR)
@pytest.mark.parametrize("style", ["hairline", "thick", "light on dark", "colours", "marks", "marks in gaps"])
def test_degraded_pictures(style, wear):
    drawing, options = WEAR[wear](square(2, (6, 7), **STYLES[style]))
    assert drawing.is_solved_by(read(drawing.image, **options).solve())


@pytest.mark.parametrize("style", ["one pixel per cell", "hairline", "gaps on one side", "colours", "marks in gaps"])
def test_no_route_goes_around_the_margin(style):
    assert read(square(3, sealed=True, **STYLES[style]).image).solve() is None


@pytest.mark.parametrize("margin", [0, 1, 5])
@pytest.mark.parametrize("marks", [None, "rooms"])
def test_a_small_closed_maze_is_not_inverted(margin, marks):
    for seed in range(6):
        image = square(seed, (4, 4), margin=margin, gaps="", marks=marks, mark_size=1, **PIXEL).image
        assert read(image).grid.walls[np.asarray(image).max(axis=2) == 0].all()


@pytest.mark.parametrize("to_centre", [False, True])
def test_round_mazes(to_centre):
    drawing = round_maze(1, rings=4, to_centre=to_centre)
    ImageDraw.Draw(drawing.image).text((20, 30), "No. 7", "black", ImageFont.load_default(18))
    assert drawing.is_solved_by(read(drawing.image).solve())


@pytest.mark.parametrize(
    ("kind", "mode"),
    [("PNG", mode) for mode in ("1", "L", "LA", "P", "RGBA", "I;16")]
    + [("GIF", "P"), ("BMP", "1"), ("BMP", "RGB"), ("PPM", "1"), ("PPM", "L"), ("PPM", "I;16"), ("PPM", "RGB")]
    + [("JPEG", "L"), ("JPEG", "CMYK"), ("WEBP", "RGB")],
)
def test_every_encoding_gives_the_same_length(kind, mode):
    drawing = square(4, margin=3, **PIXEL)
    if mode == "I;16":
        # Pillow 10.3 writes a 16-bit PGM only from 32-bit pixels.
        dtype = np.int32 if kind == "PPM" else np.uint16
        image = Image.fromarray(np.where(drawing.image.convert("1"), 60_000, 3000).astype(dtype))
    else:
        image = drawing.image.convert(mode)
    assert read(image, kind=kind, quality=90).solve().steps == 2 * len(drawing.route)


def test_exif_turns_the_picture_upright():
    drawing, exif = square(5), Image.Exif()
    exif[0x0112] = 6
    maze = read(drawing.image.rotate(90, expand=True), kind="JPEG", exif=exif)
    assert maze.grid.shape == drawing.image.size[::-1] and drawing.is_solved_by(maze.solve())


def test_uneven_light_and_grain():
    drawing = square(6)
    grey = np.asarray(drawing.image.convert("L")) * 0.8 + 30
    grey *= np.linspace(0.6, 1, grey.shape[1])
    grey += np.random.default_rng(0).normal(0, 6, grey.shape)
    assert drawing.is_solved_by(read(Image.fromarray(grey.clip(0, 255).astype(np.uint8))).solve())


def test_squared_paper_is_not_a_wall():
    drawing = square(7)
    pixels = np.array(drawing.image)
    for lines in (pixels[3::8], pixels[:, 3::8]):
        np.minimum(lines, (205, 215, 235), out=lines, casting="unsafe")
    assert drawing.is_solved_by(read(Image.fromarray(pixels)).solve())


@pytest.mark.parametrize("style", [{}, {"marks": "rooms"}, {"marks": "gaps"}, {"marks": "rooms", "gaps": ""}])
def test_a_border_around_the_page(style):
    drawing = square(8, margin=40, caption="black", **style)
    ImageDraw.Draw(drawing.image).rectangle((4, 4, drawing.image.width - 5, drawing.image.height - 5), None, "black")
    assert drawing.is_solved_by(read(drawing.image).solve())


def test_a_ring_corridor_is_not_a_page_margin():
    image = Image.new("RGB", (101, 101), "white")
    pen = ImageDraw.Draw(image)
    pen.rectangle((0, 0, 100, 100), None, "black")
    pen.rectangle((20, 20, 80, 80), None, "black")
    pen.line((20, 41, 20, 59), "white")
    pen.ellipse((86, 46, 94, 54), "lime")
    pen.ellipse((46, 46, 54, 54), "red")
    path = read(image).solve()
    assert (path.cells[0].tolist(), path.cells[-1].tolist()) == ([50, 90], [50, 50])


@pytest.mark.parametrize("colour", ["darkgreen", "darkred"])
def test_a_mark_among_thick_walls_of_its_hue(colour):
    for seed in range(3):
        drawing = square(seed, corridor=10, wall=10, gaps="", marks="rooms", mark_size=1, colours=[colour])
        assert drawing.is_solved_by(read(drawing.image).solve(), either_way=False)


def test_a_faint_speck_is_not_a_mark():
    drawing = square(4, corridor=18, colours=["#cc0000"])
    row, col = centre(drawing, drawing.route[len(drawing.route) // 2])
    ImageDraw.Draw(drawing.image).line((col, row, col + 1, row), (190, 230, 190))
    assert drawing.is_solved_by(read(drawing.image).solve())


def test_arrows_in_the_gaps():
    drawing = square(9, corridor=20, margin=40)
    pen = ImageDraw.Draw(drawing.image)
    for room, edge in ((drawing.route[0], 40), (drawing.route[-1], drawing.image.height - 40)):
        col = centre(drawing, room)[1]
        pen.line((col, edge - 14, col, edge + 8), "black", 3)
        pen.polygon([(col - 5, edge + 6), (col + 5, edge + 6), (col, edge + 14)], "black")
    assert drawing.is_solved_by(read(drawing.image).solve())


@pytest.mark.slow
def test_a_mark_that_hides_walls_opens_no_way_through_them():
    for seed in range(6):
        drawing = square(seed, gaps="", marks="rooms", corridor=20, mark_size=1.25)
        assert drawing.is_solved_by(read(drawing.image).solve(), either_way=False)


def test_one_red_and_one_green_wall_are_not_marks():
    drawing = square(10, wall=4)
    pen = ImageDraw.Draw(drawing.image)
    pen.rectangle((20, 60, 23, 77), "red")
    pen.rectangle((drawing.image.width - 24, 60, drawing.image.width - 21, 77), "green")
    assert drawing.is_solved_by(read(drawing.image).solve())


def test_a_map_with_no_outer_wall_keeps_all_its_floor():
    image = Image.new("RGB", (60, 40), "white")
    ImageDraw.Draw(image).rectangle((25, 5, 30, 36), "black")
    image.putpixel((2, 30), (0, 255, 0))
    image.putpixel((57, 30), (255, 0, 0))
    assert read(image).solve().steps == 55 + 2 * 7


def one_pixel_per_cell(maze, is_marked=True, floor=255):
    pixels = np.where(maze.grid.walls[..., None], [255 - floor] * 3, floor).astype(np.uint8)
    if is_marked:
        pixels[*np.ravel(maze.start)], pixels[*maze.exits[0]] = (0, 200, 0), (255, 0, 0)
    return pixels


@pytest.mark.parametrize("shape", [(3, 5), (7, 7), (14, 9), (21, 41), (300, 200)])
@pytest.mark.parametrize("kind", KINDS)
def test_one_pixel_per_cell_is_read_exactly(kind, shape):
    for seed in range(3):
        made = gw.generate.maze(kind, shape, seed=seed, solvable=seed > 0 or shape[0] < 10)
        for margin in 0, 3:
            maze = read(ImageOps.expand(Image.fromarray(one_pixel_per_cell(made)), margin, "white"))
            assert np.array_equal(maze.grid.walls, np.pad(made.grid.walls, margin, constant_values=True))
            assert np.array_equal(maze.start, made.start + margin) and np.array_equal(maze.exits, made.exits + margin)
        unmarked = read(Image.fromarray(one_pixel_per_cell(made, False)), {"start": made.start, "exits": made.exits})
        assert np.array_equal(unmarked.grid.walls, made.grid.walls)


@pytest.mark.parametrize("kind", ["perfect", "wilson", "braided", "noise"])
def test_one_pixel_per_cell_inverted(kind):
    made = gw.generate.maze(kind, (21, 41))
    assert np.array_equal(read(Image.fromarray(one_pixel_per_cell(made, floor=0))).grid.walls, made.grid.walls)


@pytest.mark.slow
@pytest.mark.parametrize("shape", [(3, 5), (7, 7), (6, 9), (11, 11), (15, 15), (21, 41)])
@pytest.mark.parametrize("kind", KINDS)
def test_a_negative_is_read_exactly_or_asked_about(kind, shape):
    for seed in range(3):
        made = gw.generate.maze(kind, shape, seed=seed)
        for margin in 0, 1, 4:
            image = ImageOps.expand(Image.fromarray(one_pixel_per_cell(made, floor=0)), margin, "black")
            walls = np.pad(made.grid.walls, margin, constant_values=True)
            assert np.array_equal(read(image, wall="light").grid.walls, walls)
            maze = read_or_none(image)
            assert maze is None or np.array_equal(maze.grid.walls, walls)
            assert maze is not None or kind not in ("perfect", "wilson") or shape[0] < 11


@pytest.mark.parametrize("side", [6, 7, 10, 30])
def test_noise_with_no_outer_wall(side):
    for seed in range(12):
        walls = np.random.default_rng(seed).random((side, side)) < 0.25
        walls[1, 1] = walls[-1, -2] = False
        made = gw.Maze(gw.Grid(walls=walls), start=(1, 1), exits=(side - 1, side - 2))
        assert np.array_equal(read(Image.fromarray(one_pixel_per_cell(made))).grid.walls, walls)
        negative = Image.fromarray(one_pixel_per_cell(made, floor=0))
        assert read_or_none(negative) is None
        assert np.array_equal(read(negative, wall="white").grid.walls, walls)


def test_a_drawing_that_is_a_maze_in_both_colours():
    drawing = square(363, corridor=8, wall=16, margin=0, gaps="", marks="rooms", mark_size=1, **NEGATIVE).blurred(0.6)
    assert read_or_none(drawing.image) is None
    assert drawing.is_solved_by(read(drawing.image, wall="light").solve(), either_way=False)


def test_ends_given_on_a_dark_floor():
    drawing = square(1, **NEGATIVE)
    ends = {"start": centre(drawing, drawing.route[0]), "exits": centre(drawing, drawing.route[-1])}
    assert drawing.is_solved_by(read(drawing.image, ends).solve(), either_way=False)


def framed(drawing, inset, colour="black"):
    """The drawing's image with a plot's frame and ticks around it."""
    image = drawing.image.copy()
    pen = ImageDraw.Draw(image)
    pen.rectangle((inset, inset, image.width - inset - 1, image.height - inset - 1), None, colour)
    for row in range(inset + 5, image.height - inset, 40):
        pen.line((inset - 5, row, inset, row), colour)
    return image


@pytest.mark.slow
@pytest.mark.parametrize("has_axes", [False, True])
@pytest.mark.parametrize("ends", [{}, {"gaps": "", "marks": "rooms", "mark_size": 0.8}])
@pytest.mark.parametrize(("wall", "floor"), [("black", "white"), ("white", "black"), ("#fde725", "#440154")])
def test_an_array_plotted_on_a_white_page(wall, floor, ends, has_axes):
    for seed in range(3):
        drawing = square(seed, corridor=12, wall=12, margin=40, colours=[wall], floor=floor, page="white", **ends)
        image = framed(drawing, 40) if has_axes else drawing.image
        assert drawing.is_solved_by(read(image).solve())


@pytest.mark.parametrize("marks", [None, "rooms"])
def test_axes_one_corridor_from_the_maze(marks):
    for seed in range(4):
        drawing = square(seed, margin=30, marks=marks)
        assert drawing.is_solved_by(read(framed(drawing, 15)).solve())


def test_coloured_words_between_the_gaps_and_a_frame():
    drawing = square(2, margin=60)
    image, font = framed(drawing, 8), ImageFont.load_default(12)
    for room, row, word, colour in ((0, 48, "S", "green"), (-1, image.height - 48, "E", "red")):
        ImageDraw.Draw(image).text((centre(drawing, drawing.route[room])[1], row), word, colour, font, anchor="mm")
    assert drawing.is_solved_by(read(image).solve())


@pytest.mark.slow
@pytest.mark.parametrize("colour", ["darkorange", "skyblue", "saddlebrown", "#aaaaaa"])
@pytest.mark.parametrize("marks", [None, "rooms"])
def test_pale_hairlines_in_a_poor_jpeg(colour, marks):
    for seed in range(5):
        drawing = square(seed, (6, 6), corridor=18, wall=1, marks=marks, mark_size=0.5, colours=[colour]).scaled(0.9)
        assert drawing.is_solved_by(read(drawing.image, kind="JPEG", quality=50).solve())


@pytest.mark.slow
def test_a_mark_that_fills_a_narrow_corridor_is_not_enclosed():
    for seed in range(8):
        drawing = square(seed, corridor=12, wall=5, gaps="", marks="rooms", mark_size=0.95).scaled(1.3)
        assert drawing.is_solved_by(read(drawing.image, kind="JPEG", quality=60).solve(), either_way=False)


def test_ends_given_on_walls_do_not_invert_a_picture():
    image = ImageOps.expand(Image.fromarray(one_pixel_per_cell(gw.generate.maze(), False)), 3, "white")
    with pytest.raises(gw.CellError, match="all on walls"):
        read(image, {"start": (5, 5), "exits": (9, 9)})


def test_scattered_walls_are_read_as_they_are():
    walls = np.random.default_rng(1).random((40, 50)) < 0.3
    assert np.array_equal(read(Image.fromarray(~walls)).grid.walls, walls)


@pytest.mark.parametrize(("gaps", "found"), [("", "no gap in the outer wall"), ("N", "1 gap"), ("NSW", "3 gaps")])
def test_ends_that_cannot_be_found(gaps, found):
    image = square(11, gaps=gaps, marks="rooms", mark_size=0).image.convert("L").point(lambda grey: 255 * (grey > 20))
    maze = read(image)
    assert maze.start is None and len(maze.exits) == 0
    assert found in origin_of(maze).no_ends and "no green mark" in origin_of(maze).no_ends


def test_given_ends_replace_those_found():
    drawing = square(12)
    start, goal = centre(drawing, drawing.route[5]), centre(drawing, drawing.route[2])
    path = read(drawing.image, {"start": start, "exits": goal}).solve()
    assert path.cells[[0, -1]].tolist() == [list(start), list(goal)]


def test_a_start_beside_one_gap_leads_to_the_other():
    drawing = square(13)
    start = (drawing.image.height - 12, centre(drawing, drawing.route[-1])[1])
    path = read(drawing.image, {"start": start}).solve()
    assert drawing.is_solved_by(path) and tuple(path.cells[0]) == start and path.cells[-1, 0] == 20


def test_ends_outside_the_maze_or_on_a_wall():
    image = ImageOps.expand(square(14).image, 60, "white")
    with pytest.raises(gw.CellError, match=r"start \(1, 1\) is outside the maze"):
        read(image, {"start": (1, 1)})
    with pytest.raises(gw.CellError, match="on a wall"):
        read(image, {"exits": (80, 80)})


@pytest.mark.parametrize("side", [16_000, 2**31 - 1])
def test_a_small_file_that_declares_a_huge_size(side):
    png = saved(Image.new("1", (8, 8))).read()
    header = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    files = [png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:], b"P5 %d %d 255 0" % (side, side)]
    for file in files:
        with pytest.raises(gw.LimitError):
            read_picture(io.BytesIO(file), gw.Legend(), {}, Origin())


@pytest.mark.filterwarnings("ignore::UserWarning")
@examples(150)
@given(st.sampled_from(["PNG", "JPEG", "GIF", "BMP", "PPM"]), st.integers(0, 999), st.binary(max_size=6), st.booleans())
def test_any_bytes_give_a_maze_or_an_error(kind, place, damage, is_cut):
    sound = saved(square(0, (3, 3), 3, 1, 2, marks="rooms").image, kind).read()
    place %= len(sound)
    with contextlib.suppress(gw.GridwayError):
        file = sound[:place] + damage + (b"" if is_cut else sound[place + len(damage) :])
        assert isinstance(read_picture(io.BytesIO(file), gw.Legend(), {}, Origin()), gw.Maze)


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
def test_any_pixels_give_a_maze():
    rng = random.Random(0)
    for _ in range(150):
        image = Image.new("RGBA", (rng.choice([1, 2, 5, 30, 70]), rng.choice([1, 3, 8, 60])), "white")
        for _ in range(rng.randrange(12)):
            x, y = rng.randrange(image.width), rng.randrange(image.height)
            box = (x, y, x + rng.randrange(30), y + rng.randrange(30))
            ImageDraw.Draw(image).rectangle(box, rng.choice([None, CLEAR, *COLOURS]), rng.choice(COLOURS))
        image = image.resize(np.multiply(image.size, rng.choice([1, 2])).tolist())
        maze = read_or_none(image) or read(image, wall="dark")
        assert (maze.start is None or len(maze.exits) == 0) == (origin_of(maze).no_ends is not None)
