"""Reads a maze from a picture file. Each pixel becomes a cell.

Where there is clearly an outer wall, all outside it is wall and its gaps may be the ends. Any other picture is a map of
obstacles, which keeps all its floor.

The methods are tried from the most exact to the most general: `signed_palette`, `two_colour`, `blocks`, `walled` and
`open_map`. `agreement` then checks the result.

An end that the user gives in the margin is connected to a nearby gap. If both ends are given, the outline is dropped
when one is far from any gap, or when it separates them and is not a nearly unbroken rectangle.
"""

import io
from itertools import chain, pairwise, starmap
from typing import Any, BinaryIO, get_args

import numpy as np

from gridway.base.arguments import is_integer
from gridway.base.arrays import Ints, Mask, frozen
from gridway.base.errors import ArgumentError, CellError, FormatError, argument
from gridway.base.limits import MAX_PIPED_PICTURE_BYTES
from gridway.base.wording import shown
from gridway.formats.image.agreement import RouteSegment, are_connected, check_agreement, chosen_walls
from gridway.formats.image.blocks import read_blocks
from gridway.formats.image.decode import Pixels, decode
from gridway.formats.image.ends import choose_ends, nearest_gap
from gridway.formats.image.ink import flatten, floor_colours, thresholded
from gridway.formats.image.marks import HUES
from gridway.formats.image.masks import Box, measure_widths, middle
from gridway.formats.image.negative import may_be_negative
from gridway.formats.image.open_map import read_open_map
from gridway.formats.image.outline import may_have_margin
from gridway.formats.image.patches import coloured_patches, named_patches
from gridway.formats.image.reading import PictureReading, summary
from gridway.formats.image.shade import ADVICE, Shade, ambiguous_shade_error, wall_shade
from gridway.formats.image.signed_palette import read_signed_palette
from gridway.formats.image.strictness import MEASURED_LINES, AnalysedPicture, Strictness, has_uneven_walls
from gridway.formats.image.two_colour import read_exact_pixels
from gridway.formats.image.walled import read_walled
from gridway.formats.terrain_maze import unmarked_maze
from gridway.model.cells import cell_indices, cells_at
from gridway.puzzle.maze import Maze
from gridway.puzzle.origin import Origin
from gridway.puzzle.pixel_moves import with_pixel_moves
from gridway.puzzle.text.legend import Legend
from gridway.puzzle.text.lines import read_whole


def read_image(
    file: BinaryIO,
    legend: Legend,
    rules: dict[str, Any],
    origin: Origin,
    outline: bool,
    threshold: int | None,
    reading: Strictness | None,
) -> Maze:
    """Validate the options, and read a generated maze by its exact colours or else any picture."""
    if not isinstance(outline, bool | np.bool_):
        raise ArgumentError(f"outline must be True or False, not {shown(outline)}")
    if threshold is not None and not _is_grey(threshold):
        raise ArgumentError([argument("threshold"), f" must be a whole number from 0 to 255, not {shown(threshold)}"])
    if reading is not None and not (isinstance(reading, str) and reading in get_args(Strictness)):
        raise ArgumentError([argument("reading"), f" must be strict, normal or loose, not {shown(reading)}"])
    if not file.seekable():
        file = io.BytesIO(read_whole(file, MAX_PIPED_PICTURE_BYTES, "a piped picture"))
    signed = read_signed_palette(file, rules, origin) if threshold is None else None
    return signed or read_picture(file, legend, rules, origin, outline, threshold, reading)


def _is_grey(value: object) -> bool:
    return is_integer(value) and 0 <= int(value) <= 255


