"""Pictures, checked by reading their pixels and elements back."""

import base64
import gc
import io
import os
import pickle
import subprocess
import sys
import weakref
from xml.etree import ElementTree

import numpy as np
import pytest
from budget import examples
from drawn_mazes import with_origin
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageSequence

import gridway as gw
from gridway.base.atomic_write import replacing
from gridway.render import palette
from gridway.render.picture import LONGEST_SIDE, SUFFIXES
from gridway.render.scene.layout import PanelLayout

SVG = "{http://www.w3.org/2000/svg}"
LEVER = "S...#\n###.#\nL....\n####E"


@pytest.fixture
def save(tmp_path):
    def saved(suffix, *arguments):
        gw.draw(*arguments).save(file := tmp_path / f"picture{suffix}")
        return file

    return saved


def pixels(file):
    with Image.open(file) as image:
        return np.asarray(image.convert("RGB")).astype(int)


def having(image, colour):
    return (np.abs(image - palette.rgb(colour)) <= 6).all(axis=-1)


def colour_at(image, grid, cell, shift=(0, 0)):
    """The colour in a cell, some way right and down from its middle."""
    layout = PanelLayout(grid, None, LONGEST_SIDE)
    x, y = layout.centres(np.array([cell]))[0] + np.multiply(shift, layout.cell)
    return "#" + bytes(image[int(y), int(x)].tolist()).hex()


def texts(file):
    return [element.text for element in ElementTree.parse(file).iter(f"{SVG}text")]


def over(walls, start, goal, picture=None, **setting):
    maze = gw.Maze(gw.Grid(walls=walls), start, goal)
    maze = with_origin(
        maze, picture=np.where(walls, 0, 255).astype(np.uint8) if picture is None else picture, **setting
    )
    return maze


@pytest.mark.parametrize("moves", ["orthogonal", "octile", "hex"])
def test_each_cell_shows_its_wall_floor_or_route(save, moves):
    walls = np.random.default_rng(3).random((9, 13)) < 0.2
    walls[0, 0] = walls[-1, -1] = False
    grid = gw.Grid(walls=walls, moves=moves)
    path = grid.path((0, 0), (8, 12))
    image = pixels(save(".png", grid, path))
    expected = np.where(walls, palette.WALL, palette.FLOOR)
    expected[tuple(path.cells.T)] = palette.ROUTE
    seen = [colour_at(image, grid, cell) for cell in np.ndindex(walls.shape)]
    assert seen[1:-1] == expected.ravel().tolist()[1:-1]
    assert colour_at(image, grid, (0, 0), (-0.27, 0)) == palette.START
    assert colour_at(image, grid, (8, 12), (0.24, 0)) == palette.EXIT


def test_legs_that_share_a_corridor_both_show(save):
    maze = gw.Maze.parse(LEVER)
    image = pixels(save(".png", maze, maze.solve()))
    across = {colour_at(image, maze.grid, (2, 1), (0, down)) for down in np.linspace(-0.4, 0.4, 30)}
    assert set(palette.LEGS[:2]) <= across
    assert {"13 steps", "8 to the lever", "5 to the end", "lever"} <= set(texts(save(".svg", maze, maze.solve())))


def test_the_caption_names_every_kind_of_mark(save):
    legend = gw.Legend(keys="a", doors="A", portals="@", collect="$", fire="*", arrows="^>v<", costs={"~": 3})
    maze = gw.Maze.parse("Sa>A@##@~$#E###*", legend, breaks=1)
    expected = {"start", "exit", "key", "door", "portal", "through a portal", "item", "fire", "broken wall", "one way"}
    assert expected | {"cost"} <= set(texts(save(".svg", maze, maze.solve())))


def test_the_heat_map_darkens_with_distance_and_has_a_scale(save):
    grid = gw.Grid(walls=[[0] * 9 + [1, 0]])
    image = pixels(save(".png", grid, None, grid.field((0, 0))))
    colours = [colour_at(image, grid, (0, column), (0, 0.35)) for column in range(11)]
    assert [colours[0], *colours[8:]] == [palette.HEAT[0], palette.HEAT[-1], palette.WALL, palette.FLOOR]
    assert (np.diff([np.dot(palette.rgb(colour), (3, 6, 1)) for colour in colours[:9]]) < 0).all()
    assert texts(save(".svg", grid, None, grid.field((0, 0))))[-4:] == ["distance", "0", "4", "8"]


