"""The one table that picks a kernel for a job. Each fast path is at least twice as fast as the general search."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from gridway._kernels.common.cell_store import CellStore
from gridway._kernels.common.searcher import SearcherPool
from gridway._kernels.exceptions.astar_legs import MOST_SHORTCUTS, LegAStar
from gridway._kernels.fields.bfs import Bfs
from gridway._kernels.fields.delta_stepping import DeltaStepping
from gridway._kernels.fields.dijkstra_canonical import MOST_CANONICAL_CELLS, CanonicalDijkstra
from gridway._kernels.rules import dijkstra_layers
from gridway._kernels.rules.astar_general import GeneralAStar
from gridway._kernels.rules.dijkstra_layers import LayerDijkstra
from gridway._kernels.rules.rule_searcher import BORDER
from gridway._kernels.tiles.tile_sweep import TileSweep
from gridway._kernels.uniform.astar_bit_tiles import BitTileAStar
from gridway._kernels.uniform.astar_canonical import CanonicalAStar
from gridway._kernels.uniform.astar_knight_tiles import KnightTileAStar
from gridway._kernels.uniform.astar_unit_moves import UnitMoveAStar
from gridway._kernels.uniform.bfs_canonical import CanonicalBfs
from gridway._kernels.uniform.bfs_two_way import MOST_CELLS, TwoWayBfs
from gridway._kernels.uniform.jump_points import JumpPointSearch
from gridway._kernels.weighted.astar_two_way import MOST_MOVES, TwoWayAStar
from gridway._kernels.weighted.bottleneck_flood import BottleneckFlood
from gridway._kernels.weighted.dijkstra_two_way import DEAR, WALL, TwoWayDijkstra
from gridway.base.arrays import Mask, is_whole
from gridway.base.cached import cached_property
from gridway.model.moves import Moves, is_plain_octile
from gridway.model.terrain import NO_PORTALS, CostBounds, Terrain, cheap_price, typical
from gridway.search.views.automaton import NO_RULES, Automaton
from gridway.search.views.bit_planes import (
    Bytes,
    Texture,
    floor_bytes,
    floor_tiles,
    has_halls,
    is_scattered,
    texture_of,
    transposed,
)
from gridway.search.views.padded import Layout, lay_out, padded, padded_floor, padded_prices, pads_well
from gridway.search.views.places import has_few_places, places_of
from gridway.search.views.spots import Spots, spots_of
from gridway.search.views.step_tables import TIE_SLACK, StepTables, step_tables
from gridway.search.views.tiles import cost_tiles

# One start to one goal; outward from many cells; backward to many cells. Seeded cells start with totals of their own.
# A capped search has a ceiling on the price of a step, and "bottleneck" finds the least that leaves a route.
Job = Literal[
    "pair", "spread", "gather", "seeded spread", "seeded gather", "capped pair", "capped spread", "bottleneck"
]

FOUR_WAYS = set(Moves.named("orthogonal").offsets)
KNIGHT_LEAPS = set(Moves.named("knight").offsets)
# On a board of so few cells any search is quick, so the kernel that is simplest to set up wins.
SMALL_BOARD = 32 * 32
# A label of UnitMoveAStar holds a count of moves in 26 bits.
MOST_UNIT_MOVE_CELLS = 2**26
# Dividing by a price above this cannot overflow.
TINIEST_UNIT = 1e-150
# TwoWayAStar's buckets are this many cheap steps wide, where this share of all steps is cheaper still.
# Wider ones make longer batches, but expand more cells twice.
BUCKET_STEPS, CHEAP_SHARE = 1.5, 0.05
# On a grid with a shorter side than this, too much of TileSweep's work is on the ring of tiles round it.
LEAST_TILED_SIDE = 48


class Case:
    """A job on a terrain, and what the kernels' conditions ask of it. Each fact is worked out once, if at all."""

    def __init__(self, terrain: Terrain, job: Job, cells: CellStore, has_opened: bool = False) -> None:
        """`cells` holds the terrain's own cells.

        The kernel also serves edited versions, whose costs lie within the terrain's bounds. They may have any walls
        added, and with `has_opened` any removed. `is_exact` must hold for them all.
        """
        self.terrain, self.job, self.cells, self.moves = terrain, job, cells, terrain.moves
        self.has_opened = has_opened
        self.is_pair, self.has_one_length = job.endswith("pair"), len(set(terrain.moves.lengths)) == 1
        self.is_backward, self.is_seeded = job.endswith("gather"), job.startswith("seeded")
        # Whether every step is an offset whose price is its length times the cost of the cell entered.
        self.is_simple = terrain.is_regular and terrain.move_costs is None and not terrain.blends_costs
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
        if not (self.is_pair and self.is_simple) or self.is_uniform:
            return None
        is_scalable = (
            terrain.typical_cost * min(self.moves.lengths) > TINIEST_UNIT and terrain.typical_cost > TINIEST_UNIT
        )
        return spots_of(terrain) if is_scalable else None

    @cached_property
    def without_exceptions(self) -> "Case":
        """The terrain with no portals or, if it has none, with no spots."""
        if len(self.terrain.portals.costs):
            return Case(replace(self.terrain, portals=NO_PORTALS), "pair", self.cells, self.has_opened)
        plain = self.terrain.typical_cost
        bounds = CostBounds(plain, plain, plain.is_integer())
        terrain = replace(self.terrain, walls=self.terrain.blocked, costs=None, bounds=bounds)
        return Case(terrain, "pair", self.cells, self.has_opened)

    @cached_property
    def layout(self) -> Layout:
        return lay_out(self.terrain.shape, self.moves, -1 if self.is_backward else 1)

    @property
    def is_padded(self) -> bool:
        return self.is_plain and pads_well(self.layout)

    @property
    def has_few_moves(self) -> bool:
        """Whether the moves are few, distinct and short."""
        return len(set(self.moves.offsets)) == len(self.moves) <= MOST_MOVES and has_few_places(self.terrain)

    @property
    def has_unit_moves(self) -> bool:
        return self.is_uniform and self.has_one_length and self.is_padded

    @property
    def has_whole_costs(self) -> bool:
        """Whether the costs are whole and add up to less than 2**62, on a grid that pads well."""
        terrain = self.terrain
        is_even = self.is_simple and min(self.moves.lengths) > TINIEST_UNIT
        is_small = is_even and pads_well(self.layout) and terrain.cost_range[1] * self.layout.cells < 2**62
        return terrain.costs is not None and is_small and terrain.has_whole_costs

    @property
    def suits_tiles(self) -> bool:
        """Whether four moves go over costs, and no total is so large that a step could be lost in its rounding."""
        if not (self.is_four_way and self.is_padded and len(self.moves) == 4) or self.is_seeded:
            return False
        (cheapest, dearest), cells = self.terrain.cost_range, self.terrain.walls.size
        return cells < 2**30 and self.moves.lengths[0] == 1 and cheapest < dearest < cheapest * 2**48 / cells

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

    def pool(self, case: Case) -> SearcherPool:
        return SearcherPool(partial(self.kind, *self.arguments(case)), self.unit(case), case.cells)


