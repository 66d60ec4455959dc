"""Printing a solved maze, for people and as JSON."""

import json

from gridway.base.wording import cost_text
from gridway.cli.messages import complain, printable
from gridway.cli.picture import print_picture
from gridway.cli.solve.job import Outcome
from gridway.cli.solve.metres import length_in_metres, points_in_metres, waypoint_lines
from gridway.cli.solve.story import story_lines
from gridway.model.path import Path
from gridway.puzzle.maze import Maze, origin_of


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
    if maze and origin_of(maze).frame:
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
        length = f", {length_in_metres(maze, path):.6g} m" if origin_of(maze).frame else ""
        print(f"{label}{path.steps} step{'' if path.steps == 1 else 's'}{cost}{length}")
    print_picture(maze, path)
    if path is not None:
        for line in story_lines(maze, path) + (waypoint_lines(maze, path) if origin_of(maze).frame else []):
            print(line)
