"""Polylines and visibility masks, in each kind of picture."""

import io
import pickle
import re

import numpy as np
import pytest
from drawn_mazes import with_origin
from PIL import Image

import gridway as gw
from gridway.render import palette
from gridway.render.scene.background import fogged
from gridway.render.scene.compose import MazeDrawing
from gridway.render.scene.shapes import Label, Lines
from gridway.render.traced_line import TracedLine

ROOM = gw.Maze.parse(["S........", "....#....", "....#....", "....#...E", "....#...."])
LINE = ROOM.grid.any_angle((4, 0), (3, 8))


def strokes(maze, line):
    drawing = MazeDrawing(maze, TracedLine(maze, line), 4100)
    shapes = drawing.route.shapes()
    lines = [
        each for shape in shapes if isinstance(shape, Lines) and shape.colour in palette.LEGS for each in shape.lines
    ]
    return drawing.layout, lines


@pytest.mark.parametrize("seed", range(20))
def test_the_stroke_has_the_lines_bends_and_length_and_its_cells_are_open(seed):
    walls = np.random.default_rng(seed).random((12, 17)) < 0.3
    walls[0] = walls[:, -1] = False
    grid = gw.Grid(walls=walls, moves=["orthogonal", "knight"][seed % 2])
    region = np.argwhere(gw.Grid(walls=walls).field((0, 0)).distance < np.inf)
    maze, line = gw.Maze(grid, None, []), grid.any_angle((-0.5, 0.25), region[region[:, 0] > 5][0])
    layout, (stroke,) = strokes(maze, line)
    assert all(np.isclose(stroke, bend).all(axis=1).any() for bend in layout.centres(line.points))
    assert np.hypot(*np.diff(stroke, axis=0).T).sum() == pytest.approx(line.length * layout.cell)
    assert not walls[tuple(TracedLine(maze, line).cells.T)].any()


def test_over_a_picture_the_line_is_not_moved_to_the_middle():
    walls = np.kron(ROOM.grid.walls, np.ones((9, 9), bool))
    maze = with_origin(gw.Maze(gw.Grid(walls=walls), (40, 3), (40, 70)), picture=np.uint8(255) * ~walls)
    line = maze.grid.any_angle((40, 3), (40, 70))
    layout, (stroke,) = strokes(maze, line)
    assert np.hypot(*np.diff(stroke, axis=0).T).sum() == pytest.approx(line.length * layout.cell)


def test_in_3d_each_plane_shows_its_own_stretch():
    grid = gw.Grid(walls=np.zeros((3, 5, 13), bool))
    layout, lines = strokes(gw.Maze(grid, None, []), grid.smooth(grid.path((0, 0, 0), (2, 4, 12))))
    assert len(lines) == 3
    for corner, line in zip(layout.corners, lines, strict=True):
        x, y = ((line - corner) / layout.cell - 0.5).T
        assert y == pytest.approx(x / 3)


def test_the_caption_gives_each_legs_length_in_the_grids_spacing():
    maze = gw.Maze(gw.Grid(walls=np.zeros((4, 5), bool), spacing=(2, 2)), (0, 0), (3, 0), via=[(3, 4)])
    scene = MazeDrawing(maze, TracedLine(maze, maze.grid.smooth(maze.solve())), 4100).scene()
    assert {"length 18", "10 to the lever", "8 to the end"} <= {s.text for s in scene.shapes if isinstance(s, Label)}


@pytest.mark.parametrize("suffix", ["png", "gif"])
def test_cells_that_are_not_visible_are_greyed(suffix, tmp_path):
    seen = ROOM.grid.visible((4, 0))
    gw.draw(ROOM, LINE, visible=seen).save(tmp_path / f"room.{suffix}")
    pixels = np.asarray(Image.open(tmp_path / f"room.{suffix}").convert("RGB"))
    layout = MazeDrawing(ROOM, None, 800).layout
    for cell, colour in [((1, 0), palette.FLOOR), ((4, 6), fogged(palette.FLOOR))]:
        x, y = layout.centres(np.array([cell]))[0].astype(int)
        assert tuple(pixels[y, x]) == palette.rgb(colour)


def test_svg_notebooks_and_pickles(tmp_path):
    seen = ROOM.grid.visible((4, 0))
    picture = gw.draw(ROOM.grid, LINE, visible=seen)
    shown = picture._repr_png_()
    seen[:] = True
    assert Image.open(io.BytesIO(shown)).format == "PNG"
    assert pickle.loads(pickle.dumps(picture))._repr_png_() == shown
    picture.save(tmp_path / "room.svg")
    assert {"length 10.251", "not visible"} <= set(re.findall(">([^<>]+)</text>", (tmp_path / "room.svg").read_text()))


@pytest.mark.parametrize("suffix", ["png", "svg", "gif", "html"])
def test_a_line_of_no_length_is_drawn(suffix, tmp_path):
    gw.draw(ROOM, ROOM.grid.any_angle((0, 0), (0, 0))).save(tmp_path / f"dot.{suffix}")
    assert (tmp_path / f"dot.{suffix}").stat().st_size


@pytest.mark.parametrize(
    ("ground", "keywords", "message"),
    [
        (gw.Maze.parse("S.E"), {"path": LINE}, "does not fit"),
        (ROOM.replace(moves="hex"), {"path": LINE}, "hex moves"),
        (ROOM.replace(wrap=True), {"path": LINE}, "wrap"),
        (ROOM, {"path": ROOM.grid.walls}, "visible="),
        (ROOM, {"visible": (0, 0)}, "mask of 5×9"),
        (ROOM, {"visible": np.full((5, 9), 0.5)}, "True or False"),
    ],
)
def test_arguments_that_do_not_fit_are_refused(ground, keywords, message):
    with pytest.raises(gw.ArgumentError, match=message):
        gw.draw(ground, **keywords)
