"""Print a solved maze as text or as JSON."""

import json
import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby

import numpy as np

from gridway.base.arrays import Floats, Ints
from gridway.base.wording import cost_text, counted
from gridway.cli.messages import note, print_error, printable, warn
from gridway.cli.picture import print_picture
from gridway.cli.solve.job import FileResult, SolveJob
from gridway.model.path import Event, Path
from gridway.puzzle.frame import step_lengths
from gridway.puzzle.maze import Maze, origin_of
from gridway.puzzle.origin import UNIT_SYMBOLS
from gridway.render.marked_cells import is_lever
from gridway.render.traced_line import TracedLine, length_text

# A longer list of events shows only this many lines from its beginning and its end.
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

PICTURE_ADVICE = "If that is wrong, try --reading loose, --no-outline, --threshold GREY, or --legend wall=dark or light"

# Round to nanometres, which removes only floating-point noise.
DECIMALS = 9
# A longer route keeps this many waypoints at each end.
END_WAYPOINTS = 8


def print_outcome(outcome: FileResult, job: SolveJob, *, as_json: bool, is_one_of_many: bool) -> None:
    """Print a file's result and any error. With several files, one that failed still gets a line of JSON."""
    file, maze, path, reason, failure, warnings, *_ = outcome
    for warning in warnings:
        warn(warning, file)
    if as_json and (maze or is_one_of_many):
        with _any_number_of_digits():
            print(json.dumps(_as_object(outcome, job)))
    elif maze and isinstance(path, TracedLine):
        _print_line(maze, path, printable(f"{file}: ") if is_one_of_many else "")
    elif maze:
        _print_result(maze, path, reason, printable(f"{file}: ") if is_one_of_many else "")
        if outcome.route_count is not None:
            with _any_number_of_digits():
                print(f"{outcome.route_count} cheapest route{'' if outcome.route_count == 1 else 's'}")
        if outcome.letters is not None:
            print(printable(outcome.letters))
    if maze and (reading := origin_of(maze).reading):
        note(reading if path else f"{reading}. {PICTURE_ADVICE}", file)
    if failure:
        print_error(failure.cause, failure.file)
    print(end="", flush=True)


@contextmanager
def _any_number_of_digits() -> Iterator[None]:
    """Lift Python's limit of 4,300 digits for printing an int, since a count of routes may have more."""
    limit = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    try:
        yield
    finally:
        sys.set_int_max_str_digits(limit)


def _as_object(outcome: FileResult, job: SolveJob) -> dict[str, object]:
    file, maze, path, reason, failure, *_ = outcome
    result: dict[str, object] = {"file": file, "reachable": maze and path is not None}
    points: Ints | Floats | None
    if job.any_angle:
        traced = path if isinstance(path, TracedLine) else None
        points = None if traced is None else traced.line.points
        result["length"] = traced and traced.line.length
        result["points"] = traced and traced.line.points.tolist()
        result["stops"] = traced and traced.bends.searchsorted([event.step for event in traced.events]).tolist()
    else:
        points = None if path is None else path.cells
        result["cost"] = path and (int(path.cost) if path.cost.is_integer() else path.cost)
        result["steps"] = path and path.steps
        result["cells"] = path and path.cells.tolist()
        result["events"] = path and [event._asdict() for event in path.events]
    result["reason"] = reason
    if job.count:
        result["count"] = outcome.route_count
    if job.letters:
        result["letters"] = outcome.letters
    if maze and origin_of(maze).frame:
        length, unit = _length_in_world(maze, path)
        result[f"length_{unit}"] = length
        result[f"route_{origin_of(maze).unit}"] = None if points is None else _points_in_world(maze, points)
    if failure:
        result["error"] = failure.cause
    return result


