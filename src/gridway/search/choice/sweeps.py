"""The kernel that sweeps tiles of costs."""

from collections.abc import Iterator
from functools import lru_cache

from gridway._kernels.tiles.tile_sweep import TileSweep
from gridway.model.moves import Moves
from gridway.model.terrain import Terrain
from gridway.search.choice.case import SMALL_GRID, TINIEST_UNIT, Case, Kernel
from gridway.search.choice.cellwise import CHEAP_SHARE, has_many_free_cells, is_nearly_flat
from gridway.search.views.move_tables import move_table

# With fewer rows or columns than this, too much of each tile is outside the grid.
MIN_TILED_SIDE = 6
# Along a shorter axis that wraps, too many steps cross the edge, where they are taken one by one.
MIN_WRAPPED_SIDE = 96
# With straight moves alone, A* is faster only if at most this share of the cells is not of the cheapest cost.
STRAIGHT_SHARE = 0.003


@lru_cache(16)
def _has_adjacent_steps(moves: Moves) -> bool:
    """Whether each move leads to a different one of the cells around."""
    reaches = {max(map(abs, offset)) for offset in moves.offsets}
    return reaches == {1} and len(set(moves.offsets)) == len(moves)


def _axes(terrain: Terrain) -> Iterator[tuple[int, int, bool]]:
    """Return each axis, counted from the end, with its size and whether it wraps."""
    return zip(range(-len(terrain.shape), 0), terrain.shape, terrain.wrap, strict=True)


def _are_tiles_exact(case: Case) -> bool:
    terrain, lengths = case.terrain, case.terrain.level_lengths
    if True in terrain.wrap and any(wraps and (side < 3 or axis < -2) for axis, side, wraps in _axes(terrain)):
        return False
    if len(terrain.portals.costs) or lengths is None or min(lengths) < TINIEST_UNIT:
        return False
    # On hexagons, one offset is a different move in odd and even rows.
    is_sheared = bool(case.moves.row_shift) and min(lengths) < max(lengths)
    return _has_adjacent_steps(case.moves) and not is_sheared and terrain.walls.size < 2**28


def _are_tiles_fastest(case: Case) -> bool:
    cheapest, most_expensive = case.terrain.cost_range
    has_uniform_cost = cheapest == most_expensive and not case.terrain.has_surface
    if (case.is_pair and has_uniform_cost) or min(case.terrain.shape[-2:]) < MIN_TILED_SIDE:
        return False
    if True in case.terrain.wrap and any(wraps and side < MIN_WRAPPED_SIDE for _, side, wraps in _axes(case.terrain)):
        return False
    if not case.is_pair or case.cells.count <= SMALL_GRID:
        return True
    # A route across zero-cost cells has to be searched for again, cell by cell.
    if cheapest == 0 and has_many_free_cells(case.terrain):
        return False
    has_diagonals = len(case.moves) > 2 * case.moves.ndim
    return not is_nearly_flat(case.terrain, CHEAP_SHARE if has_diagonals else STRAIGHT_SHARE)


def _for_tile_sweep(case: Case) -> tuple[object, ...]:
    terrain = case.terrain
    bounds = *terrain.cost_range, terrain.has_whole_costs
    job = case.is_backward, terrain.blends_costs, case.is_seeded
    return move_table(terrain), case.cells, terrain.level_lengths, bounds, *job, terrain.surface


TILE_SWEEP = Kernel(
    TileSweep,
    is_exact=_are_tiles_exact,
    is_fastest=_are_tiles_fastest,
    arguments=_for_tile_sweep,
    unit=lambda case: 1.0,
)
