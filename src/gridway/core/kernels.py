"""The one place that picks a kernel for a job. Each fast path is at least twice as fast as the general one."""

import math
from collections.abc import Callable
from functools import partial
from typing import Literal

import numpy as np

from gridway._kernels.bands import RING, Bands
from gridway._kernels.dial import Dial
from gridway._kernels.flood import Flood
from gridway._kernels.general import General
from gridway._kernels.hops import Hops
from gridway._kernels.jumps import Jumps
from gridway._kernels.layers import MOST_BUDGET, Layers
from gridway._kernels.layers import RING as LAYERS_RING
from gridway._kernels.meet import Meet
from gridway._kernels.ruled import BORDER
from gridway._kernels.searcher import Searcher
from gridway._kernels.thicket import MOST_SIDE, Thicket
from gridway._kernels.tiles import Tiles
from gridway.core.automaton import NO_RULES, Automaton
from gridway.core.bitmaps import floor_bytes, floor_tiles, is_thicket, jump_planes, texture_of
from gridway.core.board import MODEST_PRICE, TIE_SLACK, Board, build_board
from gridway.core.moves import Moves
from gridway.core.numbers import is_whole
from gridway.core.padding import Layout, lay_out, padded, padded_floor, padded_prices
from gridway.core.terrain import Terrain

# One start to one goal; outward from many cells; backward to many cells.
Job = Literal["pair", "spread", "gather"]

FOUR_WAYS = set(Moves.named("orthogonal").offsets)
MOST_PADDED_MOVES = 32
MOST_HOP_CELLS = 2**26
MOST_PADDED_CELLS = 2**31 - 1
# A band wider than this many cheapest steps would have its cells expanded too many times.
WIDEST_BAND = 16
# Dividing by a price above this cannot overflow.
TINIEST_UNIT = 1e-150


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
    moves, unit = terrain.moves, terrain.cheapest_step
    if job == "pair" and suits_bits(terrain):
        return Kernel(_bit_searcher(terrain), unit)

    if _is_plain(terrain):
        layout = lay_out(terrain.shape, moves, -1 if job == "gather" else 1)
        if _pads_well(terrain, layout):
            if _has_even_ground(terrain) and len(set(moves.lengths)) == 1:
                kind = Hops if job == "pair" and layout.cells < MOST_HOP_CELLS else Flood
                return Kernel(partial(kind, layout, padded_floor(layout, terrain.blocked)), unit)
            if job == "pair" and _suits_dial(terrain, layout):
                return Kernel(partial(Dial, layout, padded_prices(layout, terrain)), moves.lengths[0])
            if bands := _band_searcher(terrain, job, layout):
                return Kernel(bands)

    return Kernel(partial(General, build_board(terrain, backward=job == "gather"), NO_RULES))


def suits_bits(terrain: Terrain) -> bool:
    """Whether the walls alone tell all about it, and its moves are 4-way or octile in 2-D."""
    moves = terrain.moves
    is_four_way = set(moves.offsets) == FOUR_WAYS and len(set(moves.lengths)) == 1
    is_octile = moves.name == "octile" and moves.ndim == 2
    return (is_four_way or is_octile) and _is_plain(terrain) and _has_even_ground(terrain)


def _is_plain(terrain: Terrain) -> bool:
    return terrain.is_regular and terrain.move_costs is None and terrain.cheapest_step > TINIEST_UNIT


def _has_even_ground(terrain: Terrain) -> bool:
    return terrain.cost_range[0] == terrain.cost_range[1]


def whole_price_searcher(terrain: Terrain, board: Board, automaton: Automaton) -> Layers | None:
    """The fast path for a search under rules, if every price is small and whole."""
    layout, lengths = lay_out(terrain.shape, terrain.moves), board.steps["length"][0]
    if not (terrain.is_regular and terrain.move_costs is None and _pads_well(terrain, layout)):
        return None
    costs = np.where(board.costs < math.inf, board.costs, 1) if len(board.costs) else np.ones(1)
    dearest = lengths.max() * costs.max() + automaton.turns.max(initial=0)
    is_small = lengths.min() * costs.min() > 0 and costs.max() <= 255 and dearest < LAYERS_RING
    if not (is_small and automaton.budget <= MOST_BUDGET and all(map(is_whole, (lengths, costs, automaton.turns)))):
        return None
    automaton = automaton._replace(
        terrain=padded(layout, board.terrain if automaton.terrain is None else automaton.terrain, BORDER),
        marks=padded(layout, automaton.marks, 0),
        deadlines=padded(layout, automaton.deadlines, 0),
    )
    return Layers(layout, automaton, padded(layout, costs.astype(np.uint8), 1), lengths.astype(np.int32), int(dearest))


def _pads_well(terrain: Terrain, layout: Layout) -> bool:
    is_few = len(set(layout.offsets)) == len(layout.offsets) <= MOST_PADDED_MOVES
    return is_few and layout.cells <= min(4 * terrain.walls.size + 4096, MOST_PADDED_CELLS)


def _suits_dial(terrain: Terrain, layout: Layout) -> bool:
    cheapest, dearest = terrain.cost_range
    # Where most cells are near the cheapest, the bound of A* saves more than Dial's speed does.
    is_rough = terrain.typical_cost >= 2 * cheapest
    is_small = dearest <= 255 and dearest * layout.cells < MOST_PADDED_CELLS
    return is_rough and is_small and len(set(terrain.moves.lengths)) == 1 and terrain.has_whole_costs


def _band_searcher(terrain: Terrain, job: Job, layout: Layout) -> Callable[[], Searcher] | None:
    (cheapest, dearest), lengths = terrain.cost_range, terrain.moves.lengths
    least, most = cheapest * min(lengths), dearest * max(lengths)
    # A step raises f by at most twice its price.
    width = max(least, terrain.typical_cost * min(lengths) / 8, 2 * most / (RING - 8))
    if width > WIDEST_BAND * least or (terrain.is_whole and most > MODEST_PRICE):
        return None
    if job == "pair":
        # Where nearly all the ground is open and cheapest, A* dives straight across but a band sweeps it.
        is_smooth = ~terrain.blocked if terrain.costs is None else ~terrain.blocked & (terrain.costs == cheapest)
        if np.count_nonzero(is_smooth) > 0.95 * is_smooth.size:
            return None
    board = build_board(terrain, backward=job == "gather")
    return partial(Bands, layout, padded_floor(layout, terrain.blocked), board, width, TIE_SLACK * least)


def _bit_searcher(terrain: Terrain) -> Callable[[], Searcher]:
    floor = floor_bytes(terrain.blocked)
    texture = texture_of(floor)
    if terrain.moves.name == "octile" and texture.squares:
        jumps = partial(Jumps, jump_planes(floor), terrain.shape, 1 / 128 if texture.is_cluttered else 1 / 8)
        suits_thicket = max(terrain.shape) <= MOST_SIDE and is_thicket(floor, texture)
        return partial(Thicket, floor, terrain.shape, jumps) if suits_thicket else jumps
    if texture.is_corridors:
        layout = lay_out(terrain.shape, Moves.named("orthogonal"))
        return partial(Meet, layout, padded_floor(layout, terrain.blocked))
    return partial(Tiles, floor_tiles(floor), terrain.shape[1])
