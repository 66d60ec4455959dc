"""The flags that say how to read a file."""

import re
from types import SimpleNamespace

from click import Option

from gridway.base.limits import MAX_STATES
from gridway.cli.values import read_amount, read_count, refusal
from gridway.formats.loading import FORMATS, PictureOptions, WorldOptions

READING_OPTIONS = [
    Option(["--format"], metavar="NAME", help=f"Read the files as {', '.join(FORMATS)}."),
    Option(["--lines"], metavar="FIRST-LAST", help="Read only these lines of text, counted from 1."),
    Option(
        ["--layer"],
        multiple=True,
        metavar="NAME",
        help="A layer, band or sheet, or its number from 1. Tiled: repeatable.",
    ),
    Option(["--property"], metavar="NAME", help="Tiled: the walls are the tiles that have this property true."),
    Option(["--no-outline"], is_flag=True, help="Pictures: look for no outer wall; the floor runs to the edge."),
    Option(["--threshold"], metavar="GREY", help="Pictures: the grey, 0 to 255, between walls and floor."),
    Option(["--reading"], metavar="strict|normal|loose", help="Pictures: how readily a line counts as a wall."),
    Option(["--metres", "--meters"], is_flag=True, help="Every place in a flag is a map's X,Y, not ROW,COL."),
    Option(["--radius"], default="0", metavar="METRES", help="ROS: keep this far from walls."),
    Option(["--margin"], default="0", metavar="METRES", help="ROS: prefer to keep this much farther from walls."),
    Option(["--unknown"], metavar="wall|free", help="ROS: what unknown cells are; walls by default."),
    Option(
        ["--max-states"],
        default=f"{MAX_STATES:,}",
        metavar="N",
        help="The most states to search, at about 20 bytes each.",
    ),
]


def read_lines(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    span = re.fullmatch(r"\s*([0-9]{1,18})\s*[-–]\s*([0-9]{1,18})\s*", text)
    if not span or not 1 <= int(span[1]) <= int(span[2]):
        raise refusal("--lines", "FIRST-LAST, counted from 1, like 3-9", text)
    return int(span[1]), int(span[2])


def world_options(flags: SimpleNamespace) -> WorldOptions:
    if (unknown := flags.unknown and flags.unknown.strip().lower()) not in (None, "wall", "free"):
        raise refusal("--unknown", "wall or free", flags.unknown)
    radius, margin = read_amount(flags.radius, "--radius"), read_amount(flags.margin, "--margin")
    is_free = None if unknown is None else unknown == "free"
    return WorldOptions(flags.metres, radius, is_free, margin, flags.layer or None, flags.property)


def picture_options(flags: SimpleNamespace) -> PictureOptions:
    threshold = None if flags.threshold is None else read_count(flags.threshold, "--threshold")
    return PictureOptions(not flags.no_outline, threshold, flags.reading and flags.reading.strip().lower())
