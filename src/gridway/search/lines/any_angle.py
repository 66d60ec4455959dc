"""The shortest curve between two points, and the landmarks that speed it up on a prepared grid."""

import math
from functools import partial

import numpy as np

from gridway._kernels.lines.astar_any_angle import LANDMARKS, AnyAngleAStar
from gridway.base.arguments import number_array
from gridway.base.arrays import Floats, Indices
from gridway.base.errors import ArgumentError, CellError, open_cell_advice
from gridway.base.wording import shape_text, shown
from gridway.model.cells import indices_of
from gridway.model.polyline import Polyline, polyline_of
from gridway.search.engine import Engine
from gridway.search.lines.sight import check_flat
from gridway.search.regions import region_labels
from gridway.search.views.bit_planes import floor_bytes


def shortest_curve(engine: Engine, start: object, goal: object) -> Polyline | None:
    base = engine.base
    check_flat(base, "any_angle", planar=True)
    if engine.cells.has_thin_walls and engine.terrain.thin_walls is not None:
        raise ArgumentError("any_angle does not work on a grid with thin_walls; smooth(path) works with those")
    if len(base.portals.costs) or not engine.has_uniform_cost:
        found = "portals" if len(base.portals.costs) else "open cells of different costs; smooth(path) works with those"
        raise ArgumentError(f"any_angle does not work on a grid with {found}")
    first, last = _read_point(engine, start, "start"), _read_point(engine, goal, "goal")
    if first == last:
        return polyline_of(np.array([first], float), 0.0)
    pool = engine.family.pool_of(
        AnyAngleAStar, lambda base: partial(AnyAngleAStar, floor_bytes(base.blocked), base.shape, base.spacing)
    )
    searcher = pool.take(engine.cells)
    assert isinstance(searcher, AnyAngleAStar)
    if engine.index is not None and engine.any_angle_landmarks is None:
        engine.any_angle_landmarks = _landmarks(engine, searcher)
    corners = searcher.curve(first[0] + 0.5, first[1] + 0.5, last[0] + 0.5, last[1] + 0.5, engine.any_angle_landmarks)
    pool.idle.append(searcher)
    if corners is None:
        return None
    points = np.empty((len(corners) + 2, 2))
    points[0], points[1:-1], points[-1] = first, corners[::-1] - 0.5, last
    spans = (points[1:] - points[:-1]) * base.spacing
    return polyline_of(points, float(np.hypot(spans[:, 0], spans[:, 1]).sum()))


def _read_point(engine: Engine, point: object, role: str) -> tuple[float, float]:
    """Check and return one cell, or a point that touches an open cell."""
    shape = engine.base.shape
    if (index := engine.cells.open_index(point)) >= 0:
        return divmod(index, shape[1])
    try:
        array = number_array(point, role)  # type: ignore[arg-type]
    except ArgumentError:
        array = np.empty(0)
    if array.size != 2 or array.shape[-1:] != (2,) or array.dtype == bool or not np.isfinite(array).all():
        raise CellError(f"{role} must be one cell or point, like (2, 3.5), not {shown(point)}")
    y, x = array.astype(float).ravel().tolist()
    if not (-0.5 <= y <= shape[0] - 0.5 and -0.5 <= x <= shape[1] - 0.5):
        raise CellError(f"{role} ({y:g}, {x:g}) is outside the {shape_text(shape)} grid")
    rows, cols = (
        {max(math.ceil(at + 0.5) - 1, 0), min(math.floor(at + 0.5), size - 1)}
        for at, size in zip((y, x), shape, strict=True)
    )
    if engine.cells.blocked_at(indices_of(np.array([(row, col) for row in rows for col in cols]), shape)).all():
        raise CellError(f"{role} ({y:g}, {x:g}) is on a wall", advice=[open_cell_advice()], is_on_wall=True)
    return y, x


def _landmarks(engine: Engine, searcher: AnyAngleAStar) -> tuple[Indices, Floats]:
    """Return each corner's rank in the largest region, and by rank its distances from corners that lie far apart."""
    height, width = engine.base.shape
    regions = region_labels(engine.terrain).ravel()
    row, col = divmod(int((regions == np.bincount(regions, minlength=2)[1:].argmax() + 1).argmax()), width)
    places, separation = searcher.corners_from(row + 0.5, col + 0.5)
    ranks = np.zeros((height + 1) * (width + 1), np.int32)
    ranks[places] = np.arange(1, len(places) + 1)
    distances = np.zeros((len(places) + 1, LANDMARKS))
    for landmark in range(LANDMARKS if len(places) else 0):
        chosen = int(separation.argmax())
        reached, costs = searcher.corners_from(*divmod(int(places[chosen]), width + 1))
        distances[ranks[reached], landmark] = costs
        distances[chosen + 1, landmark] = 0
        separation = distances[1:, : landmark + 1].min(axis=1)
    return ranks, distances
