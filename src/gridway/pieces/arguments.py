"""Validates the arguments of `Pieces`, and converts cells to flat indices."""

import math
from collections.abc import Set
from typing import Any, NamedTuple

import numpy as np

from gridway.base.arguments import is_integer, is_list
from gridway.base.errors import ArgumentError, LimitError
from gridway.base.limits import MAX_PIECE_TABLES
from gridway.base.wording import counted, shown
from gridway.model.cells import cell_at
from gridway.model.terrain import Terrain
from gridway.search.engine import Engine

ANYWHERE = -1


class PiecesSetup(NamedTuple):
    """A checked puzzle, in the order of the arguments of `PieceSearch`."""

    starts: list[int]
    goals: list[int]
    fatal: list[list[int]]
    boxes: list[int]
    targets: list[int]
    together: bool
    slide: bool
    holes: bool
    push_cost: float


def check_grid(terrain: Terrain, pieces: int) -> None:
    """Refuse a grid on which a move may have a cost other than 1, or whose tables would be too large."""
    if feature := _unsupported_feature(terrain):
        raise ArgumentError(f"each move of Pieces costs 1, so it does not work on a grid with {feature}")
    tables = len(terrain.moves.offsets) + pieces
    if terrain.walls.size * tables > MAX_PIECE_TABLES:
        cells = terrain.walls.size - np.count_nonzero(terrain.blocked)
        if cells * tables > MAX_PIECE_TABLES:
            raise LimitError(
                f"{cells:,} open cells times {tables:,} moves and pieces is past the limit of {MAX_PIECE_TABLES:,}"
            )


def _unsupported_feature(terrain: Terrain) -> str | None:
    if len(terrain.portals.costs):
        return "portals"
    if terrain.has_surface:
        return terrain.surface_name
    if terrain.costs is not None and terrain.cost_survey[:2] != (1, 1):
        return "costs; give it only walls"
    if terrain.move_costs is not None:
        lengths = terrain.move_costs[~terrain.blocked]
        return None if ((lengths == 1) | (lengths == math.inf)).all() else "move_costs other than 1 and inf"
    moves = terrain.moves
    if moves.lengths.count(1) == len(moves.lengths):
        return None
    if set(terrain.spacing) != {1}:
        return "spacing"
    advice = f"; use Moves.named('king', corners={moves.corners!r})" if moves.name == "octile" else ""
    return f"{moves.name or 'its own'} moves, whose lengths are not all 1{advice}"


def read_cells(engine: Engine, cells: object, role: str, *, walls: bool = False, masks: bool = True) -> list[int]:
    if cells is None:
        return []
    indices: list[int] = engine.cells.indices(cells, not walls) or (
        engine.cells_of(cells, role, walls=walls, masks=masks).tolist()
    )
    return indices


def read_goals(engine: Engine, goals: object, pieces: int) -> list[int]:
    if goals is None:
        return [ANYWHERE] * pieces
    if indices := engine.cells.indices(goals, True):
        _check_count(len(indices), pieces, "goals")
    else:
        listed = _as_list(goals, "goals")
        if listed and is_integer(listed[0]):
            listed = [listed]
        _check_count(len(listed), pieces, "goals")
        indices = [ANYWHERE if goal is None else _one_goal(engine, goal) for goal in listed]
    refuse_shared(engine, indices, "goals")
    return indices


def _one_goal(engine: Engine, goal: object) -> int:
    cells = read_cells(engine, goal, "goal")
    if len(cells) != 1:
        raise ArgumentError(f"a piece's goal is one cell or None, not {len(cells)} cells")
    return cells[0]


def read_fatal(engine: Engine, fatal: object, pieces: int) -> list[list[int]]:
    if fatal is None:
        return [[]] * pieces
    listed = _as_list(fatal, "fatal")
    _check_count(len(listed), pieces, "fatal")
    return [read_cells(engine, cells, "a piece's fatal cells", walls=True) for cells in listed]


def _as_list(items: object, name: str) -> list[Any]:
    if type(items) is list:
        return items
    if not is_list(items) or isinstance(items, Set):
        raise ArgumentError(f"{name} must be a list with one item for each piece, not {shown(items)}")
    return list(items)


def _check_count(count: int, pieces: int, name: str) -> None:
    if count != pieces:
        raise ArgumentError(
            f"{name} needs one item for each piece, which may be None, "
            f"but has {counted(count, 'item')} for {counted(pieces, 'piece')}"
        )


def refuse_shared(engine: Engine, cells: list[int], what: str) -> None:
    if len(set(cells)) < len(cells):
        seen = set()
        for cell in cells:
            if cell in seen and cell != ANYWHERE:
                raise ArgumentError(f"two {what} are on the same cell, {cell_at(cell, engine.base.shape)}")
            seen.add(cell)


def read_flag(value: object, name: str) -> bool:
    if value is True or value is False:
        return value
    if isinstance(value, np.bool_) or (is_integer(value) and int(value) in (0, 1)):
        return bool(value)
    raise ArgumentError(f"{name} must be True or False, not {shown(value)}")
