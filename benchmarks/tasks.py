"""The maps and queries that every library is given, and the check of a route."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from benchmarks.stand_ins import STAND_INS, stand_in
from gridway.formats.maps.movingai import ScenarioRow, read_map, read_scenario

Cell = tuple[int, int]
Query = tuple[Cell, Cell]
Item = TypeVar("Item")

MAPS = tuple(STAND_INS)
_SQUARED_LENGTHS = {"orthogonal": (1,), "octile": (1, 2), "knight": (5,)}


@dataclass(frozen=True)
class Options:
    """What the command line tells a suite."""

    data: Path | None
    quick: bool

    def count(self, full: int) -> int:
        """Scale down an amount of work for a quick run."""
        return max(1, full // 4) if self.quick else full


@dataclass(frozen=True)
class Task:
    """A grid with queries on it, and the scenario's rows where their lengths apply."""

    name: str
    walls: NDArray[np.bool_]
    queries: list[Query]
    moves: str = "orthogonal"
    costs: NDArray[np.float64] | None = None
    published: list[ScenarioRow] = field(default_factory=list)

    @property
    def offsets(self) -> list[Cell]:
        steps = [(row, col) for row in range(-2, 3) for col in range(-2, 3)]
        return [(row, col) for row, col in steps if row**2 + col**2 in _SQUARED_LENGTHS[self.moves]]

    def weights(self, wall: float) -> NDArray[np.float64]:
        """Each cell's cost, with a library's own value for a wall."""
        return np.where(self.walls, float(wall), 1.0 if self.costs is None else self.costs)

    def walk(self, query: Query, route: NDArray[np.int64]) -> float:
        """Add up a route's cost: inf if it is empty, NaN if it breaks a rule."""
        if len(route) == 0:
            return math.inf
        rows, cols = route.T
        squares = np.diff(rows) ** 2 + np.diff(cols) ** 2
        if (
            (tuple(route[0]), tuple(route[-1])) != query
            or self.walls[rows, cols].any()
            or not np.isin(squares, _SQUARED_LENGTHS[self.moves]).all()
        ):
            return math.nan
        if self.moves == "octile":
            cuts_corner = self.walls[rows[1:], cols[:-1]] | self.walls[rows[:-1], cols[1:]]
            entered = 1 if self.costs is None else self.costs[rows[1:], cols[1:]]
            return math.nan if cuts_corner.any() else float((np.sqrt(squares) * entered).sum())
        return len(squares) if self.costs is None else float(self.costs[rows[1:], cols[1:]].sum())


def map_task(options: Options, name: str, moves: str, count: int | None) -> Task:
    """Load a Moving AI map, with `count` queries spread evenly from its shortest to its longest, or all for None.

    With no data folder, a generated map of the same kind stands in for it.
    """
    if options.data is None:
        walls, queries = stand_in(name)
        return Task(f"like {name}", walls, _spread(queries, count), moves)
    if not (file := options.data / "movingai" / f"{name}.map").is_file():
        raise SystemExit(f"{file} is missing: give no data folder to run on generated maps")
    rows = _spread(read_scenario(file.with_suffix(".map.scen").read_text(encoding="utf-8-sig")), count)
    walls = read_map(file.read_text(encoding="utf-8-sig"))
    queries = [(row.start, row.goal) for row in rows]
    return Task(name, walls, queries, moves, published=rows if moves == "octile" else [])


def generated_task(name: str, moves: str, count: int) -> Task:
    walls, queries = stand_in(name)
    return Task(f"{name}, {moves}", walls, _spread(queries, count), moves)


def _spread(items: list[Item], count: int | None) -> list[Item]:
    return items if count is None else [items[index] for index in np.linspace(0, len(items) - 1, count, dtype=int)]


def map_tasks(options: Options, moves: str, count: int) -> Iterator[Task]:
    return (map_task(options, name, moves, options.count(count)) for name in MAPS)
