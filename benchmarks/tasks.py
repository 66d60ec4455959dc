"""The maps and queries that every library is given, and the check of a route."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from benchmarks.stand_ins import STAND_INS, stand_in
from gridway.formats.maps.movingai import ScenarioRow, read_map, read_scenario

Cell = tuple[int, int]
Query = tuple[Cell, Cell]
Item = TypeVar("Item")

MAPS = tuple(STAND_INS)
_COMPASS = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)]
# In the order of gridway's `move_costs`. Hex offsets are those from even rows.
_OFFSETS = {
    "orthogonal": _COMPASS[::2],
    "octile": _COMPASS,
    "king": _COMPASS,
    "hex": [(0, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0)],
    "knight": [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)],
}


@dataclass(frozen=True)
class Options:
    """The command-line options that a suite reads."""

    data: Path | None
    quick: bool

    def count(self, full: int) -> int:
        """Scale down an amount of work for a quick run."""
        return max(1, full // 4) if self.quick else full


@dataclass(frozen=True)
class Task:
    """A grid with queries on it, and the scenario's rows where their lengths apply.

    The rules are written out here again, so that routes are checked without gridway.
    """

    name: str
    walls: NDArray[np.bool_]
    queries: list[Query]
    moves: str = "orthogonal"
    costs: NDArray[np.float64] | None = None
    published: list[ScenarioRow] = field(default_factory=list)
    corners: Literal["never", "one", "always"] | None = None
    spacing: tuple[float, float] | None = None
    wrap: bool = False
    forbidden: NDArray[np.bool_] | None = None  # For each cell and move, whether it may not be made from there.
    thin_walls: NDArray[np.int64] | None = None  # Pairs of cells, of which the second is below or right of the first.

    @property
    def offsets(self) -> list[Cell]:
        return _OFFSETS[self.moves]

    @property
    def lengths(self) -> NDArray[np.float64]:
        if self.moves != "octile" and self.spacing is None:
            return np.ones(len(self.offsets))
        return np.asarray(np.linalg.norm(np.multiply(self.offsets, self.spacing or 1), axis=1))

    @property
    def corner_rule(self) -> str:
        return self.corners or ("never" if self.moves == "octile" else "always")

    def exits(self) -> NDArray[np.bool_]:
        """For each cell and move, whether the move may be made from there."""
        exits = np.stack([self._allows(row, col) for row, col in self.offsets], axis=-1)
        return exits if self.forbidden is None else exits & ~self.forbidden

    def targets(self, cells: NDArray[np.int64], moves: NDArray[np.int64]) -> NDArray[np.int64]:
        """Where allowed moves lead, by flat index."""
        height, width = self.walls.shape
        down, right = np.array(self.offsets).T
        if not self.wrap and self.moves != "hex":
            return np.asarray(cells + (down * width + right)[moves])
        rows, cols = np.divmod(cells, width)
        cols += right[moves] + (self.moves == "hex") * (rows & down[moves] & 1)
        return np.asarray((rows + down[moves]) % height * width + cols % width)

    def weights(self, wall: float) -> NDArray[np.float64]:
        """Each cell's cost, with a library's own value for a wall."""
        return np.where(self.walls, float(wall), 1.0 if self.costs is None else self.costs)

    def walk(self, query: Query, route: NDArray[np.int64]) -> float:
        """Add up a route's cost: inf if it is empty, NaN if it breaks a rule."""
        if len(route) == 0:
            return math.inf
        is_inside = ((route >= 0) & (route < self.walls.shape)).all()
        if (tuple(route[0]), tuple(route[-1])) != query or not is_inside:
            return math.nan
        cells = route @ (self.walls.shape[1], 1)
        left, moves = np.broadcast_arrays(cells[:-1, None], np.arange(len(self.offsets)))
        is_made = self._exits[cells[:-1]] & (self.targets(left, moves) == cells[1:, None])
        if not is_made.any(axis=1).all():
            return math.nan
        entered = 1 if self.costs is None else self.costs.ravel()[cells[1:]]
        return float((self.lengths[is_made.argmax(axis=1)] * entered).sum())

    @cached_property
    def _exits(self) -> NDArray[np.bool_]:
        return self.exits().reshape(self.walls.size, -1)

    def _allows(self, row: int, col: int) -> NDArray[np.bool_]:
        floor = ~self.walls
        lands = self._ahead(floor, row, col)
        if self.moves == "hex" and row:
            lands[1::2] = self._ahead(floor, row, col + 1)[1::2]
        allows = floor & lands
        if self.moves in ("hex", "knight") or (self.thin_walls is None and self.corner_rule == "always"):
            return allows
        if not (row and col):
            return allows & self._has_open_side(row, col)
        ways = []
        for first, second in ((row, 0), (0, col)), ((0, col), (row, 0)):
            onward = self._has_open_side(*second) & (floor | (self.corner_rule == "always"))
            ways.append(self._has_open_side(*first) & self._ahead(onward, *first))
        return allows & (ways[0] & ways[1] if self.corner_rule == "never" else ways[0] | ways[1])

    def _has_open_side(self, row: int, col: int) -> NDArray[np.bool_]:
        is_open = np.ones(self.walls.shape, bool)
        if self.thin_walls is not None:
            is_across = self.thin_walls[:, 0, 0] != self.thin_walls[:, 1, 0]
            is_open[tuple(self.thin_walls[is_across == bool(row), int(row + col < 0)].T)] = False
        return is_open

    def _ahead(self, mask: NDArray[np.bool_], row: int, col: int) -> NDArray[np.bool_]:
        """For each cell, the mask at this offset from it."""
        padded = np.pad(mask, 2, "wrap" if self.wrap else "constant")
        return padded[2 + row :, 2 + col :][: mask.shape[0], : mask.shape[1]]


def map_task(options: Options, name: str, moves: str, count: int | None) -> Task:
    """Load a Moving AI map, with `count` queries spread evenly from its shortest to its longest, or all for None.

    With no data folder, a generated map of the same kind stands in for it.
    """
    if options.data is None:
        walls, queries = stand_in(name)
        return Task(f"like {name}", walls, _evenly_spaced(queries, count), moves)
    if not (file := options.data / "movingai" / f"{name}.map").is_file():
        raise SystemExit(f"{file} is missing: give no data folder to run on generated maps")
    rows = _evenly_spaced(read_scenario(file.with_suffix(".map.scen").read_text(encoding="utf-8-sig")), count)
    walls = read_map(file.read_text(encoding="utf-8-sig"))
    queries = [(row.start, row.goal) for row in rows]
    return Task(name, walls, queries, moves, published=rows if moves == "octile" else [])


def generated_task(name: str, moves: str, count: int) -> Task:
    walls, queries = stand_in(name)
    return Task(f"{name}, {moves}", walls, _evenly_spaced(queries, count), moves)


def _evenly_spaced(items: list[Item], count: int | None) -> list[Item]:
    return items if count is None else [items[index] for index in np.linspace(0, len(items) - 1, count, dtype=int)]


def map_tasks(options: Options, moves: str, count: int) -> Iterator[Task]:
    return (map_task(options, name, moves, options.count(count)) for name in MAPS)