def read_picture(
    file: BinaryIO,
    legend: Legend,
    rules: dict[str, Any],
    origin: Origin,
    outline: bool = True,
    threshold: int | None = None,
    strictness: Strictness | None = None,
) -> Maze:
    """Return the maze in a picture. `rules` override what the picture shows."""
    rules = with_pixel_moves(rules)
    original = flatten(*decode(file, upright=True))
    shape = original.shape[:2]
    given = {
        name: cells_at(cell_indices(rules[name], shape, role), shape)
        for name, role in (("start", "start"), ("exits", "exit"))
        if rules.get(name) is not None
    }
    ends, shade = np.vstack([np.empty((0, 2), int), *given.values()]), wall_shade(legend)
    named = named_patches(original, ends, floor_colours(original)) if len(ends) else []
    picture = original
    if threshold is not None:
        picture = thresholded(original, threshold, [*named, *coloured_patches(original).values()])
    unmarked_ends = ends[~np.logical_or.reduce([np.zeros(len(ends), bool), *(patch[*ends.T] for patch in named)])]
    reading = _best_reading(picture, given, unmarked_ends, named, shade, outline)
    if shade is None and strictness != "loose" and len(ends) > 1 and reading.ink[tuple(ends.T)].all():
        raise CellError(
            "the start and exits are all on walls; cells are pixels, as (row, col)",
            advice=["if that is the floor, ", *ADVICE],
        )
    start, goal, no_ends = choose_ends(reading.ends, given.get("start"), given.get("exits"))
    is_floor_known = shade is not None or len(unmarked_ends) > 0
    if not is_floor_known and start is not None and goal is not None and may_be_negative(reading, start, goal):
        raise ambiguous_shade_error()
    found: dict[str, Any] = {"start": start, "exits": [] if goal is None else goal}
    description = summary(reading, original, {"start": start, "exits": goal}, given)
    origin = origin._replace(picture=frozen(original), no_ends=no_ends, reading=description)
    rules = found | rules | given
    if strictness is not None:
        # An end may be on a pixel that is a wall only in the normal reading.
        drawing, legs = _to_check(picture, reading, unmarked_maze(np.zeros(shape, bool), None, rules, origin))
        return unmarked_maze(chosen_walls(drawing, legs, strictness), None, rules, origin)
    maze = unmarked_maze(reading.walls, None, rules, origin)
    if threshold is None and (not reading.is_exact or has_uneven_walls(reading.walls)):
        check_agreement(*_to_check(picture, reading, maze))
    return maze


def _to_check(picture: Pixels, reading: PictureReading, maze: Maze) -> tuple[AnalysedPicture, list[RouteSegment]]:
    """Return the arguments of `check_agreement`: the picture with its normal reading, and the route's segments."""
    stops = [cells for cells in (maze.start, *maze.via, maze.exits) if cells is not None and len(cells)]
    legs = [
        *starmap(RouteSegment, pairwise(stops)),
        *(RouteSegment(first, cell[None]) for first in stops[:1] for cell in maze.collect),
    ]
    ends = np.vstack([*stops, maze.collect, *chain.from_iterable(reading.ends.marks.values())])
    return AnalysedPicture(
        picture, reading.ink, reading.walls, measure_widths(reading.walls, MEASURED_LINES), ends
    ), legs


def _best_reading(
    picture: Pixels, given: dict[str, Ints], unmarked_ends: Ints, named: list[Mask], shade: Shade | None, outline: bool
) -> PictureReading:
    """Read the picture as a maze if it has a clear outer wall that fits the given ends, and otherwise as a map."""
    if not outline:
        return read_open_map(picture, unmarked_ends, named, shade)
    reading = read_exact_pixels(picture, unmarked_ends, named, shade) or read_blocks(
        picture, unmarked_ends, named, shade
    )
    if reading is None:
        reading = read_walled(picture, floor_colours(picture), unmarked_ends, named, shade)
        if reading and len(given) < 2 and _misses_marks(reading, picture):
            reading = None
    if reading and _connect_given_ends(reading, given):
        return reading
    reading = read_open_map(picture, unmarked_ends, named, shade)
    if len(given) < 2 and any(reading.ends.marks.values()) and may_have_margin(reading.ink, reading.ends.widths):
        raise FormatError(
            "the picture has no clear outer wall, so it is unclear whether a route may use the margin",
            advice=["pass ", argument("outline", False), " if it may, or else crop the margin off"],
        )
    return reading


def _misses_marks(reading: PictureReading, picture: Pixels) -> bool:
    """Return whether the picture has a green and a red blob, and the reading has lost one."""
    return not all(reading.ends.marks.get(hue) for hue in HUES) and len(coloured_patches(picture)) == len(HUES)


def _connect_given_ends(reading: PictureReading, given: dict[str, Ints]) -> bool:
    """Connect each end in the margin to its gap.

    Return False if the outline would exclude or separate two given ends.
    """
    for name, cells in given.items():
        for cell in cells[reading.walls[*cells.T] & ~reading.ink[*cells.T]]:
            if (gap := nearest_gap(reading.ends.gaps, cell, reading.ends.widths)) is None:
                if len(given) == 2:
                    return False
                role = name.removesuffix("s")
                raise CellError(
                    f"{role} {tuple(cell.tolist())} is outside the maze; cells are pixels, as (row, col)",
                    advice=["if that is floor too, pass ", argument("outline", False)],
                )
            opening = middle(gap)
            passage = Box(*np.minimum(cell, opening), *np.maximum(cell, opening) + 1).slices
            reading.walls[passage] &= reading.ink[passage]
    if len(given) < 2 or not reading.is_guess:
        return True
    return are_connected(~reading.walls, *given.values()) or not are_connected(~reading.ink, *given.values())
