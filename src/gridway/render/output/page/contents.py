"""Collect the data that the page needs about a maze, ready for JSON. Cells are flat indices."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridway.base.arrays import Floats, Ints, Mask
from gridway.base.errors import GridwayError, LimitError
from gridway.base.wording import cost_text, shape_text
from gridway.grid.field import Field, facts_of, has_whole_totals, parents_of
from gridway.grid.grid import engine_of
from gridway.model.cells import indices_of
from gridway.model.moves import COMPASS, HEX_FROM_EVEN_ROWS, has_jumps, side_offsets
from gridway.model.path import Event, Path
from gridway.model.plan import Plan
from gridway.puzzle.maze import Maze, rules_of
from gridway.puzzle.solving.fields import RuledField
from gridway.render import palette
from gridway.render.default_field import QUICK_STATES, default_field
from gridway.render.history import History
from gridway.render.marked_cells import find_marks, is_lever, surfaces
from gridway.render.output.page.packing import MAX_CODES, packed
from gridway.render.scene.background import source_picture
from gridway.render.scene.centre_line import along_the_middle
from gridway.render.scene.fleet import summary_of
from gridway.render.scene.marks import MARK_STYLES
from gridway.render.scene.route import legs_of
from gridway.render.thin_walls import HIDDEN_WALLS, has_barriers, has_walls_between_planes, thin_walls
from gridway.render.traced_line import TracedLine

MAX_PAGE_CELLS = 4096 * 4096
ROUNDED_BITS = 11
BREAKS = "breaking walls"  # The one rule that adds routes, where the others remove them.


def page_contents(
    maze: Maze, path: Path | None, field: Field | None, no_route: str | None, visible: Mask | None = None
) -> dict[str, Any]:
    grid = maze.grid
    if grid.walls.size > MAX_PAGE_CELLS:
        raise LimitError(f"{shape_text(grid.shape)} is past a page's limit of {MAX_PAGE_CELLS:,} cells; save a PNG")
    field_given = field is not None
    field = field or _field_from_start(maze, path)
    picture = source_picture(maze)
    return {
        "shape": grid.shape,
        "moves": grid.moves.name or "custom",
        "hasShiftedRows": bool(grid.moves.row_shift),
        "reach": np.abs(grid.moves.offsets).max(axis=0).tolist(),
        "jumps": has_jumps(grid.moves),
        "wrap": grid.wrap,
        "walls": packed(grid.walls),
        "blockedSides": _blocked_sides(maze),
        "hiddenWalls": f"{HIDDEN_WALLS.capitalize()}." if has_walls_between_planes(grid) else "",
        "costs": _amounts(grid.costs),
        "deadlines": _amounts(maze.deadlines),
        "opens": _amounts(maze.opens),
        "picture": None if picture is None else packed(np.moveaxis(np.atleast_3d(picture), -1, 0)),
        "portals": packed(np.column_stack(engine_of(grid).terrain.portals[:2])),
        "marks": _marks(maze, path, field if field_given else None),
        "surfaces": {name: packed(cells) for name, cells in surfaces(maze).items()},
        "visible": None if visible is None else packed(visible),
        "markStyles": {
            role: style._asdict() | {"outline": style.outline.round(2).tolist()} for role, style in MARK_STYLES.items()
        },
        "route": None if path is None else _route(maze, path),
        "noRoute": (no_route or _proof_of_no_route(maze)) if path is None or path.partial else None,
        "field": None if field is None else _forest(field),
        "fieldGiven": field_given,
        "meaning": _meaning(maze, path, field, "source" if field_given else "start"),
        "palette": {name: colour for name, colour in vars(palette).items() if name.isupper()},
    }


def fleet_contents(maze: Maze, plan: Plan | History) -> dict[str, Any]:
    fleet = {
        "agents": len(plan.cells),
        "makespan": plan.makespan,
        "cost": summary_of(plan),
        "hasGoals": isinstance(plan, Plan),
        "strides": _strides(plan.cells.reshape(-1, plan.cells.shape[-1]), maze),
    }
    return page_contents(maze, None, None, None) | {"fleet": fleet}


def _proof_of_no_route(maze: Maze) -> str | None:
    """Return why the maze has no route. None if it has one, has no start or exit, or needs a large search."""
    if not _has_start(maze) or (maze.exits is not None and len(maze.exits) == 0):
        return None
    try:
        return maze.why_unsolvable(QUICK_STATES)
    except GridwayError:
        return None


def _field_from_start(maze: Maze, path: Path | None) -> Field | None:
    if _has_start(maze):
        return default_field(maze)
    if path is not None and not maze.grid.walls[tuple(path.cells[0])]:
        return default_field(maze.replace(start=path.cells[:1]))
    return None


def _has_start(maze: Maze) -> bool:
    return maze.start is not None and len(maze.start) > 0


def _forest(field: Field) -> dict[str, Any]:
    """Encode each cell's parent offset and step cost. These repeat, so they compress better than distances."""
    distance = field.distance.ravel()
    cells = np.arange(len(distance), dtype=np.int32)
    reached = distance < math.inf
    parents = np.where(reached, parents_of(field), cells)
    step_costs = np.subtract(distance, distance[parents], out=np.full(len(cells), math.inf), where=reached)
    is_root = parents == cells
    step_costs[is_root] = distance[is_root]
    return {
        "links": packed(parents - cells),
        "stepCosts": packed(step_costs),
        "backward": facts_of(field).backward,
        "whole": has_whole_totals(field),
        "ruled": isinstance(field, RuledField),
        "limited": facts_of(field).limit < math.inf,
    }


