"""A maze's ends and rules, checked against its grid."""

from dataclasses import dataclass
from typing import Any

from gridway.core.cells import cell_indices, stop_indices
from gridway.core.numbers import Indices
from gridway.core.terrain import Terrain


@dataclass(frozen=True, eq=False)
class Rules:
    starts: Indices | None
    exits: Indices
    stops: list[Indices]


def read_rules(terrain: Terrain, start: Any, exits: Any, via: Any) -> Rules:
    shape, walls = terrain.shape, terrain.blocked
    return Rules(
        starts=None if start is None else cell_indices(start, shape, "start", walls),
        exits=cell_indices(exits, shape, "exit", walls),
        stops=stop_indices(via, walls),
    )
