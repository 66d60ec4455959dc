"""A route that depends on what counts as a wall raises an error, and no move crosses a drawn wall."""

import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import worn_pictures
from drawn_mazes import square
from PIL import Image, ImageDraw

import gridway as gw

FAULTS = Path(__file__).with_name("faults")


def offers(file, **options):
    """Return the result that the error states for each reading."""
    with pytest.raises(gw.FormatError, match="what counts as a wall") as error:
        gw.load(file, **options)
    return dict(re.findall(r"reading='(\w+)'[^(]*\((no route|[\d,]+ steps)\)", str(error.value)))


@pytest.mark.parametrize(
    ("name", "ends", "reading", "steps", "normal"),
    [
        # The clean drawing takes 640 steps. JPEG thickens some of its walls.
        ("hairline_q75.jpg", {}, "strict", pytest.approx(640, rel=0.03), 418),
        ("glare.png", {"start": (20, 135), "exits": (20, 180)}, "strict", 145, 45),
        ("tiles.png", {}, "loose", 180, None),
        ("door_arc.png", {"start": (30, 40), "exits": (30, 120)}, "loose", 150, None),
        ("pencil.png", {}, "loose", 254, None),
    ],
)
def test_it_asks_and_each_reading_gives_what_was_offered(name, ends, reading, steps, normal):
    paths = {choice: gw.load(FAULTS / name, reading=choice, **ends).solve() for choice in (reading, "normal")}
    assert (paths[reading].steps, paths["normal"] and paths["normal"].steps) == (steps, normal)
    told = {choice: f"{path.steps} steps" if path else "no route" for choice, path in paths.items()}
    assert offers(FAULTS / name, **ends) == told


def test_an_ambiguity_away_from_the_route_needs_no_flag():
    assert gw.load(FAULTS / "door_arc.png", start=(30, 40), exits=(90, 20)).solve().steps == 80
    assert gw.load(FAULTS / "glare.png", start=(20, 160), exits=(60, 180)).solve().steps == 60


@pytest.mark.parametrize("rule", [{"via": [(30, 120)]}, {"collect": [(30, 120)]}])
def test_every_part_of_the_route_is_checked(rule):
    assert set(offers(FAULTS / "door_arc.png", start=(30, 40), exits=(90, 20), **rule)) == {"normal", "loose"}


def test_a_loose_reading_takes_shade_for_floor():
    path = gw.load(FAULTS / "glare.png", start=(20, 20), exits=(20, 180), reading="loose").solve()
    assert path.steps == 160 + 2 * 50


def test_a_thick_frame_does_not_make_thin_walls_ambiguous(tmp_path):
    drawing = square(1, (4, 4), corridor=24, wall=1, gaps="", marks="rooms")
    ImageDraw.Draw(drawing.image).rectangle((13, 13, 127, 127), None, "black", 8)
    drawing.image.save(tmp_path / "maze.png")
    assert drawing.is_solved_by(gw.load(tmp_path / "maze.png").solve())


@pytest.mark.slow
@pytest.mark.parametrize("kind", worn_pictures.KINDS)
def test_seeded_degraded_pictures(kind):
    verdicts = Counter(worn_pictures.verdict(kind, seed) for seed in range(1, 13))
    # A mark that hides most of a pale hairline can still mislead every reading.
    assert verdicts["wrong"] <= (kind is worn_pictures.hairline) and verdicts["refuses"] <= 1
    assert kind is not worn_pictures.ordinary or verdicts["right"] == 12


@pytest.mark.parametrize("reading", ["lax", "", 1, ["strict"]])
def test_a_reading_is_one_of_three(reading):
    with pytest.raises(gw.ArgumentError, match="strict, normal or loose"):
        gw.load(FAULTS / "thin.png", reading=reading)


@pytest.mark.parametrize(
    ("name", "start", "goal", "steps"),
    [
        ("blue_dead_end.png", (117, 118), (3, 3), 295),
        ("red_gates.png", (40, 21), (40, 179), 524),
        ("red_gates.png", (40, 21), (40, 40), 19),
    ],
)
def test_an_end_on_a_coloured_mark_is_floor(name, start, goal, steps):
    assert gw.load(FAULTS / name, start=start, exits=goal).solve().steps == steps


def test_an_end_on_a_coloured_wall_is_not(tmp_path):
    square(1, colours=["blue"]).image.save(tmp_path / "maze.png")
    with pytest.raises(gw.CellError, match="on a wall"):
        gw.load(tmp_path / "maze.png", start=(60, 20))


@pytest.mark.parametrize("moves", ["orthogonal", "king", "octile", "sixteen", gw.Moves([(1, 1), (0, 1), (1, 0)])])
def test_no_move_slips_through_a_slanted_hairline(moves):
    assert gw.load(FAULTS / "thin.png", moves=moves).solve() is None
    assert gw.load(FAULTS / "thin.png").replace(moves=moves).solve() is None


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"moves": "knight"}, "knight moves"),
        ({"moves": "hex"}, "hex moves"),
        ({"moves": gw.Moves([(0, 2), (2, 0)])}, "these moves"),
        ({"moves": "octile", "corners": "always"}, "corners='always'"),
    ],
)
def test_moves_that_could_cross_a_wall_are_refused(options, named):
    with pytest.raises(gw.ArgumentError, match=f"{named} could cross"):
        gw.load(FAULTS / "thin.png", **options)
    with pytest.raises(gw.ArgumentError, match=f"{named} could cross"):
        gw.load(FAULTS / "thin.png").replace(**options)


def test_a_king_still_rounds_a_corner(tmp_path):
    floor = np.ones((9, 9), bool)
    floor[:5, 4] = False
    Image.fromarray(floor).save(tmp_path / "map.png")
    assert gw.load(tmp_path / "map.png", start=(4, 3), exits=(4, 5), moves="king").solve().steps == 2