def _for_jump_points(case: Case) -> tuple[Bytes, Bytes | None, tuple[int, ...], Spots | None]:
    return case.floor, transposed(case.floor) if case.is_octile else None, case.terrain.shape, case.spots


def _for_canonical(case: Case) -> tuple[object, ...]:
    scouts = SearcherPool(partial(JumpPointSearch, *_for_jump_points(case)), 1, case.cells)
    return case.terrain.blocked, scouts


def _for_canonical_bfs(case: Case) -> tuple[object, ...]:
    floor, is_octile, shape = case.floor, case.is_octile, case.terrain.shape

    def fallback() -> JumpPointSearch:
        return JumpPointSearch(floor, transposed(floor) if is_octile else None, shape, None)

    return case.terrain.blocked, is_octile, SearcherPool(fallback, 1, case.cells)


def _for_legs(case: Case) -> tuple[object, ...]:
    plain = case.without_exceptions
    exact = best_searchers(case, [kernel for kernel in KERNELS if kernel.kind is not LegAStar])
    tables, usual_step = step_tables(plain.terrain), case.terrain.typical_cost * max(case.moves.lengths)
    return best_searchers(plain), exact, tables, case.moves, case.terrain.portals, case.spots, usual_step


def _for_padded_floor(case: Case, layout: Layout) -> tuple[object, ...]:
    return layout, padded_floor(layout, case.terrain.blocked)


