"""gridway and its peers behind one interface, each peer with its fastest settings."""

from dataclasses import replace
from typing import Any, ClassVar

import dijkstra3d
import nano_astar
import numpy as np
import pyastar2d
import tcod.path
from numpy.typing import NDArray
from scipy.sparse import csgraph, csr_array
from skimage.graph import MCP
from w9_pathfinding import envs, pf

import gridway as gw
from benchmarks.tasks import Cell, Task


class Entrant:
    """One library in one setting. `build`, `path`, `field` and `block` are timed, and nothing else."""

    library: str
    setting = ""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.build(task)

    @classmethod
    def label(cls) -> str:
        return f"{cls.library} {cls.setting}".strip()

    def build(self, task: Task) -> None:
        raise NotImplementedError

    def path(self, start: Cell, goal: Cell) -> Any:
        """Every cell of a shortest route, in the library's own form."""
        raise NotImplementedError

    def field(self, source: Cell) -> Any:
        """The distance to every cell, in the library's own form."""
        raise NotImplementedError

    def block(self, cell: Cell) -> None:
        """Make a cell a wall, by building again unless the library has a better way."""
        walls = self.task.walls.copy()
        walls[cell] = True
        self.task = replace(self.task, walls=walls)
        self.build(self.task)

    def route(self, answer: Any, start: Cell) -> NDArray[np.int64]:
        """Turn an answer of `path` into an (n, 2) array, which is empty for no route."""
        return np.array([] if answer is None else answer, dtype=np.int64).reshape(-1, 2)

    def distances(self, answer: Any) -> NDArray[np.float64]:
        """Turn an answer of `field` into floats, inf where unreached."""
        return np.asarray(answer, dtype=float).reshape(self.task.walls.shape)


class Gridway(Entrant):
    library = "gridway"

    def build(self, task: Task) -> None:
        self.grid = gw.Grid(
            walls=task.walls,
            costs=task.costs,
            moves=task.moves if task.corners is None else gw.Moves.named(task.moves, corners=task.corners),
            move_costs=None if task.forbidden is None else np.where(task.forbidden, np.inf, task.lengths),
            wrap=task.wrap,
            spacing=task.spacing,
            thin_walls=task.thin_walls,
        )

    def path(self, start: Cell, goal: Cell) -> Any:
        path = self.grid.path(start, goal)
        return None if path is None else path.cells

    def field(self, source: Cell) -> Any:
        return self.grid.field(source).distance

    def block(self, cell: Cell) -> None:
        self.grid = self.grid.edit(block=cell)


class Pyastar2d(Entrant):
    library = "pyastar2d"

    def build(self, task: Task) -> None:
        self.weights = task.weights(wall=np.inf).astype(np.float32)
        self.diagonal = task.moves == "king"

    def path(self, start: Cell, goal: Cell) -> Any:
        return pyastar2d.astar_path(self.weights, start, goal, self.diagonal)

    def block(self, cell: Cell) -> None:
        self.weights[cell] = np.inf


class NanoAstar(Entrant):
    library = "nano-astar"

    def build(self, task: Task) -> None:
        self.walls = task.walls.astype(np.uint8)
        self.diagonal = task.moves == "octile"
        self.heuristic = "octile" if self.diagonal else "manhattan"

    def path(self, start: Cell, goal: Cell) -> Any:
        found = nano_astar.astar(self.walls, start, goal, self.heuristic, self.diagonal)
        return found and found[0]

    def block(self, cell: Cell) -> None:
        self.walls[cell] = 1


class W9AStar(Entrant):
    """It has no one-way cells or thin walls, so it is given the same map without them."""

    library, setting = "w9-pathfinding", "AStar"
    DIAGONALS: ClassVar = {"never": "only_when_no_obstacle", "one": "if_at_most_one_obstacle", "always": "always"}

    def build(self, task: Task) -> None:
        if task.forbidden is not None or task.thin_walls is not None:
            self.task = replace(task, forbidden=None, thin_walls=None)
        self.grid = (envs.HexGrid if task.moves == "hex" else envs.Grid)(
            task.weights(wall=-1).tolist(), passable_left_right_border=task.wrap, passable_up_down_border=task.wrap
        )
        if task.moves in ("octile", "king"):
            self.grid.diagonal_movement = envs.DiagonalMovement[self.DIAGONALS[task.corner_rule]]
            self.grid.diagonal_movement_cost_multiplier = task.lengths.max()
        self.finder = getattr(pf, self.setting)(self.grid)

    def path(self, start: Cell, goal: Cell) -> Any:
        return self.finder.find_path(start[::-1], goal[::-1])

    def block(self, cell: Cell) -> None:
        self.grid.add_obstacle(cell[::-1])

    def route(self, answer: Any, start: Cell) -> NDArray[np.int64]:
        return super().route(answer, start)[:, ::-1]


