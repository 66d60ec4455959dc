"""Records the cells that a maze's rules made a route avoid, so that smoothing avoids them too."""

import numpy as np

from gridway.model.obstacles import FOREVER, Closed, box_of, closed_mask
from gridway.model.path import Path, keep_out, refuse_smoothing
from gridway.puzzle.rules import Rules
from gridway.puzzle.solving.compile import with_margin


def with_obstacles(path: Path, rules: Rules) -> Path:
    """Record in a new path the doors, and each cell that is slippery, ever hazardous, or on fire by its end."""
    opened = {event.name: event.step for event in path.events if event.kind == "key"}
    closed = tuple(Closed(doors, opened.get(name, FOREVER)) for name, doors in rules.doors.items() if len(doors))
    if rules.hazards is None and rules.slides is None and not rules.is_timed:
        return keep_out(path, closed)
    box, masks = box_of(path.cells), []
    if rules.hazards is not None:
        masks.append(np.logical_or.reduce(rules.hazards[(slice(None), *box)]))
        if masks[0][tuple((path.cells[1:] - [side.start for side in box]).T)].any():
            return refuse_smoothing(path, "that is timed to avoid hazards, since a line would change the timing")
    if rules.opens is not None:
        if (rules.opens[tuple(path.cells[1:].T)] > 0).any():
            return refuse_smoothing(path, "through cells that open late, since a line would change the timing")
        masks.append(rules.opens[box] > 0)
    if rules.deadlines is not None:
        masks.append(with_margin(rules.deadlines[box]) <= path.cost)
    if rules.slides is not None:
        masks.append(rules.slides[box])
    return keep_out(path, closed + closed_mask(np.logical_or.reduce(masks)))
