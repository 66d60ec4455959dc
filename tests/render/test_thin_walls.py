"""A picture has a wall between two cells only where no move crosses it."""

import io
import itertools
import math
from xml.etree import ElementTree

import numpy as np
import oracle
import pytest
from budget import examples
from hypothesis import example, given
from hypothesis import strategies as st
from PIL import Image
from worlds import any_world, draws, grid_for

import gridway as gw
from gridway.render import palette
from gridway.render.output.terminal import text_lines, text_size
from gridway.render.picture import LONGEST_SIDE
from gridway.render.scene.layout import PanelLayout
from gridway.render.thin_walls import thin_walls

FENCED = "+---+---+\n| S | E |\n+   +   +\n|   |   |\n+---+---+\n"


def split(side, moves, *, wholly):
    """A grid that forbids the direct steps between columns 1 and 2 or, `wholly`, every move over that line."""
    offsets = gw.Moves.named(moves).offsets
    lengths = np.ones((side, side, len(offsets)))
    for col, (move, (down, right)) in itertools.product(range(4), enumerate(offsets)):
        if (col < 2) != (col + right < 2) and (wholly or not down):
            lengths[:, col, move] = math.inf
    return gw.Grid(walls=np.zeros((side, side)), moves=moves, move_costs=lengths)


@pytest.mark.parametrize("wholly", [False, True])
@pytest.mark.parametrize("side", [4, 200])
@pytest.mark.parametrize("moves", ["king", "octile", "sixteen"])
def test_a_png_has_a_wall_only_if_there_is_no_route_through_it(moves, side, wholly, tmp_path):
    grid = split(side, moves, wholly=wholly)
    assert (grid.path((0, 0), (0, 3)) is None) == wholly
    gw.draw(grid).save(tmp_path / "grid.png")
    image = np.asarray(Image.open(io.BytesIO((tmp_path / "grid.png").read_bytes())).convert("RGB"))
    layout = PanelLayout(grid, None, LONGEST_SIDE)
    for down in (0, 0.4):
        x, y = layout.centres(np.array([(1, 1)]))[0] + np.multiply((0.47, down), layout.cell)
        assert (tuple(image[int(y), int(x)]) == tuple(palette.rgb(palette.WALL))) == wholly


@pytest.mark.parametrize("wholly", [False, True])
def test_the_caption_names_a_side_that_only_the_direct_step_cannot_pass(wholly, tmp_path):
    gw.draw(split(4, "octile", wholly=wholly)).save(tmp_path / "grid.svg")
    assert ("no direct step" in ElementTree.parse(tmp_path / "grid.svg").getroot().itertext()) != wholly


@pytest.mark.parametrize("moves", ["orthogonal", "king", "octile"])
def test_the_terminal_drops_a_wall_that_a_new_grid_crosses(moves, tmp_path):
    def lines(maze):
        return "".join(text for line in text_lines(maze, None) for text, _ in [*line, ("\n", "")])

    (tmp_path / "maze.txt").write_text(FENCED)
    maze = gw.load(tmp_path / "maze.txt", moves=moves)
    assert lines(maze) == FENCED
    lengths = np.ones((2, 2, 8))
    lengths[:, 0, 2] = lengths[:, 1, 6] = math.inf
    leaky = maze.replace(grid=gw.Grid(walls=np.zeros((2, 2)), moves="octile", move_costs=lengths))
    assert lines(leaky) == "+---+---+\n| S   E |\n+   +   +\n|       |\n+---+---+\n"


def test_a_diagonal_may_touch_the_end_of_a_wall():
    lengths = np.ones((2, 2, 8))
    lengths[0, 0, 2] = lengths[0, 1, 6] = math.inf
    walls = thin_walls(gw.Maze(gw.Grid(walls=np.zeros((2, 2)), moves="king", move_costs=lengths), None, []))
    assert np.argwhere(walls.solid[1]).tolist() == [[0, 0]]


def test_a_move_that_breaks_a_wall_cell_counts():
    lengths = np.ones((2, 2, 8))
    lengths[0, 0, [2, 4]] = lengths[0, 1, 6] = lengths[1, 0, 0] = math.inf
    grid = gw.Grid(walls=[[0, 0], [0, 1]], moves="octile", move_costs=lengths)
    assert [thin_walls(gw.Maze(grid, None, [], breaks=breaks)).solid[1][0, 0] for breaks in (0, 1)] == [True, False]


def ways_along(start, offset):
    """The chains of neighbouring cells under a move's line, for a small shift of the line in each direction."""
    if (parts := math.gcd(*offset)) > 1:
        # At each centre on the way, the line may change sides.
        part = np.floor_divide(offset, parts)
        for ways in itertools.product(*(list(ways_along(start + part * at, part.tolist())) for at in range(parts))):
            yield [ways[0][0], *(cell for way in ways for cell in way[1:])]
        return
    times = np.linspace(0, 1, 601)[:, None]
    for shift in itertools.permutations((-0.03, 0.01, 0.04), len(start)):
        points = np.add(start, times * offset) + np.multiply(shift, np.sign(offset))
        yield [cell for cell, _ in itertools.groupby(map(tuple, np.rint(points).astype(int).tolist()))]


