"""Writes a maze as text, a Moving AI map, an array or a picture."""

import io
import os
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridway.base.atomic_write import file_name, replacing
from gridway.base.errors import ArgumentError
from gridway.base.wording import shown
from gridway.model.moves import Moves
from gridway.puzzle.maze import Maze, rules_of
from gridway.puzzle.text.characters import KEY_LETTERS
from gridway.puzzle.text.legend import Legend
from gridway.puzzle.text.preamble import keys_line

MAX_GIF_SIDE = 2**16 - 1

Codes = NDArray[np.uint8]
Keywords = dict[str, Any]


class EncodedMaze(NamedTuple):
    content: bytes
    keywords: Keywords  # What `load` needs, because the format cannot store it.


def text(maze: Maze) -> str:
    """Return a maze as lines of `#` (wall) and `.` (floor).

    `S` is the start, `E` the exit and `L` the lever. Keys are lower-case letters, and their doors are the capitals.

    Raises:
        ArgumentError: The maze has costs, moves or rules that `gridway.generate.maze` never produces.

    Example:
        >>> from gridway import generate
        >>> print(text(generate.maze("serpentine", (3, 7))), end="")
        #######
        #S...E#
        #######
    """
    return _lines(_characters(maze)).decode()


def save(maze: Maze, file: str | os.PathLike[str]) -> dict[str, Any]:
    """Write a maze to a file. If that fails, an existing file of the same name is unchanged.

    In a text file, a first line such as `keys=ab doors=AB` names the keys and doors. In a `.npy` file, that line
    follows as a second array, which `np.load` of a path does not read. A picture has white floor, black walls, a green
    start, a red exit and an amber lever. Each key has a light colour, and its door the dark one. These are recognised
    by their exact palette colours, so a copy with other colours is read as an ordinary picture, without them.

    Args:
        maze: A maze with only the features that `gridway.generate.maze` produces.
        file: Its extension, in any letter case, gives the format: `.txt` or none for text, `.map`, `.npy` for an
            array of characters, or `.png`, `.gif` or `.bmp` for a picture with one pixel per cell.

    Returns:
        Keyword arguments for whatever the format cannot store, so that `gridway.load(file, **keywords)` has the same
        solution as the maze. The dict is empty except for a `.map`.

    Raises:
        ArgumentError: The extension is unknown, or the maze has costs, moves or rules that cannot be written.
        OSError: The file cannot be written.
    """
    write = writer_for(file)
    content, keywords = write(maze, _characters(maze))
    with replacing(file) as output:
        output.write(content)
    return keywords


def writer_for(file: object) -> Callable[[Maze, Codes], EncodedMaze]:
    name = file_name(file)
    if not os.path.basename(name):
        raise ArgumentError(f"a maze is saved by file name, like 'maze.txt', not {shown(name)}")
    suffix = os.path.splitext(name)[1].lower() or ".txt"
    if suffix not in WRITERS:
        raise ArgumentError(f"a maze's file must end in one of {', '.join(WRITERS)}, not {shown(suffix)}")
    return WRITERS[suffix]


def text_file(maze: Maze) -> str:
    """Return the contents of a maze's text file: the line that names its keys, and then its rows."""
    return _heading(maze) + text(maze)


def _heading(maze: Maze) -> str:
    """The line that names a maze's keys and doors, if it has any."""
    names = "".join(name for name in KEY_LETTERS if name in maze.keys or name in maze.doors)
    return names and keys_line(Legend(keys=names, doors=names.upper())) + "\n"


