"""The one place that picks a kernel for a job. Each fast path is at least twice as fast as the general one."""

import math
from collections.abc import Callable
from functools import partial
from typing import Literal

from gridway._kernels.flood import Flood
from gridway._kernels.general import General
from gridway._kernels.hops import Hops
from gridway._kernels.meet import Meet
from gridway._kernels.searcher import Searcher
from gridway._kernels.tiles import Tiles
from gridway.core.automaton import NO_RULES
from gridway.core.board import build_board
from gridway.core.moves import Moves
from gridway.core.padding import floor_bytes, floor_tiles, lay_out, padded_prices
from gridway.core.terrain import Terrain
from gridway.core.texture import texture_of

# One start to one goal; outward from many cells; backward to many cells.
Job = Literal["pair", "spread", "gather"]

FOUR_WAYS = set(Moves.named("orthogonal").offsets)
MOST_PADDED_MOVES = 32
MOST_HOP_CELLS = 2**26
MOST_FLOOD_COST = 255
# Below this many cells, choosing between kernels would take longer than the search.
LEAST_TEXTURED = 1024
MOST_FLOOD_TOTAL = 2**31 - 512


class Kernel:
    """Searchers of one kind for one terrain. Each has scratch memory, so idle ones are kept for reuse.

    Take one, and put it back in `idle` unless it raised. Its costs are in multiples of `unit`.
    """

    def __init__(self, make: Callable[[], Searcher], unit: float = 1.0) -> None:
        self.make = make
        self.unit = unit
        self.idle: list[Searcher] = []

    def take(self) -> Searcher:
        try:
            return self.idle.pop()
        except IndexError:
            return self.make()


def pick_kernel(terrain: Terrain, job: Job) -> Kernel:
    """The fastest kernel that is exact for this terrain and job."""
    moves, (cheapest, dearest) = terrain.moves, terrain.cost_range
    is_plain = terrain.is_regular and terrain.move_costs is None
    unit = cheapest * min(moves.lengths)
    is_even = cheapest == dearest

    if is_plain and unit > 0 and len(set(moves.lengths)) == 1 and moves.name != "octile":
        if job == "pair" and is_even and set(moves.offsets) == FOUR_WAYS:
            return _four_way(terrain, unit)

        layout = lay_out(terrain.shape, moves, -1 if job == "gather" else 1)
        if len(moves) <= MOST_PADDED_MOVES and layout.cells <= 4 * math.prod(terrain.shape) + 4096:
            if job == "pair" and is_even and layout.cells < MOST_HOP_CELLS:
                return Kernel(partial(Hops, layout, padded_prices(layout, terrain.blocked)), unit)
            if is_even and layout.cells < MOST_FLOOD_TOTAL:
                return Kernel(partial(Flood, layout, padded_prices(layout, terrain.blocked)), unit)
            # Where most cells are near the cheapest, the bound of A* saves more than a flood's speed does.
            is_rough = terrain.typical_cost >= 1.5 * cheapest
            is_small = dearest <= MOST_FLOOD_COST and dearest * layout.cells < MOST_FLOOD_TOTAL
            if is_small and terrain.has_whole_costs and (is_rough or job != "pair"):
                prices = padded_prices(layout, terrain.blocked, terrain.costs)
                return Kernel(partial(Flood, layout, prices), moves.lengths[0])

    return Kernel(partial(General, build_board(terrain, backward=job == "gather"), NO_RULES))


def _four_way(terrain: Terrain, unit: float) -> Kernel:
    floor = floor_bytes(terrain.blocked)
    if terrain.walls.size >= LEAST_TEXTURED and texture_of(floor).is_corridors:
        layout = lay_out(terrain.shape, Moves.named("orthogonal"))
        return Kernel(partial(Meet, layout, padded_prices(layout, terrain.blocked)), unit)
    return Kernel(partial(Tiles, floor_tiles(floor), terrain.shape[1]), unit)
