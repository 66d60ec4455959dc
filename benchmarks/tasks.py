"""The maps and queries that every library is given, and the check of a route."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gridway.formats.movingai import ScenarioRow, read_map, read_scenario

Cell = tuple[int, int]
Query = tuple[Cell, Cell]

MAPS = (
    "brc202d",
    "Aftershock",
    "maze512-1-0",
    "maze512-32-0",
    "random512-30-0",
    "8room_000",
    "Berlin_0_1024",
)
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
            return math.nan if cuts_corner.any() else float(np.sqrt(squares).sum())
        return len(squares) if self.costs is None else float(self.costs[rows[1:], cols[1:]].sum())


def map_task(options: Options, name: str, moves: str, count: int) -> Task:
    """Load a Moving AI map, with `count` queries spread evenly from its shortest to its longest."""
    if options.data is None or not (file := options.data / "movingai" / f"{name}.map").is_file():
        raise SystemExit(f"movingai/{name}.map is missing: name its folder with --data or GRIDWAY_DATA")
    scenario = read_scenario(file.with_suffix(".map.scen").read_text(encoding="utf-8-sig"))
    rows = [scenario[index] for index in np.linspace(0, len(scenario) - 1, count, dtype=int)]
    walls = read_map(file.read_text(encoding="utf-8-sig"))
    queries = [(row.start, row.goal) for row in rows]
    return Task(name, walls, queries, moves, published=rows if moves == "octile" else [])


def map_tasks(options: Options, moves: str, count: int) -> Iterator[Task]:
    return (map_task(options, name, moves, options.count(count)) for name in MAPS)