def _for_two_way_astar(case: Case) -> tuple[object, ...]:
    terrain, tables = case.terrain, step_tables(case.terrain)
    lengths = np.array(case.moves.lengths) if terrain.move_costs is None else terrain.move_costs
    cheap_cost = 1.0 if terrain.costs is None else cheap_price(terrain.costs, CHEAP_SHARE)
    width = max(cheap_cost * cheap_price(lengths, CHEAP_SHARE) * BUCKET_STEPS, TINIEST_UNIT)
    # Whole totals stay exact with rebates in fractions only while they are small.
    grain = 0 if not terrain.is_whole else 1 / 16 if tables.slack and terrain.walls.size < 2**26 else 2
    return tables, places_of(terrain), width, grain


def _for_delta_stepping(case: Case) -> tuple[object, ...]:
    terrain, tables = case.terrain, step_tables(case.terrain, backward=case.is_backward)
    costs, lengths = tables.costs, tables.steps["length"][0]
    width = lengths.min(where=lengths > 0, initial=lengths.max())
    if len(costs):
        # Cells that are cheaper than a bucket is wide may be expanded many times, so they must be few.
        width *= cheap_price(costs, 1 / 32)
        costs = padded(case.layout, np.where(terrain.blocked.ravel(), 1.0, costs), 1)
    return *_for_padded_floor(case, case.layout), costs, tables, max(width, 1e-300) if width else 1.0


def _for_canonical_dijkstra(case: Case) -> tuple[object, ...]:
    cost, lengths = case.terrain.cost_range[0], case.moves.lengths
    return *_for_padded_floor(case, case.layout), cost * min(lengths), cost * max(lengths), TIE_SLACK


def _for_tile_sweep(case: Case) -> tuple[object, ...]:
    costs = None if case.is_pair else case.terrain.costs
    linked_costs = np.empty(0) if costs is None else padded(case.layout, costs.ravel(), 1)
    return case.layout, linked_costs, case.is_backward, cost_tiles(case.terrain)


def _are_tiles_fastest(case: Case) -> bool:
    if min(case.terrain.shape) < LEAST_TILED_SIDE or case.texture.is_corridors:
        return False
    return not (case.is_pair and case.is_smooth)