@pytest.mark.parametrize("side", [4, 200])
def test_a_wall_between_cells_lies_on_their_shared_side(save, side):
    lengths = np.ones((side, side, 4))
    lengths[1, 1, 1] = lengths[1, 2, 3] = np.inf
    grid = gw.Grid(walls=np.zeros((side, side)), move_costs=lengths)
    image = pixels(save(".png", grid))
    sides = [colour_at(image, grid, (1, 1), shift) for shift in [(0.47, 0), (-0.47, 0), (0, 0.47), (0, -0.47)]]
    assert [colour == palette.WALL for colour in sides] == [True, False, False, False]


def test_a_wrapped_step_does_not_cross_the_picture(save):
    grid = gw.Grid(walls=np.zeros((1, 7)), wrap=(False, True))
    image = pixels(save(".png", grid, grid.path((0, 1), (0, 5))))
    assert [colour_at(image, grid, (0, column)) for column in (0, 3, 6)] == [
        palette.ROUTE,
        palette.FLOOR,
        palette.ROUTE,
    ]


def test_a_knight_gets_a_chessboard_and_numbered_jumps(save):
    grid = gw.Grid(walls=np.zeros((8, 8)), moves="knight")
    image = pixels(save(".png", grid))
    assert [colour_at(image, grid, (7, column)) for column in (0, 1)] == [palette.DARK_SQUARE, palette.FLOOR]
    root = ElementTree.parse(save(".svg", grid, grid.path((7, 0), (0, 7))))
    badges = [text.text for text in root.iter(f"{SVG}text") if text.get("fill") == palette.PAPER]
    assert [text for text in badges if text.isdigit()] == list("123456")


def test_sixteen_moves_get_a_plain_line_on_a_plain_floor(save):
    grid = gw.Grid(walls=np.zeros((8, 8)), moves="sixteen")
    image = pixels(save(".png", grid))
    assert [colour_at(image, grid, (7, column)) for column in (0, 1)] == [palette.FLOOR] * 2
    root = ElementTree.parse(save(".svg", grid, grid.path((7, 0), (4, 6))))
    badges = [text.text for text in root.iter(f"{SVG}text") if text.get("fill") == palette.PAPER]
    assert not any(map(str.isdigit, badges))


def test_three_dimensions_go_slice_by_slice(save):
    walls = np.zeros((3, 2, 2))
    walls[1, 0, 1] = 1
    grid = gw.Grid(walls=walls)
    image = pixels(save(".png", grid))
    assert [colour_at(image, grid, (plane, 0, 1)) == palette.WALL for plane in range(3)] == [False, True, False]
    deep = gw.Grid(walls=np.zeros((500, 2, 2)))
    assert {"plane 7", "plane 300", "62 of 500 planes"} <= set(
        texts(save(".svg", deep, deep.path((7, 0, 0), (300, 1, 1))))
    )


def test_a_route_over_a_picture_keeps_to_the_middle(save):
    walls = np.ones((460, 460), bool)
    walls[20:60, 20:440] = walls[20:440, 400:440] = False
    photo = np.where(walls[..., None], [20, 60, 200], [250, 250, 220]).astype(np.uint8)
    maze = over(walls, (40, 40), (420, 420), photo)
    image = pixels(save(".png", maze, maze.solve()))
    route = having(image, palette.ROUTE)
    assert image.shape == photo.shape and not route[walls].any()
    assert np.flatnonzero(route[:, 200]).mean() == pytest.approx(39.5, abs=1.5)
    assert np.flatnonzero(route[200]).mean() == pytest.approx(419.5, abs=1.5)
    assert not route[54:66, 394:406].any()
    assert (image[100:, :380] == photo[100:, :380]).all()


def test_a_robot_is_drawn_where_it_really_goes(save):
    walls = np.ones((460, 460), bool)
    walls[20:60, 20:440] = False
    maze = over(walls, (25, 30), (25, 430), frame=gw.Frame((0.05, 0, 0, 0, -0.05, 0)))
    assert having(pixels(save(".png", maze, maze.solve())), palette.ROUTE)[25, 50:400].all()


@pytest.mark.slow
def test_a_large_picture_keeps_its_size_and_shows_every_step(save, data):
    maze = gw.load(data / "pictures" / "perfect2k.png")
    path = maze.solve()
    with Image.open(file := save(".png", maze, path)) as image:
        assert (image.mode, image.size) == ("P", (2001, 2001))
    core = having(pixels(file), palette.CORE)
    on_route = np.zeros_like(core)
    on_route[tuple(path.cells.T)] = True
    assert (core == on_route)[45:-45].all()


