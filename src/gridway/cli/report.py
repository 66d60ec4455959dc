"""Printing a solved maze, for people and as JSON."""

import json
import os
import shutil
import sys

from gridway.base.wording import cost_text
from gridway.cli.job import Outcome
from gridway.cli.messages import complain, printable
from gridway.cli.metres import length_in_metres, points_in_metres, waypoint_lines
from gridway.cli.story import story_lines
from gridway.model.path import Path
from gridway.puzzle.maze import Maze
from gridway.render.output.terminal import text_lines, text_size

# Each colour brings its own background from the fixed palette, so it reads the same on light and dark themes.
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
    "note": "none",
}

# The room for a picture in a pipe or a file. A terminal scrolls, so it too may take this many lines.
PIPE_COLUMNS, MOST_LINES = 120, 60


def print_outcome(outcome: Outcome, *, as_json: bool, is_one_of_many: bool) -> None:
    """Print a file's result, and its fault. Among JSON Lines, a file that could not be read keeps its line."""
    file, maze, path, reason, fault = outcome
    if as_json and (maze or is_one_of_many):
        print(json.dumps(_as_object(outcome)))
    elif maze:
        _print_result(maze, path, reason, printable(f"{file}: ") if is_one_of_many else "")
    if fault:
        complain(fault.cause, fault.file)
    print(end="", flush=True)


def _as_object(outcome: Outcome) -> dict[str, object]:
    file, maze, path, reason, fault = outcome
    result: dict[str, object] = {
        "file": file,
        "reachable": maze and path is not None,
        "cost": path and (int(path.cost) if path.cost.is_integer() else path.cost),
        "steps": path and path.steps,
        "cells": path and path.cells.tolist(),
        "events": path and [event._asdict() for event in path.events],
        "reason": reason,
    }
    if maze and maze._setting.frame:
        result["length_metres"] = path and length_in_metres(maze, path)
        result["route_metres"] = path and points_in_metres(maze, path.cells)
    if fault:
        result["error"] = fault.cause
    return result


def _print_result(maze: Maze, path: Path | None, reason: str | None, label: str) -> None:
    if path is None:
        print(printable(f"{label}No route. {reason}"))
    else:
        cost = "" if path.cost == path.steps else f", cost {cost_text(path.cost)}"
        length = f", {length_in_metres(maze, path):.6g} m" if maze._setting.frame else ""
        print(f"{label}{path.steps} step{'' if path.steps == 1 else 's'}{cost}{length}")
    print_picture(maze, path)
    if path is not None:
        for line in story_lines(maze, path) + (waypoint_lines(maze, path) if maze._setting.frame else []):
            print(line)


def print_picture(maze: Maze, path: Path | None) -> None:
    lines, columns = text_size(maze, path)
    room = shutil.get_terminal_size((PIPE_COLUMNS, MOST_LINES))
    if columns > room.columns or lines > max(room.lines, MOST_LINES):
        return
    picture = text_lines(maze, path, ascii_only=not (sys.stdout.encoding or "").lower().startswith("utf"))
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR"):
        for line in picture:
            print("".join(text for text, _ in line).rstrip())
        return

    from rich.console import Console
    from rich.text import Text

    console = Console(soft_wrap=True)
    for line in picture:
        console.print(Text.assemble(*((text, STYLES[role]) for text, role in line)))
