"""The attributes of a Grid, and the argument checks that its queries share."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from gridway.base.arguments import amount
from gridway.base.arrays import Floats, Indices, Ints, Mask
from gridway.base.errors import ArgumentError
from gridway.model.cells import (
    Cells,
    cells_at,
    is_one_cell,
)
from gridway.model.moves import Moves
from gridway.model.terrain import Charge
from gridway.model.thin_walls import pairs_of
from gridway.search.engine import Engine


class GridBase:
    __slots__ = ("_engine",)
    _engine: Engine

    @property
    def shape(self) -> tuple[int, ...]:
        """The size of each axis."""
        return self._engine.base.shape

    @property
    def walls(self) -> Mask:
        """A read-only mask of the cells that cannot be entered, including those of infinite cost."""
        return self._engine.terrain.blocked.view()

    @property
    def thin_walls(self) -> Ints:
        """The two cells beside each thin wall, in an array of shape `(n, 2, ndim)`."""
        return pairs_of(self._engine.terrain.thin_walls, self.moves, self.wrap)

    @property
    def costs(self) -> Floats | None:
        """The read-only costs, or None if none were given."""
        costs = self._engine.terrain.wide_costs
        return None if costs is None else costs.view()

    @property
    def moves(self) -> Moves:
        """The move set."""
        return self._engine.base.moves

    @property
    def move_costs(self) -> Floats | None:
        """The read-only length of each move from each cell, or None if none were given."""
        move_costs = self._engine.base.move_costs
        return None if move_costs is None else move_costs.view()

    @property
    def charge(self) -> Charge:
        """Which cells a step pays for: `"entered"` or `"crossed"`."""
        return self._engine.base.charge

    @property
    def spacing(self) -> tuple[Any, ...]:
        """A cell's size along each axis. The default is ones, and spacing by row gives two read-only arrays."""
        base = self._engine.base
        return base.spacing if base.row_spacing is None else tuple(base.row_spacing)

    @property
    def elevation(self) -> Floats | None:
        """The read-only height of each cell, or None if none were given."""
        heights = self._engine.base.wide_elevation
        return None if heights is None else heights.view()

    @property
    def max_slope(self) -> float | None:
        """The steepest rise over run that a step may have, or None if there is no limit."""
        return self._engine.base.max_slope

    @property
    def wrap(self) -> tuple[bool, ...]:
        """One bool per axis: True if its opposite edges are joined."""
        return self._engine.base.wrap

    @property
    def portals(self) -> tuple[tuple[tuple[int, ...], tuple[int, ...], float], ...]:
        """The portals, as `(from_cell, to_cell, cost)` triples."""
        *ends, costs = self._engine.base.portals
        starts, exits = (map(tuple, cells_at(cells, self.shape).tolist()) for cells in ends)
        return tuple(zip(starts, exits, costs.tolist(), strict=True))

    def _pairs(
        self,
        starts: Cells,
        goals: Cells,
        to_walls: bool = False,
        from_walls: bool = False,
        roles: tuple[str, str] = ("start", "goal"),
    ) -> tuple[Indices, Indices]:
        firsts = self._engine.cells_of(starts, roles[0], walls=from_walls, masks=False)
        lasts = self._engine.cells_of(goals, roles[1], walls=to_walls, masks=False)
        if len(firsts) == 1 and is_one_cell(starts):
            firsts = np.repeat(firsts, len(lasts))
        elif len(lasts) == 1 and is_one_cell(goals):
            lasts = np.repeat(lasts, len(firsts))
        if len(firsts) != len(lasts):
            both = " and ".join(f"{role}s" if len(role) > 1 else role for role in roles)
            raise ArgumentError(f"{both} are paired, but there are {len(firsts)} and {len(lasts)}")
        return firsts, lasts


def read_limit(limit: float | None, name: str = "limit") -> float:
    if type(limit) is int and 0 <= limit < 2**53:
        return float(limit)
    if limit is None:
        return math.inf
    amount(limit, name, endless=True)
    # A total may be far above the highest cost of one cell, so a limit may be too.
    try:
        return float(limit)
    except OverflowError:
        return math.inf
