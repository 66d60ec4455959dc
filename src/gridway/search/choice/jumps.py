"""Kernels for paths on uniform-cost 2-D grids that try only canonical routes."""

import math
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

from gridway._kernels.uniform.astar_canonical import LONGEST_STEP, CanonicalAStar
from gridway._kernels.uniform.bfs_canonical import MAX_CELLS, CanonicalBfs
from gridway._kernels.uniform.jump_points import JumpPointSearch
from gridway._kernels.uniform.jump_scanner import has_short_walls
from gridway.model.moves import COMPASS, Offset
from gridway.search.choice.case import TINIEST_UNIT, TINY_GRID, Case, Kernel
from gridway.search.views.bit_planes import is_narrow_maze
from gridway.search.views.move_tables import move_table

# The lengths of a vertical step, a horizontal step and, with eight moves, a diagonal step.
Lengths: TypeAlias = tuple[float, ...]

# A diagonal must differ from one side, and from both together, by this share. Less could be lost in rounding.
MIN_MARGIN = 1e-6
# Sides that are longer than this, in their common measure, leave too few bits for the diagonal.
LONGEST_SIDE = 16


@lru_cache(64)
def _pruning_lengths(offsets: tuple[Offset, ...], lengths: tuple[float, ...] | None) -> Lengths:
    """Return the Lengths if the moves go to four or eight neighbours and pruning is exact for them, or else ()."""
    if lengths is None or sorted(offsets) not in (sorted(COMPASS), sorted(COMPASS[::2])):
        return ()
    kinds = {(abs(down) + 2 * abs(right), length) for (down, right), length in zip(offsets, lengths, strict=True)}
    found = tuple(length for _, length in sorted(kinds))
    if len(found) != len(dict(kinds)) or min(found) <= max(TINIEST_UNIT, MIN_MARGIN * max(found)):
        return ()
    if len(found) == 2:
        return found
    down, across, diagonal = found
    return found if min(diagonal - max(down, across), down + across - diagonal) > MIN_MARGIN * diagonal else ()


@lru_cache(64)
def _whole_lengths(lengths: Lengths) -> tuple[tuple[int, int, int], float] | None:
    """Return small integers that replace the lengths, and the total up to which they order routes exactly."""
    if len(lengths) < 3:
        return None
    down, across, diagonal = lengths
    sides = Fraction(down / across).limit_denominator(LONGEST_SIDE)
    if not (math.isclose(sides, down / across, rel_tol=1e-13) and sides.numerator <= LONGEST_SIDE):
        return None
    exact = diagonal / down * sides.numerator
    # No fraction with a smaller denominator lies between this one and the true length. So two routes compare as they
    # should while each has fewer diagonal steps than that denominator.
    ratio = Fraction(exact).limit_denominator(int(LONGEST_STEP / exact) - 1)
    unit = ratio.denominator * (LONGEST_STEP // ratio.numerator)
    whole = sides.numerator * unit, sides.denominator * unit, int(ratio * unit)
    if not max(whole[:2]) < whole[2] < sum(whole[:2]):
        return None
    return whole, math.inf if math.isclose(ratio, exact, rel_tol=1e-13) else (ratio.denominator - 16) * whole[2]


def _lengths(case: Case) -> Lengths:
    """Return the Lengths if canonical routes suit this job and these moves, or else ()."""
    terrain = case.terrain
    if not case.is_pair or len(terrain.portals.costs) or terrain.blends_costs:
        return ()
    return _pruning_lengths(case.moves.offsets, terrain.fixed_lengths)


def _has_uniform_cost(case: Case) -> bool:
    cheapest, most_expensive = case.terrain.cost_range
    return cheapest == most_expensive > TINIEST_UNIT


def _for_jump_points(case: Case) -> tuple[object, ...]:
    terrain = case.terrain
    # If a diagonal needs both sides of its corner open, a shortcut's first move and the turn imply its second move.
    has_barriers = terrain.move_costs is not None or (terrain.thin_walls is not None and case.moves.corners != "never")
    return move_table(terrain), case.cells, case.moves.corners, has_barriers, case.unusual, _lengths(case)


def _for_canonical_astar(case: Case) -> tuple[object, ...]:
    return _for_jump_points(case), _whole_lengths(_lengths(case))


def _is_cluttered(case: Case) -> bool:
    return has_short_walls(case.cells) or case.passages[1].has_many_loops


CANONICAL_BFS = Kernel(
    CanonicalBfs,
    is_exact=lambda case: (
        case.terrain.is_regular
        and case.terrain.walls.size < MAX_CELLS
        and _has_uniform_cost(case)
        and bool(_lengths(case))
    ),
    is_fastest=lambda case: case.terrain.walls.size > TINY_GRID and is_narrow_maze(*case.passages),
    arguments=_for_jump_points,
    unit=lambda case: case.terrain.cost_range[0],
    needs_pair=True,
)

CANONICAL_ASTAR = Kernel(
    CanonicalAStar,
    is_exact=lambda case: _whole_lengths(_lengths(case)) is not None and _has_uniform_cost(case),
    is_fastest=lambda case: case.terrain.walls.size > TINY_GRID and _is_cluttered(case),
    arguments=_for_canonical_astar,
    unit=lambda case: case.terrain.cost_range[0],
    needs_pair=True,
)

JUMP_POINTS = Kernel(
    JumpPointSearch,
    is_exact=lambda case: bool(_lengths(case) and (_has_uniform_cost(case) or (len(case.moves) == 8 and case.unusual))),
    is_fastest=lambda case: True,
    arguments=_for_jump_points,
    unit=lambda case: case.terrain.cost_range[0] if _has_uniform_cost(case) else 1.0,
    needs_pair=True,
)