@examples(60)
@example(20303794, "uneven", False)
@given(st.integers(0, 2**32), st.sampled_from(["king", "octile", "sixteen", "3-D", "uneven"]), st.booleans())
def test_every_allowed_move_avoids_the_solid_walls(seed, kind, wrap):
    random = np.random.default_rng(seed)
    shape = (2, 3, 3) if kind == "3-D" else (4, 5)
    uneven = gw.Moves([(0, 1), (0, 1), (-1, 0), (0, -2), (2, 2), (1, -3)])
    moves = uneven if kind == "uneven" else gw.Moves.named("king" if kind == "3-D" else kind, len(shape))
    is_direct = np.abs(moves.offsets).sum(axis=1) == 1
    lengths = np.where(random.random((*shape, len(moves))) < np.where(is_direct, 0.7, 0.93), math.inf, 1)
    solid, crossed = thin_walls(
        gw.Maze(gw.Grid(walls=np.zeros(shape), moves=moves, move_costs=lengths, wrap=wrap), None, [])
    )

    def sides_on(cells):
        for one, other in itertools.pairwise(cells):
            (axis,) = np.flatnonzero(np.subtract(one, other)).tolist()
            if axis in solid:
                yield axis, tuple(np.mod(min(one, other), shape).tolist())

    touched = set()
    for *start, move in np.argwhere(lengths == 1).tolist():
        end = np.add(start, moves.offsets[move])
        if wrap or (end % shape == end).all():
            ways = [set(sides_on(cells)) for cells in ways_along(start, moves.offsets[move])]
            assert any(not any(solid[axis][cell] for axis, cell in way) for way in ways)
            if all(any(solid[axis][cell] or crossed[axis][cell] for axis, cell in way) for way in ways):
                touched.update(*ways)
    assert {(axis, tuple(cell)) for axis in crossed for cell in np.argwhere(crossed[axis]).tolist()} <= touched


def as_text(maze, path=None):
    return ["".join(text for text, _ in line).rstrip() for line in text_lines(maze, path)]


@pytest.mark.parametrize("moves", ["orthogonal", "king", "hex", gw.Moves([(1, 1), (-1, -1)])], ids=str)
@pytest.mark.parametrize("wrap", [False, True])
def test_a_png_has_each_thin_wall_and_no_other(moves, wrap, tmp_path):
    world, random = oracle.World(np.zeros((6, 7)), moves="hex" if moves == "hex" else "king"), np.random.default_rng(0)
    walled = [pair for pair in world.sides() if random.random() < 0.3]
    grid = gw.Grid(walls=world.walls, moves=moves, wrap=wrap, thin_walls=walled[::2]).edit(block_between=walled[1::2])
    gw.draw(grid).save(tmp_path / "grid.png")
    image = np.asarray(Image.open(io.BytesIO((tmp_path / "grid.png").read_bytes())).convert("RGB"))
    layout = PanelLayout(grid, None, LONGEST_SIDE)
    for pair in world.sides():
        x, y = layout.centres(np.array(pair)).mean(axis=0)
        assert (tuple(image[int(y), int(x)]) == tuple(palette.rgb(palette.WALL))) == (pair in walled)


@examples(60)
@given(draws(), st.integers(0, 1))
def test_no_move_crosses_the_thin_walls_of_a_grid(draw, breaks):
    world = any_world(draw, side=5)
    if world.moves != "hex":
        world.move_costs = None
        if np.abs([offset for offset, _ in world.move_list()]).max() == 1:
            world.thin_walls |= set(map(frozenset, world.sides()[::3]))
        crossed = thin_walls(gw.Maze(grid_for(world), None, [], breaks=breaks)).crossed
        assert not any(mask.any() for mask in crossed.values())


def test_the_terminal_follows_edits_and_keeps_the_gaps_of_a_text(tmp_path):
    (tmp_path / "maze.txt").write_text(FENCED.replace("|   |   |", "|   |    "))
    maze = gw.load(tmp_path / "maze.txt")
    grid = maze.grid.edit(clear_between=[((1, 0), (1, 1))], block_between=[((0, 1), (1, 1))])
    assert as_text(maze.replace(grid=grid)) == ["+---+---+", "| S | E |", "+   +---+", "|", "+---+---+"]
    assert as_text(gw.Maze(grid, (0, 0), (0, 1)))[3] == "|       |"


def test_the_terminal_draws_thin_walls_between_hexagons():
    walled = [((0, 0), (0, 1)), ((0, 1), (1, 1)), ((0, 1), (1, 0))]
    maze = gw.Maze(gw.Grid(walls=np.zeros((2, 3)), moves="hex", thin_walls=walled), (0, 0), (0, 1))
    lines = as_text(maze, maze.solve())
    assert lines == ["", "  S | E   ←", "     \\ /", "    →   ↗   .", ""]
    assert text_size(maze, None) == (5, 15)


def test_pictures_say_that_walls_between_planes_are_hidden(tmp_path):
    grid = gw.Grid(walls=np.zeros((2, 1, 2)), thin_walls=[((0, 0, 0), (1, 0, 0)), ((1, 0, 0), (1, 0, 1))])
    note, plane = "thin walls between planes are not shown", ["+---+---+", "|       |", "+---+---+"]
    assert as_text(gw.Maze(grid, None, [])) == [*plane, "", plane[0], "|   |   |", plane[2], note]
    gw.draw(grid).save(tmp_path / "grid.svg")
    assert note in ElementTree.parse(tmp_path / "grid.svg").getroot().itertext()
