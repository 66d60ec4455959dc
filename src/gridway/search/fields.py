"""Forward and backward fields. The cells reached are kept as a list, unless they cover much of the grid."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridway._kernels.fields.field_searcher import FieldSearcher
from gridway._kernels.fields.field_tree import FieldTree, Form
from gridway._kernels.fields.field_views import dense_totals
from gridway._kernels.geometry.parent_forest import climb, inherit
from gridway._kernels.rules.astar_general import GeneralAStar
from gridway.base.arrays import Floats, Indices, Ints, frozen, is_whole
from gridway.base.cached import cached_property
from gridway.model.cells import cells_at
from gridway.search.choice.case import Job
from gridway.search.engine import Engine
from gridway.search.rounding import LIMIT_SLACK

# Sorting the cells reached takes longer than filling whole arrays once they are one in this many.
SPARSE_SHARE = 16
FORWARD, BACKWARD = Job(), Job(is_backward=True)
NO_CELLS = np.empty(0, np.int32)


class Reach:
    """The totals of the cells that a search reached, and the tree of their best routes.

    `totals`, `parents` and `moves` match the sorted `cells`, or the whole grid if that is None. A root is its own
    parent, and an unreached cell has -1. `moves` may be None if the cells determine them.
    """

    def __init__(
        self, engine: Engine, cells: Indices | None, totals: Floats, parents: Indices, moves: Indices | None = None
    ) -> None:
        self.engine, self.cells, self.totals, self._parents, self._moves = engine, cells, totals, parents, moves

    @property
    def parents(self) -> Indices:
        return self._parents

    @property
    def moves(self) -> Indices | None:
        return self._moves

    def listed(self) -> tuple[NDArray[Any], Floats]:
        """Return the cells reached, in order, and their totals."""
        if self.cells is not None:
            return self.cells, self.totals
        cells = np.flatnonzero(self.totals < math.inf)
        return cells, self.totals if len(cells) == len(self.totals) else self.totals[cells]

    def whole(self, values: NDArray[Any], unreached: float) -> NDArray[Any]:
        """Expand values that match `cells` to a flat array of the whole grid."""
        return values if self.cells is None else _scattered(self.engine, self.cells, values, unreached)

    def distance(self) -> Floats:
        """Return every cell's total, in a read-only array of the grid's shape."""
        engine = self.engine
        if self.cells is None:
            return frozen(self.totals).reshape(engine.base.shape)
        return dense_totals(self.cells, self.totals, engine.base.shape, engine.family.blank_fields)

    def totals_at(self, cells: Indices) -> Floats:
        return _looked_up(self.cells, self.totals, cells, math.inf)

    def steps(self, cells: object) -> Ints:
        """Check some cells, and return the coordinates of their parents."""
        return coordinates(_looked_up(self.cells, self.parents, self._checked(cells), -1), self.engine.base.shape)

    def _checked(self, cells: object) -> Indices:
        return self.engine.cells_of(cells, "a cell to step from", walls=True)

    def next_cells(self) -> Ints:
        """Return the coordinates of every cell's parent."""
        shape = self.engine.base.shape
        return self.whole(coordinates(self.parents, shape), -1)

    def route(self, cell: int, backward: bool) -> Ints:
        """Return the best route between a reached cell and its root, in the order of travel."""
        places = climb(self._tree, cell if self.cells is None else int(np.searchsorted(self.cells, cell)))
        route = cells_at(places if self.cells is None else self.cells[places], self.engine.base.shape)
        if self.moves is not None:
            # In a backward field, a cell keeps the move that leaves it, not the one that enters it.
            route = np.column_stack([route, np.roll(self.moves[places], backward)])
        return route if backward else route[::-1].copy()

    def nearest(self, sources: Indices, initial: Floats | None) -> Indices:
        """Return for each cell the first position in `sources` that holds its root with that root's total, or -1."""
        totals = self.totals_at(sources)
        names = np.flatnonzero((totals < math.inf) & (totals == (0 if initial is None else initial))).astype(np.int32)
        nodes = sources[names] if self.cells is None else np.searchsorted(self.cells, sources[names]).astype(np.int32)
        links = self._new_tree()
        is_root = links[nodes] == nodes
        inherit(links, nodes[is_root], names[is_root])
        return self.whole(links, -1)

    def nearest_at(self, cells: Indices, sources: Indices, initial: Floats) -> Indices:
        """Return for some reached cells the position in `sources` of one from which a best route leads there."""
        return self.nearest(sources, initial)[cells]

    def _new_tree(self) -> Indices:
        return self._tree.copy()

    @cached_property
    def _tree(self) -> Indices:
        return self.parents if self.cells is None else np.searchsorted(self.cells, self.parents).astype(np.int32)