class W9BiBFS(W9AStar):
    setting = "BiBFS"


class W9BiAStar(W9AStar):
    setting = "BiAStar"


class W9BiDijkstra(W9AStar):
    setting = "BiDijkstra"


class SciPy(Entrant):
    library = "SciPy"

    def build(self, task: Task) -> None:
        self.width = task.walls.shape[1]
        exits = task.exits().reshape(task.walls.size, -1)
        cells, moves = np.nonzero(exits)
        firsts = np.concatenate([[0], exits.sum(axis=1).cumsum()])
        entered = task.targets(cells, moves)
        costs = task.lengths[moves] if task.costs is None else task.lengths[moves] * task.costs.ravel()[entered]
        # Any other types would be converted again in each call.
        parts = costs, entered.astype(np.int32), firsts.astype(np.int32)
        self.graph = csr_array(parts, shape=(task.walls.size,) * 2)

    def path(self, start: Cell, goal: Cell) -> Any:
        first, node = start[0] * self.width + start[1], goal[0] * self.width + goal[1]
        parents = memoryview(csgraph.breadth_first_order(self.graph, first)[1])
        nodes = [node]
        while (node := parents[node]) >= 0:
            nodes.append(node)
        return np.column_stack(np.divmod(nodes[::-1], self.width)) if nodes[-1] == first else None

    def field(self, source: Cell) -> Any:
        return csgraph.dijkstra(self.graph, indices=source[0] * self.width + source[1], min_only=True)


class SciPyWithLimit(SciPy):
    """For steps of several costs. It gets the tightest possible limit: the cost of the route."""

    library, setting = "SciPy", "dijkstra"

    def build(self, task: Task) -> None:
        super().build(task)
        self.limits: dict[tuple[int, int], float] = {}

    def path(self, start: Cell, goal: Cell) -> Any:
        first, last = start[0] * self.width + start[1], goal[0] * self.width + goal[1]
        limit = self.limits.get((first, last), np.inf)
        totals, parents, _ = csgraph.dijkstra(
            self.graph, indices=first, return_predecessors=True, limit=limit, min_only=True
        )
        self.limits[first, last] = totals[last]
        nodes, before = [last], memoryview(parents)
        while before[nodes[-1]] >= 0:
            nodes.append(before[nodes[-1]])
        return np.column_stack(np.divmod(nodes[::-1], self.width)) if nodes[-1] == first else None


class TcodOctileField(Entrant):
    """`dijkstra2d` cuts corners, but a graph's edges can have conditions. Its costs are integers, so √2 is 577/408."""

    library, setting = "tcod", "Pathfinder"
    STRAIGHT, DIAGONAL = 408, 577

    def build(self, task: Task) -> None:
        floor = (~task.walls).astype(np.int8)
        self.graph = tcod.path.CustomGraph(floor.shape)
        for row, col in task.offsets:
            clear = np.roll(floor, -row, 0) & np.roll(floor, -col, 1) if row and col else None
            self.graph.add_edge(
                (row, col), self.DIAGONAL if row and col else self.STRAIGHT, cost=floor, condition=clear
            )

    def field(self, source: Cell) -> Any:
        finder = tcod.path.Pathfinder(self.graph)
        finder.add_root(source)
        finder.resolve()
        return finder.distance

    def distances(self, answer: Any) -> NDArray[np.float64]:
        return np.where(answer == np.iinfo(np.int32).max, np.inf, answer / self.STRAIGHT)


