"""Straightens a path, without entering anything that the path had to avoid."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from gridway._kernels.common.cell_store import CellStore
from gridway._kernels.lines.line_walk import are_in_sight, is_on_open_cells, smoothed
from gridway._kernels.lines.wall_snapshot import WallSnapshot
from gridway.base.arrays import Floats, Ints, Mask
from gridway.base.errors import ArgumentError
from gridway.model.cells import indices_of
from gridway.model.moves import has_jumps
from gridway.model.obstacles import FOREVER, Box, Obstacles, always_closed, box_of, checksum
from gridway.model.path import Path, obstacles_of
from gridway.model.polyline import Polyline, polyline_of
from gridway.search.engine import Engine
from gridway.search.lines.sight import check_flat


def smooth(engine: Engine, path: object) -> Polyline:
    base = engine.base
    if not isinstance(path, Path):
        given = "None, which means that no path was found" if path is None else type(path).__name__
        raise ArgumentError(f"smooth needs a Path, not {given}")
    check_flat(base, "smooth")
    if has_jumps(base.moves):
        raise ArgumentError("smooth needs straight moves, and this grid's may jump over walls")
    if path.states is not None:
        raise ArgumentError("smooth cannot straighten a path that follows a Rule, since a line might break it")
    pinned, route = [], path.cells
    for event in path.events:
        if event.kind in ("portal", "break", "wait", "slide"):
            raise ArgumentError(f"smooth cannot straighten a path with a {event.kind}")
        pinned.append(event.step)
    if not is_on_open_cells(engine.cells, route):
        raise ArgumentError("the path leaves this grid's open cells, so it is from another grid")
    if isinstance(obstacles := obstacles_of(path), str):
        raise ArgumentError(f"smooth cannot straighten a path {obstacles}")
    walls, closed, max_cost, _ = obstacles
    if not (is_own := isinstance(walls, WallSnapshot) and walls.is_of(engine.cells)):
        _check_thin_walls(engine, route)
    if is_own and not closed and max_cost == math.inf:
        return polyline_of(*smoothed(engine.cells, route, [*pinned, path.steps], base.spacing, engine.has_costs))
    stages = list(_smoothed_stages(engine, route, pinned, obstacles))
    points = np.concatenate([route[:1], *(points[1:] for points, _ in stages)], dtype=np.float64)
    return polyline_of(points, sum(length for _, length in stages))


def _check_thin_walls(engine: Engine, route: Ints) -> None:
    if engine.cells.has_thin_walls:
        sides = np.ascontiguousarray(engine.wall_snapshot().thin_walls_within(box_of(route)))
        cells = route - route.min(axis=0)
        if not are_in_sight(CellStore(np.zeros(sides.shape, bool), None, sides), cells[:-1], cells[1:]).all():
            raise ArgumentError("the path crosses a thin wall of this grid, so it is from another grid")


def _smoothed_stages(
    engine: Engine, route: Ints, pinned: list[int], obstacles: Obstacles
) -> Iterator[tuple[Floats, float]]:
    """Smooth the route in stages, which end where a key opens doors. Each stage treats all that is closed as walls."""
    box = box_of(route)
    corner, walls = [side.start for side in box], engine.wall_snapshot().within(box)
    always = _always_blocked(engine, obstacles, box)
    shape = obstacles.walls.shape if isinstance(obstacles.walls, WallSnapshot) else engine.base.shape
    doors = [(each.until, each.within(box, shape)) for each in obstacles.closed if each.until < FOREVER]
    ground = _with_thin_walls(engine, obstacles, box)
    for first, last in pairwise([0, *sorted({until for until, _ in doors}), len(route) - 1]):
        closed = np.logical_or.reduce([always, *(mask for until, mask in doors if first < until)]) & ~walls
        part = route[first : last + 1]
        kept = {step - first for step in pinned if first < step < last}
        kept.update(_steps_to_keep(part, closed[tuple((part - corner).T)]), [last - first])
        cells = ground.edited(indices_of(np.argwhere(closed) + corner, engine.base.shape).tolist(), (), (), ())
        yield smoothed(cells, part, sorted(kept), engine.base.spacing, engine.has_costs)


def _with_thin_walls(engine: Engine, obstacles: Obstacles, box: Box) -> CellStore:
    """Return this version, with the thin walls of the path's own grid too."""
    if (sides := obstacles.thin_walls_within(box)) is None:
        return engine.cells
    missing = sides & ~engine.wall_snapshot().thin_walls_within(box)
    cells = indices_of(np.argwhere(missing) + [side.start for side in box], engine.base.shape)
    return engine.cells.with_sides(cells.tolist(), missing[missing != 0].tolist(), True)


def _always_blocked(engine: Engine, obstacles: Obstacles, box: Box) -> Mask:
    if isinstance(obstacles.walls, WallSnapshot):
        blocked = obstacles.walls.within(box) | always_closed(obstacles, box, obstacles.walls.shape)
    else:
        here, closed = engine.wall_snapshot(), always_closed(obstacles, box, engine.base.shape)
        for with_edits in (True, False):
            if checksum(blocked := here.within(box, with_edits) | closed) == obstacles.walls:
                break
        else:
            raise ArgumentError(
                "smooth cannot straighten a pickled path from a grid with other walls; call it on the path's own grid"
            )
    if obstacles.max_cost < math.inf and (costs := engine.terrain.costs) is not None:
        blocked |= costs[box] > obstacles.max_cost
    return blocked


def _steps_to_keep(route: Ints, is_closed: Mask) -> list[int]:
    """Return the ends of the runs of steps that must stay because they lie on closed cells, as ahead of a fire."""
    stays = np.concatenate([[False], is_closed[:-1] | is_closed[1:], [False]])
    bends = np.ones(len(route), bool)
    bends[1:-1] = np.diff(route, 2, axis=0).any(axis=1)
    steps: list[int] = np.flatnonzero((stays[:-1] != stays[1:]) | stays[1:] & bends).tolist()
    return steps
