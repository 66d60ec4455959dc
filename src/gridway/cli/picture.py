"""Printing a maze and its route, in colour on a terminal."""

import os
import shutil
import sys

from gridway.cli.output import is_legacy_console
from gridway.model.path import Path
from gridway.puzzle.maze import Maze
from gridway.render.output.terminal import spaced_lines, text_lines, text_size

# Each style sets its own background from the fixed palette, so it is readable on light and dark themes.
STYLES = {
    "wall": "none",
    "floor": "dim",
    "route": "color(16) on color(222)",
    "start": "bold color(16) on color(117)",
    "exit": "bold color(16) on color(120)",
    "stop": "bold color(16) on color(213)",
    "collect": "bold color(16) on color(183)",
    "key": "bold color(16) on color(51)",
    "door": "bold color(231) on color(25)",
    "portal": "bold color(231) on color(91)",
    "fire": "bold color(231) on color(160)",
    "broken wall": "bold color(16) on color(208)",
    "wait": "bold color(16) on color(218)",
    "ice": "color(16) on color(195)",
    "fireproof": "color(16) on color(151)",
    "hazard": "color(16) on color(224)",
    "note": "none",
}

# The largest picture in a pipe or a file. A terminal can scroll, so it may use this many lines too.
PIPE_COLUMNS, MAX_LINES = 120, 60


def print_picture(maze: Maze, path: Path | None, *, every_step: bool = False) -> None:
    """Print the maze and its route, unless they are too large for the terminal.

    With `every_step`, the cells are spaced out if marks would hide a step and there is enough room.
    """
    lines, columns = text_size(maze, path)
    room = shutil.get_terminal_size((PIPE_COLUMNS, MAX_LINES))
    if columns > room.columns or lines > max(room.lines, MAX_LINES):
        return
    is_terminal, is_unicode = sys.stdout.isatty(), (sys.stdout.encoding or "").lower().startswith("utf")
    ascii_only = not is_unicode or (is_terminal and is_legacy_console())
    has_room = 4 * columns - 2 <= room.columns and 2 * lines - 1 <= max(room.lines, MAX_LINES)
    spaced = spaced_lines(maze, path, ascii_only=ascii_only) if every_step and has_room and path is not None else None
    picture = spaced or text_lines(maze, path, ascii_only=ascii_only)
    if not is_terminal or os.environ.get("NO_COLOR"):
        for line in picture:
            print("".join(text for text, _ in line).rstrip())
        return

    from rich.console import Console
    from rich.text import Text

    console = Console(soft_wrap=True)
    for line in picture:
        console.print(Text.assemble(*((text, STYLES[role]) for text, role in line)))
