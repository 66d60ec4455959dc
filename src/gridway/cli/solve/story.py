"""A route's events as lines for people to read."""

from itertools import groupby

from gridway.cli.messages import printable
from gridway.model.path import Event, Path
from gridway.puzzle.maze import Maze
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
}


def story_lines(maze: Maze, path: Path) -> list[str]:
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
