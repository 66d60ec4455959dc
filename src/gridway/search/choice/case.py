"""The inputs of the choice of a kernel, and the type of a row in the table of kernels."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from gridway._kernels.common.cell_store import CellStore
from gridway._kernels.common.move_table import MoveTable
from gridway._kernels.common.searcher import SearcherPool
from gridway.base.cached import cached_property
from gridway.model.moves import Moves, is_default_octile
from gridway.model.terrain import NO_PORTALS, CostBounds, Terrain
from gridway.search.views.bit_planes import (
    Bytes,
    Texture,
    floor_bytes,
    texture_among_thin_walls,
    texture_of,
)
from gridway.search.views.move_tables import move_table, table_for
from gridway.search.views.unusual_costs import UnusualCosts, unusual_costs_of

ORTHOGONAL = Moves.named("orthogonal")
# Dividing by a cost above this cannot overflow.
TINIEST_UNIT = 1e-150
# On a grid this small, examining the walls would take longer than a better kernel saves.
TINY_GRID = 32 * 32
# Up to this size, the kernel that is quickest to set up beats one that needs statistics or tables.
SMALL_GRID = 128 * 128


class Job(NamedTuple):
    is_pair: bool = False  # From one start to one goal. Any other search has many sources.
    is_backward: bool = False
    is_seeded: bool = False  # Whether the sources have initial totals.
    has_ceiling: bool = False  # On the cost of a step.
    is_bottleneck: bool = False  # Whether it finds the lowest ceiling that leaves a route.


PAIR = Job(is_pair=True)


class Case:
    """A job on a terrain, with the properties that the kernels' conditions test. Each is computed on first use."""

    def __init__(self, terrain: Terrain, job: Job, cells: CellStore, has_opened: bool = False) -> None:
        """`cells` holds the terrain's own cells.

        The kernel also serves edited versions, whose costs lie within the terrain's bounds. They may have any walls
        added, and with `has_opened` any removed. `is_exact` must hold for them all.
        """
        self.terrain, self.job, self.cells, self.moves = terrain, job, cells, terrain.moves
        self.has_opened = has_opened
        self.is_pair, self.is_backward, self.is_seeded = job.is_pair, job.is_backward, job.is_seeded

    @cached_property
    def floor(self) -> Bytes:
        return floor_bytes(self.terrain.blocked)

    @cached_property
    def texture(self) -> Texture:
        return texture_of(self.floor)

    @cached_property
    def passages(self) -> tuple[Bytes, Texture]:
        """`floor` and `texture`, with any thin walls taken into account."""
        if self.terrain.thin_walls is None:
            return self.floor, self.texture
        return texture_among_thin_walls(self.terrain.blocked, self.terrain.thin_walls)

    @cached_property
    def unit_moves(self) -> MoveTable | None:
        """The move table if the job is a path and every step costs the same, or else None."""
        terrain, moves = self.terrain, self.moves
        if not self.is_pair or len(terrain.portals.costs) or terrain.blends_costs:
            return None
        (cheapest, most_expensive), lengths = terrain.cost_range, terrain.fixed_lengths
        if cheapest != most_expensive or lengths is None or cheapest * min(lengths) <= TINIEST_UNIT:
            return None
        if terrain.move_costs is not None and len(set(moves.offsets)) < len(moves):
            return None  # Moves with the same offset share a mask, which could not record which one is forbidden.
        if min(lengths) == max(lengths):
            return move_table(terrain)
        if not (is_default_octile(moves) and lengths == moves.lengths and self._has_no_open_block()):
            return None
        # No diagonal is ever allowed. Four moves are quicker, but `move_costs` and wrapped routes number all eight.
        kept = ORTHOGONAL if terrain.move_costs is None and terrain.is_regular else moves
        return table_for(terrain.shape, kept, terrain.wrap, terrain.thin_walls is not None)

    def _has_no_open_block(self) -> bool:
        """Whether it is known that no version has 2×2 open cells."""
        terrain = self.terrain
        if self.has_opened or terrain.walls.size <= TINY_GRID or self.texture.squares:
            return False
        if terrain.is_regular:
            return True
        around = np.pad(terrain.blocked, [(0, int(wraps)) for wraps in terrain.wrap], "wrap")
        return not texture_of(floor_bytes(around)).squares

    @cached_property
    def unusual(self) -> UnusualCosts | None:
        terrain = self.terrain
        cheapest, most_expensive = terrain.cost_range
        if not self.is_pair or cheapest == most_expensive or terrain.blends_costs or len(terrain.portals.costs):
            return None
        is_scalable = (
            terrain.typical_cost * min(self.moves.lengths) > TINIEST_UNIT and terrain.typical_cost > TINIEST_UNIT
        )
        return unusual_costs_of(terrain) if is_scalable else None

    @cached_property
    def without_shortcuts(self) -> "Case":
        """The terrain with no portals or, if it has none, with no unusual costs."""
        if len(self.terrain.portals.costs):
            return Case(replace(self.terrain, portals=NO_PORTALS), PAIR, self.cells, self.has_opened)
        plain = self.terrain.typical_cost
        bounds = CostBounds(plain, plain, plain.is_integer())
        terrain = replace(self.terrain, walls=self.terrain.blocked, costs=None, bounds=bounds)
        return Case(terrain, PAIR, self.cells, self.has_opened)


class Kernel(NamedTuple):
    """A row of the table of kernels: a searcher class, when to use it, and how to construct it."""

    kind: type
    is_exact: Callable[[Case], bool]
    is_fastest: Callable[[Case], bool]  # Among this row and the later ones that are exact.
    arguments: Callable[[Case], tuple[object, ...]]
    unit: Callable[[Case], float] = lambda case: case.terrain.cheapest_step
    takes_ceiling: bool = False
    finds_bottleneck: bool = False
    needs_pair: bool = False

    def pool(self, case: Case) -> SearcherPool:
        return SearcherPool(partial(self.kind, *self.arguments(case)), self.unit(case), case.cells)