def _meaning(maze: Maze, path: Path | None, field: Field | None, origin: str) -> dict[str, Any]:
    """Describe what the distances measure, and which rules they ignore."""
    if field is None:
        cause = "These rules cannot be searched quickly" if _has_start(maze) else "There is no start"
        return {"measure": f"{cause}, so there are no distances.", "caveat": ""}
    nearest = "nearest " * (len(np.unique(facts_of(field).sources)) > 1)
    limit = f", up to {cost_text(facts_of(field).limit)}" if facts_of(field).limit < math.inf else ""
    direction = f"to the {nearest}goal" if facts_of(field).backward else f"from the {nearest}{origin}"
    counting = "" if facts_of(field).initial is None else ", counting its initial total"
    measure = f"The least cost {direction}{counting}{limit}."
    parts = "Distances, layers and dotted routes"
    if isinstance(field, RuledField):
        stopping = "of stopping, " * bool(len(maze.slides))
        measure, parts = f"The least cost {stopping}{direction} and under the rules.", "Distances and layers"
    ignored = _ignored_rules(maze, path, field)
    if isinstance(path, TracedLine):
        measure += " It follows the grid's moves, so the solid line may be shorter."
    if not ignored:
        return {"measure": measure, "caveat": ""}
    listed = " and ".join(filter(None, [", ".join(ignored[:-1]), ignored[-1]]))
    apart = "" if path is None else " The solid route is a separate answer, so its cost may differ."
    caveat = f"{parts} ignore {listed}.{apart}"
    return {"measure": measure, "caveat": caveat, "ignored": listed, "ignoresBreaks": BREAKS in ignored}


def _ignored_rules(maze: Maze, path: Path | None, field: Field) -> list[str]:
    """List the rules that a field ignores. Check the route's events too, since it may be drawn without its maze."""
    kinds = set() if path is None else {event.kind for event in path.events}
    goals = {
        "the lever" if len(maze.via) == 1 else "stops": maze.via or "stop" in kinds,
        "cells to collect": len(maze.collect) or "collect" in kinds,
    }
    limits = {
        "locked doors": maze.doors or "door" in kinds,
        BREAKS: maze.breaks or "break" in kinds,
        "the cost of turns": maze.turn_cost,
        **{row.noun: True for row in rules_of(maze).restrictions.values()},
        "slides": len(maze.slides) or "slide" in kinds,
        "waiting": maze.hazards is None and maze.opens is None and "wait" in kinds,
    }
    ending = {"the rule's goal condition": maze.rule is not None and maze.rule.done is not None}
    rules = {**goals, **(ending if isinstance(field, RuledField) else limits)}
    return [rule for rule, applies in rules.items() if applies]