@pytest.mark.parametrize("shape", [(1, 300_000), (9000, 300), (300, 90, 90)])
def test_a_huge_grid_gives_a_bounded_picture(save, shape):
    grid = gw.Grid(walls=np.zeros(shape, bool))
    path = grid.path((0,) * len(shape), tuple(size - 1 for size in shape))
    with Image.open(save(".png", grid, path)) as image:
        assert max(image.size) < 1.2 * LONGEST_SIDE
        assert palette.rgb(palette.ROUTE) in {colour for _, colour in image.convert("RGB").getcolors(2**16)}
    assert save(".svg", grid, path).stat().st_size < 500_000


def test_a_wall_thinner_than_a_pixel_shows_through_the_heat(save):
    walls = np.zeros((90, 9000), bool)
    walls[10:, 4000] = True
    grid = gw.Grid(walls=walls)
    image = pixels(save(".png", grid, None, grid.field((0, 0))))
    assert (
        colour_at(image, grid, (50, 4000)) == colour_at(pixels(save(".png", grid)), grid, (50, 4000)) != palette.FLOOR
    )


def test_a_large_svg_embeds_its_cells(save):
    walls = np.random.default_rng(0).random((300, 300)) < 0.3
    link = (
        ElementTree.parse(save(".svg", gw.Grid(walls=walls)))
        .find(f"{SVG}image")
        .get("{http://www.w3.org/1999/xlink}href")
    )
    assert (having(pixels(io.BytesIO(base64.b64decode(link.split(",")[1]))), palette.WALL) == walls).all()


def test_names_stay_text(save):
    names = ["<script>", "&", "\x1b[0m", "\ud800", ""]
    keys = {name: (0, column) for column, name in enumerate(names, 1)}
    for wanted in (1, 5):
        maze = gw.Maze(gw.Grid(walls=np.zeros((1, 6))), (0, 0), (0, wanted), keys=keys)
        root = ElementTree.parse(file := save(".svg", maze, maze.solve()))
        assert {element.tag.removeprefix(SVG) for element in root.iter()} == {"svg", "rect", "g", "path", "text"}
        assert {"<", "&"} <= set(texts(file))
        assert ("1 to key <script>" in texts(file)) == (wanted == 5)


