"""The flags that say how to read a file."""

import re
from types import SimpleNamespace

from click import Option

from gridway.base.limits import MAX_STATES
from gridway.cli.values import bad_value, read_amount, read_count
from gridway.formats.loading import FORMATS, PictureOptions, WorldOptions

READING_OPTIONS = [
    Option(["--format"], metavar="NAME", help=f"The file format, if it cannot be detected: {', '.join(FORMATS)}."),
    Option(
        ["--lines"], metavar="FIRST-LAST", help="Read only these lines of a text file or spreadsheet, counted from 1."
    ),
    Option(
        ["--layer"],
        multiple=True,
        metavar="NAME",
        help="The layer, band or sheet to read, by name or by number from 1. For a Tiled map, it may be repeated.",
    ),
    Option(["--property"], metavar="NAME", help="For Tiled maps: treat tiles as walls if this property is true."),
    Option(
        ["--no-outline"],
        is_flag=True,
        help="For pictures: do not look for an outer wall, so the floor extends to the edge.",
    ),
    Option(
        ["--threshold"],
        metavar="GREY",
        help="For pictures: the grey level, from 0 to 255, that separates walls from floor.",
    ),
    Option(["--reading"], metavar="strict|normal|loose", help="For pictures: which lines are walls."),
    Option(
        ["--metres", "--meters"],
        is_flag=True,
        help="Read every position in a flag as X,Y in the map's coordinates, instead of ROW,COL.",
    ),
    Option(["--radius"], default="0", metavar="METRES", help="For ROS maps: stay at least this far from walls."),
    Option(
        ["--margin"],
        default="0",
        metavar="METRES",
        help="For ROS maps: prefer to stay this much farther from walls than --radius.",
    ),
    Option(["--unknown"], metavar="wall|free", help="For ROS maps: how to treat unknown cells. The default is wall."),
    Option(
        ["--max-states"],
        default=f"{MAX_STATES:,}",
        metavar="N",
        help="The maximum number of search states for a puzzle. Each takes about 20 bytes.",
    ),
]


def read_lines(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    span = re.fullmatch(r"\s*([0-9]{1,18})\s*[-–]\s*([0-9]{1,18})\s*", text)
    if not span or not 1 <= int(span[1]) <= int(span[2]):
        raise bad_value("--lines", "FIRST-LAST, counted from 1, like 3-9", text)
    return int(span[1]), int(span[2])


def world_options(flags: SimpleNamespace) -> WorldOptions:
    if (unknown := flags.unknown and flags.unknown.strip().lower()) not in (None, "wall", "free"):
        raise bad_value("--unknown", "wall or free", flags.unknown)
    radius, margin = read_amount(flags.radius, "--radius"), read_amount(flags.margin, "--margin")
    is_free = None if unknown is None else unknown == "free"
    return WorldOptions(flags.metres, radius, is_free, margin, flags.layer or None, flags.property)


def picture_options(flags: SimpleNamespace) -> PictureOptions:
    threshold = None if flags.threshold is None else read_count(flags.threshold, "--threshold")
    return PictureOptions(not flags.no_outline, threshold, flags.reading and flags.reading.strip().lower())