class TreeReach(Reach):
    """The result of a field kernel. Parents are computed from the totals on request."""

    def __init__(self, engine: Engine, tree: FieldTree) -> None:
        self.engine, self.cells, self.totals, self.tree = engine, tree.cells, tree.totals, tree

    @cached_property
    def parents(self) -> Indices:
        return self.tree.links(self.cells, Form.FLAT)

    @property
    def moves(self) -> Indices | None:
        return None if self.engine.base.is_regular else self.tree.links(self.cells, Form.MOVE)

    def steps(self, cells: object) -> Ints:
        found = None
        if type(cells) is np.ndarray and cells.dtype.kind == "i" and cells.shape[1:] == (self.engine.base.walls.ndim,):
            found = self.tree.parents_of(np.ascontiguousarray(cells, np.int64))
        return self.tree.links(self._checked(cells), Form.COORDINATES) if found is None else found

    def next_cells(self) -> Ints:
        return self.tree.links(None, Form.COORDINATES)

    def route(self, cell: int, backward: bool) -> Ints:
        return self.tree.route(cell)

    def nearest_at(self, cells: Indices, sources: Indices, initial: Floats) -> Indices:
        # Best routes soon merge, so this visits few cells.
        marks = np.zeros(self.engine.base.walls.size, np.int32)
        names = np.flatnonzero(self.totals_at(sources) == initial)[::-1]
        marks[sources[names]] = names + 1
        self.tree.inherit_marks(cells, marks)
        return marks[cells] - 1

    def _new_tree(self) -> Indices:
        return self.tree.links(None, Form.FLAT) if self.cells is None else super()._new_tree()


def reach_of(
    engine: Engine, sources: Indices, limit: float = math.inf, backward: bool = False, initial: Floats | None = None
) -> Reach:
    """Search from the sources, or backward to them.

    Each starts with its `initial` total, and is skipped if that is inf.
    """
    if initial is None:
        limit, pool = engine.rounding.widened(limit), engine.pool(BACKWARD if backward else FORWARD)
    else:
        if limit < math.inf:
            is_exact = engine.rounding.widened(abs(limit) + 1) == abs(limit) + 1 and is_whole(initial)
            limit += 0 if is_exact else max(abs(limit), 1e-6 * -initial.min(initial=0)) * LIMIT_SLACK
        if not (is_source := (initial <= limit) & (initial < math.inf)).all():
            sources, initial = sources[is_source], initial[is_source]
        pool = engine.pool(Job(is_backward=backward, is_seeded=True))
    if len(sources) == 0:
        return Reach(engine, NO_CELLS, np.empty(0), NO_CELLS)
    searcher = pool.take(engine.cells)
    reach: Reach
    if isinstance(searcher, FieldSearcher):
        reach = TreeReach(engine, searcher.field(sources, initial, limit))
    else:
        assert isinstance(searcher, GeneralAStar)
        searcher.explore(sources, limit, initial)
        reach = explored(engine, searcher)
    pool.idle.append(searcher)
    engine.rounding.check_exact(reach.totals)
    return reach


def explored(engine: Engine, searcher: GeneralAStar) -> Reach:
    """Return the field that the general kernel has just found. Each cell must have one finished state."""
    cells, totals, parents, moves = searcher.reached()
    if len(cells) * SPARSE_SHARE < engine.base.walls.size:
        order = cells.argsort()
        return Reach(engine, cells[order], totals[order], parents[order], moves[order])
    totals = _scattered(engine, cells, totals, math.inf)
    return Reach(engine, None, totals, _scattered(engine, cells, parents, -1), _scattered(engine, cells, moves, -1))


def coordinates(cells: Indices, shape: tuple[int, ...]) -> Ints:
    """Like `cells_at`, but an index of -1 gives coordinates of -1."""
    found = cells_at(np.maximum(cells, 0), shape)
    found[cells < 0] = -1
    return found


def _scattered(engine: Engine, cells: Indices, values: NDArray[Any], elsewhere: float) -> NDArray[Any]:
    whole = np.full((engine.base.walls.size, *values.shape[1:]), elsewhere, values.dtype)
    whole[cells] = values
    return whole


def _looked_up(listed: Indices | None, values: NDArray[Any], cells: Indices, missing: float) -> NDArray[Any]:
    if listed is None:
        return values[cells]
    if len(listed) == 0:
        return np.full(len(cells), missing, values.dtype)
    places = np.minimum(np.searchsorted(listed, cells), len(listed) - 1)
    return np.where(listed[places] == cells, values[places], missing)
