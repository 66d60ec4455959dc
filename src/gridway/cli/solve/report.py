"""Printing a solved maze, for people and as JSON."""

import json
from itertools import groupby

import numpy as np

from gridway.base.arrays import Ints
from gridway.base.wording import cost_text
from gridway.cli.messages import complain, note, printable, warn
from gridway.cli.picture import print_picture
from gridway.cli.solve.job import Outcome
from gridway.model.path import Event, Path
from gridway.puzzle.frame import step_lengths
from gridway.puzzle.maze import Maze, origin_of
from gridway.puzzle.origin import UNIT_SYMBOLS
from gridway.render.marked_cells import is_lever

# A longer story keeps its beginning and its end.
FIRST_LINES, LAST_LINES = 40, 20

PHRASES = {
    "stop": "stop {name}",
    "key": "key {name}",
    "door": "door {name}",
    "collect": "collected",
    "portal": "portal from {before}",
    "break": "broke a wall",
    "wait": "waited",
    "slide": "slid to a stop",
}

OVERRULING = "If that is wrong, try --no-outline, --threshold GREY, or --legend wall=dark or wall=light"

# Nanometres, which drops only the noise of binary fractions.
DECIMALS = 9
# A longer route keeps this many waypoints at each end.
END_WAYPOINTS = 8


def print_outcome(outcome: Outcome, *, as_json: bool, is_one_of_many: bool) -> None:
    """Print a file's result, and its fault. Among JSON Lines, a file that could not be read keeps its line."""
    file, maze, path, reason, fault, warnings = outcome
    for warning in warnings:
        warn(warning, file)
    if as_json and (maze or is_one_of_many):
        print(json.dumps(_as_object(outcome)))
    elif maze:
        _print_result(maze, path, reason, printable(f"{file}: ") if is_one_of_many else "")
    if maze and (reading := origin_of(maze).reading):
        note(reading if path else f"{reading}. {OVERRULING}", file)
    if fault:
        complain(fault.cause, fault.file)
    print(end="", flush=True)


def _as_object(outcome: Outcome) -> dict[str, object]:
    file, maze, path, reason, fault, _ = outcome
    result: dict[str, object] = {
        "file": file,
        "reachable": maze and path is not None,
        "cost": path and (int(path.cost) if path.cost.is_integer() else path.cost),
        "steps": path and path.steps,
        "cells": path and path.cells.tolist(),
        "events": path and [event._asdict() for event in path.events],
        "reason": reason,
    }
    if maze and origin_of(maze).frame:
        result[f"length_{origin_of(maze).unit}"] = path and _length_in_world(maze, path)
        result[f"route_{origin_of(maze).unit}"] = path and _points_in_world(maze, path.cells)
    if fault:
        result["error"] = fault.cause
    return result


def _print_result(maze: Maze, path: Path | None, reason: str | None, label: str) -> None:
    if path is None:
        print(printable(f"{label}No route. {reason}"))
    else:
        cost = "" if path.cost == path.steps else f", cost {cost_text(path.cost)}"
        length = f", {_length_in_world(maze, path):.6g} {UNIT_SYMBOLS[origin_of(maze).unit]}" if maze.frame else ""
        print(f"{label}{path.steps} step{'' if path.steps == 1 else 's'}{cost}{length}")
    print_picture(maze, path)
    if path is not None:
        for line in _story_lines(maze, path) + (_waypoint_lines(maze, path) if origin_of(maze).frame else []):
            print(line)


def _story_lines(maze: Maze, path: Path) -> list[str]:
    """A line for each step at which something happened."""
    moments = [list(events) for _, events in groupby(path.events, key=lambda event: event.step)]
    left_out = len(moments) - FIRST_LINES - LAST_LINES
    if left_out > 1:
        del moments[FIRST_LINES:-LAST_LINES]
    cell_width = max((len(str(events[0].cell)) for events in moments), default=0)

    def phrase(event: Event) -> str:
        return "lever" if event.kind == "stop" and is_lever(maze, event.name) else PHRASES[event.kind]

    def line(events: list[Event]) -> str:
        step, _, cell, _ = events[0]
        before = tuple(path.cells[step - 1].tolist())
        told = ", ".join(phrase(event).format(name=event.name, before=before) for event in events)
        return f"step {step:>{len(str(moments[-1][0].step))}}  {cell!s:{cell_width}}  {printable(told)}"

    lines = list(map(line, moments))
    if left_out > 1:
        lines.insert(FIRST_LINES, f"... {left_out:,} more; --json lists them all")
    return lines


def _length_in_world(maze: Maze, path: Path) -> float:
    """The length of the line through the cells' centres, whatever the steps cost. Portals add none."""
    assert maze.frame is not None
    lengths = step_lengths(maze.frame, path.cells[:-1], path.directions)
    lengths[[event.step - 1 for event in path.events if event.kind == "portal"]] = 0
    return round(float(lengths.sum()), DECIMALS)


def _points_in_world(maze: Maze, cells: Ints) -> list[list[float]]:
    assert maze.frame is not None
    # Adding 0 turns -0.0 into 0.0.
    points: list[list[float]] = (np.round(maze.frame.to_world(cells), DECIMALS) + 0).tolist()
    return points


def _waypoint_lines(maze: Maze, path: Path) -> list[str]:
    """A line for each end and corner of the route."""
    lines = [f"x {x:8.3f}  y {y:8.3f}" for x, y in _points_in_world(maze, path.corners)]
    if (left_out := len(lines) - 2 * END_WAYPOINTS) > 1:
        lines[END_WAYPOINTS:-END_WAYPOINTS] = [f"... {left_out:,} more corners; --json lists every point"]
    return lines