@pytest.mark.slow
def test_a_gif_shows_the_search_and_then_the_route(save):
    grid = gw.Grid(walls=np.zeros((1, 200)))
    with Image.open(save(".gif", grid, grid.path((0, 0), (0, 199)))) as animation:
        frames = [np.asarray(frame.convert("RGB")).astype(int) for frame in ImageSequence.Iterator(animation)]
    layout = PanelLayout(grid, None, 800)
    (left, top), (width, height) = layout.corners[0], layout.panel
    rows = [frame[top + height // 2, left + 16 : left + width - 16] for frame in frames]
    unreached = [int(having(row, palette.FLOOR).sum()) for row in rows]
    traced = [int(having(row, palette.ROUTE).sum()) for row in rows]
    assert 30 < len(frames) <= 70
    assert unreached == sorted(unreached, reverse=True) and unreached[0] > 700 and unreached[-1] == 0
    assert traced == sorted(traced) and traced[-1] == len(rows[-1])
    assert not any(waiting and drawn for waiting, drawn in zip(unreached, traced, strict=True))


def test_a_gif_needs_somewhere_to_start(save, tmp_path):
    with pytest.raises(gw.ArgumentError, match="a path, a field or a maze with a start"):
        save(".gif", gw.Grid(walls=[[0]]))
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
@examples(30)
@given(st.integers(0, 2**32), st.sampled_from(["orthogonal", "king", "octile", "knight", "hex"]))
def test_any_grid_can_be_drawn(tmp_path_factory, seed, moves):
    random = np.random.default_rng(seed)
    shape = tuple(random.integers(1, 4, 2 if moves == "hex" else random.integers(2, 4)) * 2 - (moves != "hex"))
    walls = random.random(shape) < 0.2
    walls.flat[0] = False
    start, stop, goal, entrance = random.choice(np.argwhere(~walls), 4)
    lengths = random.choice([0, 1, 2, np.inf], (*shape, len(gw.Moves.named(moves, len(shape)))))
    extras = {
        "costs": random.choice([0, 1, 2.5, 1e100], shape),
        "move_costs": lengths,
        "wrap": True,
        "portals": [(entrance, goal, 1)],
    }
    grid = gw.Grid(walls=walls, moves=moves, **{name: extra for name, extra in extras.items() if random.random() < 0.5})
    picture = gw.draw(grid, grid.path(start, goal, via=[stop], closest=True), grid.field(start))
    folder = tmp_path_factory.mktemp("any")
    for name in ["a.png", "a.svg", "a.gif"][: 3 if seed % 4 == 0 else 2]:
        picture.save(folder / name)
    root = ElementTree.parse(folder / "a.svg").getroot()
    assert pixels(folder / "a.png").shape[:2] == (int(root.get("height")), int(root.get("width")))
    assert not any("nan" in element.get("d", "") for element in root.iter())


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_the_extension_gives_the_kind_in_any_case(save, suffix):
    maze = gw.Maze.parse("S.E")
    begins = {".png": b"\x89png", ".svg": b"<svg", ".gif": b"gif8", ".html": b"<!do"}
    assert save(suffix.upper(), maze.grid, maze.solve()).read_bytes()[:4].lower() == begins[suffix]


def test_wrong_arguments_are_refused():
    small, large = gw.Grid(walls=[[0, 0]]), gw.Grid(walls=np.zeros((3, 3)))
    for call, cause in [
        (lambda: gw.draw("maze.txt"), "a Maze or a Grid"),
        (lambda: gw.draw(small, large.path((0, 0), (2, 2))), "does not fit"),
        (lambda: gw.draw(small, small.field((0, 0))), "field="),
        (lambda: gw.draw(small, field=large.field((0, 0))), "3×3 but the grid is 1×2"),
        (lambda: gw.draw(small, field=np.zeros((1, 2))), "must be a Field"),
        (lambda: gw.draw(small).save("route.jpg"), ".png, .svg, .gif, .html"),
        (lambda: gw.draw(small).save(None), "string or a path"),
    ]:
        with pytest.raises(gw.ArgumentError, match=cause):
            call()


def test_a_failed_write_keeps_the_old_file(tmp_path):
    (file := tmp_path / "old").write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), replacing(file) as output:
        output.write(b"half")
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == [file] and file.read_bytes() == b"old"
    with pytest.raises(FileNotFoundError) as caught, replacing(missing := tmp_path / "no" / "new"):
        pass
    assert caught.value.filename == str(missing)


@pytest.mark.skipif(os.name != "posix", reason="needs links and permission bits")
def test_a_write_follows_a_link_and_keeps_permissions(tmp_path):
    (file := tmp_path / "old").write_bytes(b"old")
    file.chmod(0o640)
    (link := tmp_path / "link").symlink_to(file)
    with replacing(link) as output:
        output.write(b"new")
    assert link.is_symlink() and file.read_bytes() == b"new" and file.stat().st_mode & 0o777 == 0o640


def test_results_show_in_a_notebook():
    maze = gw.Maze.parse(LEVER)
    grid = maze.grid
    path, field = grid.path((0, 0), (3, 4)), grid.field((0, 0))
    assert maze._repr_png_() == gw.draw(maze)._repr_png_()
    assert gw.Maze.parse(LEVER).solve()._repr_png_() == gw.draw(maze, maze.solve())._repr_png_()
    assert having(pixels(io.BytesIO(path._repr_png_())), palette.ROUTE).any()
    assert having(pixels(io.BytesIO(field._repr_png_())), palette.HEAT[0]).any()


def test_a_path_neither_pickles_nor_keeps_alive_a_large_grid(monkeypatch):
    monkeypatch.delitem(sys.modules, "IPython", raising=False)
    grid = gw.Grid(walls=np.zeros((300, 300)))
    path, terrain = grid.path((0, 0), (0, 1)), weakref.ref(grid._engine)
    assert path._repr_png_().startswith(b"\x89PNG")
    assert len(pickle.dumps(path)) < 400 and pickle.loads(pickle.dumps(path))._repr_png_() is None
    del grid
    gc.collect()
    assert terrain() is None and path._repr_png_() is None
    monkeypatch.setitem(sys.modules, "IPython", None)
    assert gw.Grid(walls=np.zeros((300, 300))).path((0, 0), (0, 1))._repr_png_().startswith(b"\x89PNG")


@pytest.mark.slow
def test_importing_and_drawing_load_no_pillow():
    script = "import sys, gridway as gw; gw.draw(gw.Maze.parse('SE')); sys.exit('PIL' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
