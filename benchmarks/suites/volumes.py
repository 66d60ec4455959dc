"""Volumes.

Paths between random voxels, and whole fields, over 120³ `float32` costs from 1 to 10. dijkstra3d is given them in
Fortran order, and runs plain, `bidirectional` and with its `compass`. It has no fields with true diagonal lengths, so
that row is against scikit-image's `MCP_Geometric`, with `charge="crossed"`. Every route is walked again, and every
field is compared. A peer is marked as inexact if its costs are higher than gridway's. The last column also counts
building the grid for each query.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import dijkstra3d
import numpy as np
from numpy.typing import NDArray
from skimage.graph import MCP_Geometric

import gridway as gw
from benchmarks.race import PASSES, SLOW_PEER_RATIO, timed
from benchmarks.tables import SPEEDUP, checked, duration, figure, table
from benchmarks.tasks import Options
from benchmarks.terrain import friction

SHAPE = (120, 120, 120)
BLURS = {"noise": 0, "hills": 4}
TRUE_LENGTHS = "26, true lengths"
# gridway's moves, and dijkstra3d's settings for the same.
NEIGHBOURS: dict[str, tuple[gw.Moves, dict[str, Any]]] = {
    "6": (gw.Moves.named("orthogonal", 3), {"connectivity": 6}),
    "26": (gw.Moves.named("king", 3), {"connectivity": 26}),
    TRUE_LENGTHS: (gw.Moves.named("octile", 3, corners="always"), {"connectivity": 26, "anisotropy": (1, 1, 1)}),
}
SEARCHES: dict[str, dict[str, Any]] = {
    "bidirectional": {"bidirectional": True},
    "compass": {"compass": True, "compass_norm": 1},
    "plain": {},
}
# dijkstra3d adds in single precision.
TOLERANCE = 1e-5

Costs = NDArray[np.float32]
Voxel = tuple[int, ...]
Work = Callable[[], Any]


def run(options: Options) -> str:
    ends = np.random.default_rng(0).integers(SHAPE, size=(options.count(8), 2, 3)).tolist()
    queries = [(tuple(start), tuple(goal)) for start, goal in ends]
    rows = []
    for ground, blur in BLURS.items():
        costs = friction(SHAPE, blur).astype(np.float32)
        rows += [_path_row(f"path, {ground}, {kind}", costs, kind, queries) for kind in NEIGHBOURS]
        rows += [_field_row(f"field, {ground}, {kind}", costs, kind, queries[0][0]) for kind in NEIGHBOURS]
    return table(["work and neighbours", "gridway", "fastest peer", "its time", SPEEDUP, "used once"], rows)


def _path_row(name: str, costs: Costs, kind: str, queries: list[tuple[Voxel, Voxel]]) -> list[str]:
    (moves, settings), columns = NEIGHBOURS[kind], np.asfortranarray(costs)
    grid = gw.Grid(costs=costs, moves=moves)

    def ours(make: Callable[[], gw.Grid]) -> list[Any]:
        return [path and path.cells for path in (make().path(*query) for query in queries)]

    def theirs(search: dict[str, Any]) -> list[Any]:
        return [dijkstra3d.dijkstra(columns, *query, **settings, **search) for query in queries]

    def walked(routes: list[Any]) -> NDArray[np.float64]:
        return np.array([_walk(costs, moves, *pair) for pair in zip(queries, routes, strict=True)])

    # With true lengths, dijkstra3d has no search from both ends.
    searches = [search for search in SEARCHES if (search, kind) != ("bidirectional", TRUE_LENGTHS)]
    peers: dict[str, Work] = {f"dijkstra3d {search}": partial(theirs, SEARCHES[search]) for search in searches}
    once = partial(ours, lambda: gw.Grid(costs=costs, moves=moves))
    return _row(name, partial(ours, lambda: grid), once, peers, walked, len(queries))


def _walk(costs: Costs, moves: gw.Moves, query: tuple[Voxel, Voxel], route: Any) -> float:
    """A route's cost, or infinity if it breaks a rule."""
    cells, lengths = np.asarray(route, np.int64), dict(zip(moves.offsets, moves.lengths, strict=True))
    if (tuple(cells[0]), tuple(cells[-1])) != query:
        return np.inf
    steps = [lengths.get(tuple(step), np.inf) for step in np.diff(cells, axis=0).tolist()]
    return float(np.dot(steps, costs[tuple(cells[1:].T)].astype(float)))


def _field_row(name: str, costs: Costs, kind: str, source: Voxel) -> list[str]:
    (moves, settings), columns = NEIGHBOURS[kind], np.asfortranarray(costs)
    make = partial(gw.Grid, costs=costs, moves=moves, charge="crossed" if kind == TRUE_LENGTHS else "entered")
    grid = make()
    peers: dict[str, Work] = {"dijkstra3d": lambda: dijkstra3d.distance_field(columns, source, **settings)}
    if kind == TRUE_LENGTHS:
        finder = MCP_Geometric(costs.astype(float))  # type: ignore[no-untyped-call]
        peers = {"scikit-image": lambda: finder.find_costs([source])[0]}
    return _row(name, lambda: grid.field(source).distance, lambda: make().field(source).distance, peers, np.asarray, 1)


def _row(
    name: str, ours: Work, once: Work, peers: dict[str, Work], costs_of: Callable[[Any], NDArray[Any]], count: int
) -> list[str]:
    """Compare with the fastest exact peer, if there is one. gridway is wrong if any peer finds a lower cost."""
    works = {"reused": ours, "once": once} | peers
    seconds, found = dict.fromkeys(works, np.inf), {}
    for _ in range(PASSES):
        cutoff = SLOW_PEER_RATIO * min(seconds[peer] for peer in peers)
        for label, work in works.items():
            if seconds[label] <= cutoff:
                elapsed, answer = timed(work)
                seconds[label], found[label] = min(seconds[label], elapsed / count), costs_of(answer)
    exact = [peer for peer in peers if np.allclose(found[peer], found["reused"], rtol=TOLERANCE, atol=0)]
    is_optimal = all((found["reused"] <= found[label] * (1 + TOLERANCE)).all() for label in works)
    # A field that is too low everywhere would otherwise pass. A route cannot be, since it was walked.
    is_optimal &= bool(exact) or found["reused"].shape != SHAPE
    fastest_peer = min(exact or peers, key=seconds.__getitem__)
    speedups = [f"{figure(seconds[fastest_peer] / seconds[label])}×" for label in ("reused", "once")]
    peer = fastest_peer if exact else f"{fastest_peer} (inexact)"
    return [checked(name, is_optimal), duration(seconds["reused"]), peer, duration(seconds[fastest_peer]), *speedups]
