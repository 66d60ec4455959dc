"""Compiles a move set, with its corner rule and thin walls, to the table that kernels read."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from gridway._kernels.common.cell_store import CLOSED
from gridway._kernels.common.move_table import MoveTable
from gridway.model.moves import Moves, Offset, offsets_by_row, passed_by, side_offsets, straightest_first, ways_of
from gridway.model.terrain import Terrain
from gridway.search.views.padded import in_3d

# A cell in the 3×3×3 block round the one that is left, and the bits that its state must not have.
Test: TypeAlias = tuple[int, int]


class Step(NamedTuple):
    offset: Offset
    column: int
    length: float
    passed: int
    way_count: int
    tests: list[Test]


def move_table(terrain: Terrain) -> MoveTable:
    return table_for(terrain.shape, terrain.moves, terrain.wrap, terrain.thin_walls is not None)


@lru_cache(64)
def table_for(shape: tuple[int, ...], moves: Moves, wrap: tuple[bool, ...], has_thin_walls: bool) -> MoveTable:
    return MoveTable(in_3d(shape, 1), in_3d(wrap, False), len(shape), moves.row_shift, steps_of(moves, has_thin_walls))


@lru_cache(16)
def steps_of(moves: Moves, has_thin_walls: bool) -> list[Step]:
    order, by_row = straightest_first(moves), offsets_by_row(moves)
    ranks = {moves.offsets[move]: rank for rank, move in enumerate(order)}
    steps = []
    # A hex move that changes row was made from a row of the other parity.
    for offsets, sides in zip([*by_row, *-by_row[::-1]], side_offsets(moves) * 2, strict=True):
        for move in order:
            offset = tuple(offsets[move].tolist())
            passed = sum(1 << ranks[cell] for cell in passed_by(moves, moves.offsets[move]))
            ways = _tests(moves, offset, sides if has_thin_walls else None)
            tests = [test for way in ways for test in way]
            steps.append(Step(in_3d(offset, 0), move, moves.lengths[move], passed, len(ways), tests))
    return steps


def _tests(moves: Moves, offset: Offset, sides: list[Offset] | None) -> list[list[Test]]:
    """Return the tests of each way, of which the step needs one.

    `sides` are those of a cell, if there are thin walls.
    """
    needs_open_cells = moves.corners != "always" or bool(passed_by(moves, offset))
    masks: list[dict[Offset, int]] = []
    for way in ways_of(moves, offset):
        if not masks or moves.corners != "never":
            masks.append({})
        for here, there in pairwise(way):
            side = tuple(after - before for before, after in zip(here, there, strict=True))
            mask = (CLOSED if needs_open_cells and any(here) else 0) | (1 << sides.index(side) if sides else 0)
            masks[-1][here] = masks[-1].get(here, 0) | mask
    ways = [[(_probe(cell), mask) for cell, mask in way.items() if mask] for way in masks]
    return ways if all(ways) else []


def _probe(offset: Offset) -> int:
    z, y, x = in_3d(offset, 0)
    return 9 * z + 3 * y + x + 13