KERNELS = (
    Kernel(
        LegAStar,
        is_exact=lambda case: (
            case.is_pair and (0 < len(case.terrain.portals.costs) <= MOST_SHORTCUTS or bool(case.spots))
        ),
        is_fastest=lambda case: True,
        arguments=_for_legs,
        unit=lambda case: 1.0,
    ),
    Kernel(
        TwoWayBfs,
        is_exact=lambda case: case.goes_four_ways and case.terrain.walls.size < MOST_CELLS,
        is_fastest=lambda case: case.terrain.walls.size > SMALL_BOARD and case.texture.is_corridors,
        arguments=lambda case: (case.terrain.blocked,),
    ),
    Kernel(
        BitTileAStar,
        is_exact=lambda case: case.goes_four_ways,
        is_fastest=lambda case: case.terrain.walls.size <= SMALL_BOARD or not case.texture.suits_jumps,
        arguments=lambda case: (floor_tiles(case.floor), case.terrain.shape[1]),
    ),
    Kernel(
        CanonicalAStar,
        is_exact=lambda case: case.suits_bits and case.is_octile,
        is_fastest=lambda case: is_scattered(case.floor, case.texture),
        arguments=_for_canonical,
    ),
    Kernel(
        CanonicalBfs,
        is_exact=lambda case: case.suits_bits and case.terrain.walls.size < MOST_CELLS,
        is_fastest=lambda case: case.texture.is_narrow_maze and not has_halls(case.floor),
        arguments=_for_canonical_bfs,
    ),
    Kernel(
        JumpPointSearch,
        is_exact=lambda case: case.suits_bits or (case.is_octile and bool(case.spots)),
        is_fastest=lambda case: True,
        arguments=_for_jump_points,
        unit=lambda case: case.spots.plain * min(case.moves.lengths) if case.spots else case.terrain.cheapest_step,
    ),
    Kernel(
        KnightTileAStar,
        is_exact=lambda case: case.is_pair and case.has_unit_moves and set(case.moves.offsets) == KNIGHT_LEAPS,
        is_fastest=lambda case: case.terrain.walls.size > SMALL_BOARD,
        arguments=lambda case: (floor_tiles(case.floor), case.terrain.shape[1]),
    ),
    Kernel(
        UnitMoveAStar,
        is_exact=lambda case: case.is_pair and case.has_unit_moves and case.layout.cells < MOST_UNIT_MOVE_CELLS,
        is_fastest=lambda case: True,
        arguments=lambda case: _for_padded_floor(case, case.layout),
    ),
    Kernel(
        CanonicalDijkstra,
        is_exact=lambda case: (
            case.is_uniform
            and (case.is_octile or (case.is_four_way and len(case.moves) == 4))
            and not (case.is_pair or case.is_seeded)
            and case.layout.cells < MOST_CANONICAL_CELLS
        ),
        is_fastest=lambda case: True,
        arguments=_for_canonical_dijkstra,
        unit=lambda case: 1.0,
    ),
    Kernel(
        TileSweep,
        is_exact=lambda case: case.suits_tiles,
        is_fastest=_are_tiles_fastest,
        arguments=_for_tile_sweep,
        unit=lambda case: 1.0,
    ),
    Kernel(
        Bfs,
        is_exact=lambda case: case.has_unit_moves and not case.is_seeded,
        is_fastest=lambda case: True,
        arguments=lambda case: (*_for_padded_floor(case, case.layout), case.terrain.cheapest_step),
    ),
    Kernel(
        DeltaStepping,
        is_exact=lambda case: (
            not case.is_pair and case.terrain.is_regular and case.terrain.move_costs is None and pads_well(case.layout)
        ),
        is_fastest=lambda case: True,
        arguments=_for_delta_stepping,
        unit=lambda case: 1.0,
    ),
    Kernel(
        TwoWayDijkstra,
        is_exact=lambda case: case.is_pair and case.has_one_length and case.has_whole_costs,
        # Where most cells are near the cheapest, the bound of A* saves more.
        is_fastest=lambda case: (
            case.terrain.typical_cost >= 2 * case.terrain.cost_range[0]
            and case.terrain.costs is not None
            and typical(case.terrain.costs, 1 - CHEAP_SHARE) < DEAR
        ),
        arguments=lambda case: (case.layout, padded_prices(case.layout, case.terrain, DEAR, WALL)),
        unit=lambda case: case.moves.lengths[0],
    ),
    Kernel(
        TwoWayAStar,
        is_exact=lambda case: case.is_pair and case.has_few_moves,
        is_fastest=lambda case: bool(len(case.terrain.portals.costs)) or not case.is_smooth,
        arguments=_for_two_way_astar,
        unit=lambda case: 1.0,
    ),
    Kernel(
        GeneralAStar,
        is_exact=lambda case: True,
        is_fastest=lambda case: True,
        arguments=lambda case: (step_tables(case.terrain, backward=case.is_backward), NO_RULES),
        unit=lambda case: 1.0,
    ),
)


def _kernels_for(case: Case) -> Sequence[Kernel]:
    if not case.job.startswith("capped"):
        return KERNELS
    # TwoWayDijkstra's ceiling is on costs, which are prices only for moves of length 1.
    kinds = TwoWayAStar, GeneralAStar, *([TwoWayDijkstra] if case.moves.lengths[0] == 1 else [])
    return [kernel for kernel in KERNELS if kernel.kind in kinds]