class Tcod(Entrant):
    library = "tcod"

    def build(self, task: Task) -> None:
        self.costs = task.weights(wall=0).astype(np.int8)
        self.graph = tcod.path.CustomGraph(task.walls.shape)
        for offset in task.offsets:
            # A knight's move has a Manhattan length of 3, so a move cost of 3 keeps the heuristic admissible.
            self.graph.add_edge(offset, 3 if task.moves == "knight" else 1, cost=self.costs)
        self.graph.set_heuristic(cardinal=1)

    def path(self, start: Cell, goal: Cell) -> Any:
        finder = tcod.path.Pathfinder(self.graph)
        finder.add_root(start)
        route = finder.path_to(goal)
        return route if tuple(route[0]) == start else None

    def field(self, source: Cell) -> Any:
        distance = tcod.path.maxarray(self.costs.shape, np.int32)
        distance[source] = 0
        return tcod.path.dijkstra2d(distance, self.costs, 1, None, out=distance)

    def block(self, cell: Cell) -> None:
        self.costs[cell] = 0

    def distances(self, answer: Any) -> NDArray[np.float64]:
        return np.where(answer == np.iinfo(np.int32).max, np.inf, answer)


class TcodPathfinder(Tcod):
    """For eight moves whose lengths are integers."""

    setting = "Pathfinder"

    def build(self, task: Task) -> None:
        floor, exits = (~task.walls).astype(np.int8), task.exits().astype(np.int8)
        self.graph = tcod.path.CustomGraph(floor.shape)
        for move, (row, col) in enumerate(task.offsets):
            clear = exits[..., move].copy() if row and col and task.corner_rule != "always" else None
            self.graph.add_edge((row, col), round(task.lengths[move]), cost=floor, condition=clear)
        self.graph.set_heuristic(cardinal=round(task.lengths.min()), diagonal=round(task.lengths.max()))


class TcodAStar(Entrant):
    library, setting = "tcod", "AStar"

    def build(self, task: Task) -> None:
        self.costs = task.weights(wall=0).astype(np.float32)
        self.finder = tcod.path.AStar(self.costs, diagonal=2**0.5 if task.moves == "octile" else 0)

    def path(self, start: Cell, goal: Cell) -> Any:
        return self.finder.get_path(*start, *goal)

    def block(self, cell: Cell) -> None:
        self.costs[cell] = 0

    def route(self, answer: Any, start: Cell) -> NDArray[np.int64]:
        return super().route(answer and [start, *answer], start)


class Dijkstra3dCompass(Entrant):
    library, setting = "dijkstra3d", "compass"

    def build(self, task: Task) -> None:
        self.weights = np.asfortranarray(task.weights(wall=np.inf), dtype=np.float32)
        self.cheapest = float(self.weights.min())

    def path(self, start: Cell, goal: Cell) -> Any:
        return dijkstra3d.dijkstra(self.weights, start, goal, connectivity=4, compass=True, compass_norm=self.cheapest)

    def block(self, cell: Cell) -> None:
        self.weights[cell] = np.inf


class Dijkstra3dBidirectional(Dijkstra3dCompass):
    setting = "bidirectional"

    def path(self, start: Cell, goal: Cell) -> Any:
        return dijkstra3d.dijkstra(self.weights, start, goal, connectivity=4, bidirectional=True)


class Dijkstra3dField(Dijkstra3dCompass):
    setting = ""

    def field(self, source: Cell) -> Any:
        return dijkstra3d.distance_field(self.weights, source, connectivity=4)


class ScikitImage(Entrant):
    library = "scikit-image"

    def build(self, task: Task) -> None:
        self.finder = MCP(task.weights(wall=np.inf), offsets=task.offsets)

    def path(self, start: Cell, goal: Cell) -> Any:
        costs, _ = self.finder.find_costs([start], [goal])
        return self.finder.traceback(goal) if np.isfinite(costs[goal]) else None

    def field(self, source: Cell) -> Any:
        return self.finder.find_costs([source])[0]

    def distances(self, answer: Any) -> NDArray[np.float64]:
        # It charges for the source too.
        totals = super().distances(answer)
        return np.asarray(totals - totals.min())


Peers = tuple[type[Entrant], ...]

_WEIGHTED: Peers = (Pyastar2d, W9AStar, TcodAStar, Dijkstra3dCompass, Dijkstra3dBidirectional)
COST_PEERS: Peers = (*_WEIGHTED, ScikitImage)
TERRAIN_PEERS: Peers = (W9AStar, W9BiAStar, W9BiDijkstra, SciPyWithLimit)
FIELD_PEERS: Peers = (Tcod, SciPy, ScikitImage)
PATH_PEERS: dict[str, Peers] = {
    "orthogonal": (*_WEIGHTED, NanoAstar, W9BiBFS, SciPy),
    "octile": (NanoAstar, W9AStar),
    "knight": (SciPy, Tcod, ScikitImage),
}
