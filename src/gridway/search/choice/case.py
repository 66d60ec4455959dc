"""A job on a terrain, and a row of the table of kernels."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from gridway._kernels.common.cell_store import CellStore
from gridway._kernels.common.cost_survey import typical
from gridway._kernels.common.searcher import SearcherPool
from gridway.base.cached import cached_property
from gridway.model.moves import Moves, is_plain_octile
from gridway.model.terrain import NO_PORTALS, CostBounds, Terrain
from gridway.search.views.bit_planes import (
    Bytes,
    Texture,
    floor_bytes,
    texture_of,
)
from gridway.search.views.padded import Layout, lay_out, pads_well
from gridway.search.views.spots import Spots, spots_of

FOUR_WAYS = set(Moves.named("orthogonal").offsets)
# Dividing by a price above this cannot overflow.
TINIEST_UNIT = 1e-150


# This share of the steps may be cheaper than what counts as a cheap step.
CHEAP_SHARE = 0.05


class Job(NamedTuple):
    is_pair: bool = False  # From one start to one goal. Any other search has many sources.
    is_backward: bool = False
    is_seeded: bool = False  # Whether the sources have initial totals.
    has_ceiling: bool = False  # On the cost of a step.
    is_bottleneck: bool = False  # Whether it finds the least ceiling that leaves a route.


PAIR = Job(is_pair=True)


class Case:
    """A job on a terrain, and what the kernels' conditions ask of it. Each fact is worked out once, if at all."""

    def __init__(self, terrain: Terrain, job: Job, cells: CellStore, has_opened: bool = False) -> None:
        """`cells` holds the terrain's own cells.

        The kernel also serves edited versions, whose costs lie within the terrain's bounds. They may have any walls
        added, and with `has_opened` any removed. `is_exact` must hold for them all.
        """
        self.terrain, self.job, self.cells, self.moves = terrain, job, cells, terrain.moves
        self.has_opened = has_opened
        self.is_pair, self.has_one_length = job.is_pair, len(set(terrain.moves.lengths)) == 1
        self.is_backward, self.is_seeded = job.is_backward, job.is_seeded
        self.has_usual_ways = terrain.thin_walls is None and self.moves._corners is None
        # Whether every step is an offset whose price is its length times the cost of the cell entered.
        self.is_simple = (
            self.has_usual_ways and terrain.is_regular and terrain.move_costs is None and not terrain.blends_costs
        )
        self.is_plain = self.is_simple and terrain.cheapest_step > TINIEST_UNIT
        self.is_uniform = self.is_plain and terrain.cost_range[0] == terrain.cost_range[1]
        self.is_four_way = self.has_one_length and set(self.moves.offsets) == FOUR_WAYS
        self.is_octile = is_plain_octile(self.moves)
        self.suits_bits = self.is_pair and self.is_uniform and (self.is_four_way or self.is_octile)

    @cached_property
    def floor(self) -> Bytes:
        return floor_bytes(self.terrain.blocked)

    @cached_property
    def texture(self) -> Texture:
        return texture_of(self.floor)

    @property
    def goes_four_ways(self) -> bool:
        """With no open 2×2 block, octile moves cannot go diagonally. Opening a wall may make one."""
        return self.suits_bits and not (self.is_octile and (self.has_opened or self.texture.squares))

    @cached_property
    def spots(self) -> Spots | None:
        terrain = self.terrain
        cheapest, most_expensive = terrain.cost_range
        if not self.is_pair or cheapest == most_expensive or terrain.blends_costs or len(terrain.portals.costs):
            return None
        is_scalable = (
            terrain.typical_cost * min(self.moves.lengths) > TINIEST_UNIT and terrain.typical_cost > TINIEST_UNIT
        )
        return spots_of(terrain) if is_scalable else None

    @cached_property
    def without_exceptions(self) -> "Case":
        """The terrain with no portals or, if it has none, with no spots."""
        if len(self.terrain.portals.costs):
            return Case(replace(self.terrain, portals=NO_PORTALS), PAIR, self.cells, self.has_opened)
        plain = self.terrain.typical_cost
        bounds = CostBounds(plain, plain, plain.is_integer())
        terrain = replace(self.terrain, walls=self.terrain.blocked, costs=None, bounds=bounds)
        return Case(terrain, PAIR, self.cells, self.has_opened)

    @cached_property
    def layout(self) -> Layout:
        return lay_out(self.terrain.shape, self.moves, -1 if self.is_backward else 1)

    @property
    def is_padded(self) -> bool:
        return self.is_plain and pads_well(self.layout)

    @property
    def has_unit_moves(self) -> bool:
        return self.is_uniform and self.has_one_length and self.is_padded

    @property
    def is_smooth(self) -> bool:
        """Whether nearly all the ground is cheapest, so that A* dives across what buckets would sweep."""
        terrain = self.terrain
        smooth = ~terrain.blocked
        # Walls make it rough only for the moves that buckets are quickest at.
        ground = smooth.size if self.is_plain else np.count_nonzero(smooth)
        if terrain.costs is not None:
            smooth &= terrain.costs == terrain.cost_range[0]
        by_move = terrain.move_costs
        if by_move is not None and typical(by_move, 1 - CHEAP_SHARE) > 1.5 * typical(by_move, CHEAP_SHARE):
            return False
        return bool(np.count_nonzero(smooth) >= (1 - CHEAP_SHARE) * ground)


class Kernel(NamedTuple):
    kind: type
    is_exact: Callable[[Case], bool]
    is_fastest: Callable[[Case], bool]  # Of those from here on that are exact.
    arguments: Callable[[Case], tuple[object, ...]]
    unit: Callable[[Case], float] = lambda case: case.terrain.cheapest_step
    takes_ceiling: bool = False
    finds_bottleneck: bool = False

    def suits(self, case: Case) -> bool:
        job = case.job
        is_able = job.is_bottleneck == self.finds_bottleneck and (self.takes_ceiling or not job.has_ceiling)
        return is_able and self.is_exact(case) and self.is_fastest(case)

    def pool(self, case: Case) -> SearcherPool:
        return SearcherPool(partial(self.kind, *self.arguments(case)), self.unit(case), case.cells)