def best_searchers(case: Case, among: Sequence[Kernel] = ()) -> SearcherPool:
    if case.job == "bottleneck":
        tables = step_tables(case.terrain), step_tables(case.terrain, backward=True)
        return SearcherPool(partial(BottleneckFlood, *tables), 1.0, case.cells)
    kernels = among or _kernels_for(case)
    return next(kernel for kernel in kernels if kernel.is_exact(case) and kernel.is_fastest(case)).pool(case)


def four_way_steps(walls: Mask, stops: Sequence[int]) -> float:
    """The fewest steps through some open cells in turn, by flat index, on 2-D walls that are searched only once.

    On a contest's small maps, making a Grid and going through the table would take longer than the search.
    """
    floor, cells = floor_bytes(walls), CellStore(walls, None)
    if walls.size <= MOST_CELLS and texture_of(floor).is_corridors:
        pool = SearcherPool(partial(TwoWayBfs, walls), 1, cells)
    else:
        pool = SearcherPool(partial(BitTileAStar, floor_tiles(floor), walls.shape[1]), 1, cells)
    return sum(pool.between(cells, start, goal, math.inf, False)[0] for start, goal in pairwise(stops))


def general_searcher(tables: StepTables, automaton: Automaton, max_states: int | None = None) -> GeneralAStar:
    """A searcher that follows any rules, and can be asked what it reached."""
    searcher = GeneralAStar(tables, automaton)
    if max_states is not None:
        searcher.max_states = max_states
    return searcher


def whole_price_searcher(terrain: Terrain, tables: StepTables, automaton: Automaton) -> LayerDijkstra | None:
    """The fast path for a search under rules, if every price is small and whole."""
    layout, lengths = lay_out(terrain.shape, terrain.moves), tables.steps["length"][0]
    if not (terrain.is_regular and terrain.move_costs is None and pads_well(layout)):
        return None
    if tables.blends_costs or not terrain.moves.cuts_corners:
        return None
    costs = np.where(tables.costs < math.inf, tables.costs, 1) if len(tables.costs) else np.ones(1)
    dearest = lengths.max() * costs.max() + automaton.turns.max(initial=0)
    is_small = lengths.min() * costs.min() > 0 and costs.max() <= 255 and dearest < dijkstra_layers.RING
    are_whole = all(map(is_whole, (lengths, costs, automaton.turns)))
    if not (
        is_small and are_whole and automaton.budget <= dijkstra_layers.MOST_BUDGET and _suits_layers(automaton, layout)
    ):
        return None
    rule = automaton.rule
    automaton = automaton._replace(
        terrain=padded(layout, tables.terrain if automaton.terrain is None else automaton.terrain, BORDER),
        marks=padded(layout, automaton.marks, 0),
        deadlines=padded(layout, automaton.deadlines, 0),
        hazards=padded(layout, automaton.hazards, 1),
        rule=rule and rule._replace(kinds=padded(layout, rule.kinds, 0)),
    )
    dearest = dijkstra_layers.RING - 1 if automaton.is_dynamic else int(dearest)
    return LayerDijkstra(layout, automaton, padded(layout, costs.astype(np.uint8), 1), tables.steps[0], dearest)


def _suits_layers(automaton: Automaton, layout: Layout) -> bool:
    if not automaton.is_dynamic:
        return True
    # A wait would keep the start's heading, for which the planes have no room.
    can_wait = automaton.wait == math.inf or (automaton.wait >= 1 and not len(automaton.turns))
    can_stop_slides = automaton.rule or len(automaton.hazards) or len(automaton.deadlines) or automaton.needs.any()
    has_few_kinds = automaton.rule is None or automaton.rule.kinds.max(initial=0) < 2**16
    return can_wait and has_few_kinds and len(layout.offsets) < 31 and not (automaton.has_slides and can_stop_slides)