def _characters(maze: Maze) -> Codes:
    if not isinstance(maze, Maze):
        raise ArgumentError(f"expected a Maze, not {type(maze).__name__}")
    grid, stops = maze.grid, [maze.start, maze.exits, *maze.via]
    unsupported = {
        "three dimensions": len(grid.shape) != 2,
        "costs": grid.costs is not None or grid.move_costs is not None,
        "elevation": grid.elevation is not None,
        "thin walls": len(grid.thin_walls),
        "other moves": grid.moves != Moves.named("orthogonal", len(grid.shape)) or any(grid.wrap) or grid.portals,
        "a charge for the cells crossed": grid.charge == "crossed",
        "other rules": len(maze.via) > 1 or len(maze.collect) or maze.breaks or maze.turn_cost,
        **{row.noun: True for row in rules_of(maze).restrictions.values()},
        "a cost for waiting": maze.wait is not None,
        "a missing start, exit or stop": any(cells is None or not len(cells) for cells in stops),
        f"keys not named from {KEY_LETTERS}": not {*maze.keys, *maze.doors} <= set(KEY_LETTERS),
    }
    if feature := next((feature for feature, is_present in unsupported.items() if is_present), None):
        raise ArgumentError(
            f"only walls, starts, exits, a lever, keys and doors can be written; this maze has {feature}"
        )
    codes = np.where(grid.walls, np.uint8(ord("#")), np.uint8(ord(".")))
    doors = [(name.upper(), cells) for name, cells in maze.doors.items()]
    for mark, cells in [*zip("SEL", stops, strict=False), *maze.keys.items(), *doors]:
        places = tuple(np.asarray(cells).T)
        if (codes[places] != ord(".")).any():
            raise ArgumentError(f"a cell is written as one character, but {mark} shares its cell with another mark")
        codes[places] = ord(mark)
    return codes


def _lines(codes: Codes) -> bytes:
    return np.pad(codes, ((0, 0), (0, 1)), constant_values=ord("\n")).tobytes()


def _as_text(maze: Maze, codes: Codes) -> EncodedMaze:
    return EncodedMaze(_heading(maze).encode() + _lines(codes), {})


def _as_array(maze: Maze, codes: Codes) -> EncodedMaze:
    buffer = io.BytesIO()
    np.save(buffer, codes.astype("<u4").view("<U1"), allow_pickle=False)
    if heading := _heading(maze):
        np.save(buffer, np.array([heading.strip()], "<U"), allow_pickle=False)
    return EncodedMaze(buffer.getvalue(), {})


def _as_map(maze: Maze, codes: Codes) -> EncodedMaze:
    """Write a Moving AI map. The format stores only terrain, and implies octile moves."""
    rows = _lines(np.where(maze.grid.walls, np.uint8(ord("@")), np.uint8(ord("."))))
    header = b"type octile\nheight %d\nwidth %d\nmap\n" % codes.shape
    stops = {name: places for name in ("via", "keys", "doors") if (places := getattr(maze, name))}
    return EncodedMaze(header + rows, {"moves": "orthogonal", "start": maze.start, "exits": maze.exits} | stops)


def _as_picture(kind: str, maze: Maze, codes: Codes) -> EncodedMaze:
    """Write one pixel per cell, so that routes are the same when it is read back. `kind` is a Pillow format.

    The exact palette colours identify the lever, keys and doors. If a maze has none of these and could be misread (as
    its negative, or because it has no outer wall or several starts or exits), four unused palette colours, whose
    bytes spell `gridway maze`, mark it as gridway's own.
    """
    from PIL import Image

    from gridway.formats.image.signed_palette import PLAIN_COLOURS, RULE_COLOURS, SIGNATURE

    if kind == "GIF" and max(codes.shape) > MAX_GIF_SIDE:
        raise ArgumentError("the maze is too long for a GIF; write a PNG")
    content = codes.tobytes()
    colours = PLAIN_COLOURS | {mark: colour for mark, colour in RULE_COLOURS.items() if ord(mark) in content}
    shades = content.translate(bytes.maketrans("".join(colours).encode(), bytes(range(len(colours)))))
    image, buffer = Image.frombytes("P", codes.shape[::-1], shades), io.BytesIO()
    needs_signing = colours == PLAIN_COLOURS and not _reads_as_any_picture(codes)
    image.putpalette(b"".join(colours.values()) + SIGNATURE * needs_signing)
    # Optimizing a GIF drops the colours that no pixel has.
    image.save(buffer, kind, optimize=False)
    return EncodedMaze(buffer.getvalue(), {})


def _reads_as_any_picture(codes: Codes) -> bool:
    """Whether the general picture reader will read this maze: it has one start, one exit and an obvious floor."""
    from gridway.formats.image.two_colour import shows_its_floor

    has_two_ends = all(np.count_nonzero(codes == mark) == 1 for mark in b"SE")
    return has_two_ends and shows_its_floor(codes == ord("#"), codes == ord("."))


WRITERS: dict[str, Callable[[Maze, Codes], EncodedMaze]] = {
    ".txt": _as_text,
    ".map": _as_map,
    ".npy": _as_array,
    ".png": partial(_as_picture, "PNG"),
    ".gif": partial(_as_picture, "GIF"),
    ".bmp": partial(_as_picture, "BMP"),
}