def _route(maze: Maze, path: Path) -> dict[str, Any]:
    legs, centred = legs_of(maze, path), None
    line = path if isinstance(path, TracedLine) else None
    if source_picture(maze) is not None and line is None:
        centred = along_the_middle(maze, [path.cells[first : last + 1] for first, last, _ in legs])
    return {
        "strides": _strides(path.cells, maze),
        "cost": path.cost,
        "partial": path.partial,
        "events": [_event(maze, event) for event in path.events],
        "legs": [{"first": first, "last": last} for first, last, _ in legs],
        "middles": centred and [packed(middle.round(1)) for middle in centred.lines],
        "places": None if line is None else packed(line.places[:, -2:]),
        "travelled": None if line is None else packed(line.travelled.round(3)),
    }


def _event(maze: Maze, event: Event) -> dict[str, Any]:
    if event.kind == "stop" and is_lever(maze, event.name):
        return {"step": event.step, "kind": "lever"}
    return {"step": event.step, "kind": event.kind, "name": event.name}


def _strides(cells: Ints, maze: Maze) -> dict[str, Any]:
    return packed(np.diff(indices_of(cells, maze.grid.shape), prepend=0))


def _marks(maze: Maze, path: Path | None, field: Field | None) -> list[dict[str, Any]]:
    return [
        {
            "role": role,
            "name": name,
            "label": label,
            "fill": fill or MARK_STYLES[role].fill,
            "strides": _strides(cells, maze),
        }
        for role, cells, label, name, fill in find_marks(maze, path, field)
    ]


def _amounts(amounts: Floats | None) -> dict[str, Any] | None:
    """Encode costs or times exactly, or rounded if there are so many distinct values that the page would be huge."""
    if amounts is None:
        return None
    rounded = len(np.unique(amounts)) > MAX_CODES
    if rounded:
        fractions, powers = np.frexp(amounts)
        amounts = np.ldexp(np.rint(fractions * 2**ROUNDED_BITS), powers - ROUNDED_BITS)
    return {"values": packed(amounts), "rounded": rounded}


def _blocked_sides(maze: Maze) -> dict[str, Any] | None:
    """Encode a bit per cell for each side through which it cannot be left, anticlockwise from east.

    A square has four more bits, for the sides that are blocked both ways but that some other move crosses.
    """
    grid = maze.grid
    if not has_barriers(grid):
        return None
    walled = engine_of(grid).terrain.thin_walls
    sides = HEX_FROM_EVEN_ROWS if grid.moves.row_shift else [COMPASS[point] for point in (2, 0, 6, 4)]
    blocked: NDArray[np.uint8] = np.zeros(grid.shape, np.uint8)
    for bit, side in enumerate(sides):
        offset = (0,) * (len(grid.shape) - 2) + side
        moves = [move for move, other in enumerate(grid.moves.offsets) if other == offset]
        if moves and grid.move_costs is not None:
            blocked[np.isinf(grid.move_costs[..., moves]).all(axis=-1)] |= 1 << bit
        if walled is not None:
            blocked |= (walled >> side_offsets(grid.moves)[0].index(offset) & 1) << bit
            axis = int(np.flatnonzero(offset)[0])
            if not (grid.moves.row_shift or grid.wrap[axis]):
                blocked.swapaxes(0, axis)[-1 if offset[axis] > 0 else 0] |= 1 << bit  # The outer wall.
    if not grid.moves.row_shift:
        solid, crossed = thin_walls(maze)
        for axis, (toward_next, toward_previous) in zip(solid, [(3, 1), (0, 2)], strict=True):
            # A move set may lack one of the two steps, which then has no bit yet.
            for sides_of, bits in (solid, 0b1), (crossed, 0b10001):
                blocked[sides_of[axis]] |= bits << toward_next
                blocked[np.roll(sides_of[axis], 1, axis)] |= bits << toward_previous
    return packed(blocked) if blocked.any() else None
