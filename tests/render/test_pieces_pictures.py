"""Pictures of a puzzle's solution."""

import numpy as np
import pytest
from PIL import Image

import gridway as gw
from gridway.render import palette
from gridway.render.scene.pieces import Playback


def push_and_drop():
    """The piece slides east, pushes the box onto its target, and drops into its hole."""
    grid = gw.Grid(walls=np.zeros((1, 6)))
    puzzle = gw.Pieces(grid, (0, 0), (0, 4), slide=True, holes=True, boxes=(0, 3), targets=(0, 5))
    return puzzle, puzzle.solve()


def columns_of(image, colour):
    """The mean column of a colour's pixels in the row of cells, or None."""
    pixels = np.asarray(image.convert("RGB"), int)[30:65]
    columns = np.nonzero((abs(pixels - palette.rgb(colour)) < 8).all(axis=2))[1]
    return columns.mean() if len(columns) > 150 else None


def test_a_box_waits_for_the_piece_that_slides_into_it():
    assert Playback(push_and_drop()[1]).plan.cells[..., 1].tolist() == [[0, 1, 2, 3, 4], [3, 3, 3, 4, 5]]


def test_the_gif_moves_the_box_and_fills_the_hole(tmp_path):
    gw.draw(*push_and_drop()).save(tmp_path / "animation.gif")
    with Image.open(tmp_path / "animation.gif") as animation:
        piece, box, hole, target = (
            columns_of(animation, colour) for colour in (palette.AGENTS[0], palette.BOX, palette.INK, palette.TARGET)
        )
        assert piece < box < hole < target
        animation.seek(animation.n_frames - 1)
        assert columns_of(animation, palette.BOX) == pytest.approx(target, abs=3)
        assert columns_of(animation, palette.GRID_LINE) == pytest.approx(hole, abs=25)


@pytest.mark.parametrize(
    ("shape", "options"), [((4, 4), {"moves": "hex", "wrap": True}), ((2, 3, 3), {}), ((4, 4), {"moves": "knight"})]
)
@pytest.mark.parametrize("is_solved", [False, True])
def test_every_kind_of_grid_and_file(shape, options, is_solved, tmp_path):
    grid, cells = gw.Grid(walls=np.zeros(shape), **options), list(np.ndindex(shape))
    found = gw.Pieces(grid, cells[:2], [cells[0 if is_solved else -1], None], slide=True, holes=True).solve()
    assert (Playback(found).plan.cells[:, -1] == found.cells[:, -1]).all()
    for suffix in ("png", "gif", "html", "svg"):
        gw.draw(grid, found).save(file := tmp_path / f"picture.{suffix}")
    assert ">hole<" in file.read_text(encoding="utf-8")


def test_a_solution_is_drawn_on_its_own_grid_alone():
    puzzle, found = push_and_drop()
    with pytest.raises(gw.ArgumentError, match="another grid"):
        gw.draw(gw.Grid(walls=np.zeros((2, 9))), found)
    with pytest.raises(gw.ArgumentError, match="Solution cannot be drawn with field"):
        gw.draw(puzzle, found, puzzle.grid.field((0, 0)))
    with pytest.raises(gw.ArgumentError, match="a Solution or None, not Pieces"):
        gw.draw(puzzle.grid, puzzle)


@pytest.mark.external
def test_the_page_counts_moves(show):
    page = show(*push_and_drop())
    assert page["layer-text"] == "Move 0 of 1"
    page.press("End", "p")
    assert (page["layer-text"], page["cell"]) == ("Move 1 of 1", "Box 0, from (0, 3) to (0, 5)")
