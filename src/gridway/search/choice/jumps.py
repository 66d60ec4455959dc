"""Kernels for paths on uniform ground that try only canonical routes."""

from functools import partial

from gridway._kernels.common.searcher import SearcherPool
from gridway._kernels.uniform.astar_canonical import CanonicalAStar
from gridway._kernels.uniform.bfs_canonical import CanonicalBfs
from gridway._kernels.uniform.bfs_two_way import MOST_CELLS
from gridway._kernels.uniform.jump_points import JumpPointSearch
from gridway.search.choice.case import Case, Kernel
from gridway.search.views.bit_planes import (
    Bytes,
    has_halls,
    is_scattered,
    transposed,
)
from gridway.search.views.spots import Spots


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


CANONICAL_ASTAR = Kernel(
    CanonicalAStar,
    is_exact=lambda case: case.suits_bits and case.is_octile,
    is_fastest=lambda case: is_scattered(case.floor, case.texture),
    arguments=_for_canonical,
)

CANONICAL_BFS = Kernel(
    CanonicalBfs,
    is_exact=lambda case: case.suits_bits and case.terrain.walls.size < MOST_CELLS,
    is_fastest=lambda case: case.texture.is_narrow_maze and not has_halls(case.floor),
    arguments=_for_canonical_bfs,
)

JUMP_POINTS = Kernel(
    JumpPointSearch,
    is_exact=lambda case: case.suits_bits or (case.is_octile and bool(case.spots)),
    is_fastest=lambda case: True,
    arguments=_for_jump_points,
    unit=lambda case: case.spots.plain * min(case.moves.lengths) if case.spots else case.terrain.cheapest_step,
)