def _print_result(maze: Maze, path: Path | None, reason: str | None, label: str) -> None:
    if path is None:
        print(printable(f"{label}No route. {reason}"))
    else:
        cost = "" if path.cost == path.steps else f", cost {cost_text(path.cost)}"
        print(f"{label}{path.steps} step{'' if path.steps == 1 else 's'}{cost}{_length_phrase(maze, path)}")
    print_picture(maze, path)
    if path is not None:
        for line in _event_lines(maze, path) + (_waypoint_lines(maze, path) if origin_of(maze).frame else []):
            print(line)


def _print_line(maze: Maze, traced: TracedLine, label: str) -> None:
    points = traced.line.points
    print(f"{label}length {length_text(traced.cost)}{_length_phrase(maze, traced)}, {counted(len(points), 'point')}")
    print_picture(maze, traced)
    if maze.frame:
        lines = _places_in_world(maze, points)
    else:
        lines = [f"({row:.12g}, {col:.12g})" for row, col in points.tolist()]
    for step, _, _, name in traced.events:
        lines[traced.bends.searchsorted(step)] += "  lever" if is_lever(maze, name) else f"  stop {name}"
    print("\n".join(_shortened(lines)))


def _event_lines(maze: Maze, path: Path) -> list[str]:
    """Return a line for each step at which an event happened."""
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
        text = ", ".join(phrase(event).format(name=event.name, before=before) for event in events)
        return f"step {step:>{len(str(moments[-1][0].step))}}  {cell!s:{cell_width}}  {printable(text)}"

    lines = list(map(line, moments))
    if left_out > 1:
        lines.insert(FIRST_LINES, f"... {left_out:,} more; --json lists them all")
    return lines


def _length_phrase(maze: Maze, path: Path) -> str:
    length, unit = _length_in_world(maze, path) if maze.frame else (None, "")
    if length is None:
        return ""
    return f", {length:{'.6g' if length < 999_999 else '.0f'}} {UNIT_SYMBOLS[unit]}"


def _length_in_world(maze: Maze, path: Path | None) -> tuple[float | None, str]:
    """Return the real-world length of the route through the cell centres, and its unit. Portals add no length."""
    assert maze.frame is not None
    points: Ints | Floats = np.empty((0, 2))
    offsets = points
    if isinstance(path, TracedLine):
        points, offsets = path.line.points[:-1], np.diff(path.line.points, axis=0)
    elif path is not None:
        portals = [event.step - 1 for event in path.events if event.kind == "portal"]
        points, offsets = (np.delete(each, portals, axis=0) for each in (path.cells[:-1], path.directions))
    length, unit = float(step_lengths(maze.frame, points, offsets).sum()), origin_of(maze).unit
    if maze.frame.crs:
        from gridway.formats.geo.ground import line_length

        if (metres := line_length(maze.frame, maze.grid.shape, points, offsets)) is not None:
            length, unit = metres, "metres"
    # The length is NaN if the route lies outside the area of its projection.
    return None if path is None or math.isnan(length) else round(length, DECIMALS), unit


def _points_in_world(maze: Maze, cells: Ints | Floats) -> list[list[float]]:
    assert maze.frame is not None
    # Adding 0 turns -0.0 into 0.0.
    points: list[list[float]] = (np.round(maze.frame.to_world(cells), DECIMALS) + 0).tolist()
    return points


def _waypoint_lines(maze: Maze, path: Path) -> list[str]:
    """Return a line for each endpoint and corner of the route."""
    return _shortened(_places_in_world(maze, path.corners))


def _places_in_world(maze: Maze, points: Ints | Floats) -> list[str]:
    decimals = 6 if origin_of(maze).unit == "degrees" else 3
    return [f"x {x:8.{decimals}f}  y {y:8.{decimals}f}" for x, y in _points_in_world(maze, points)]


def _shortened(lines: list[str]) -> list[str]:
    if (left_out := len(lines) - 2 * END_WAYPOINTS) > 1:
        lines[END_WAYPOINTS:-END_WAYPOINTS] = [f"... {left_out:,} more corners; --json lists every point"]
    return lines
