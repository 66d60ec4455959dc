"""The distance of every cell from the nearest source, or to the nearest goal."""

from __future__ import annotations

import math
from collections.abc import Mapping
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gridway.base import notebook
from gridway.base.arguments import number_array
from gridway.base.arrays import Floats, Indices, Ints, frozen, is_whole
from gridway.base.cached import cached_property
from gridway.base.errors import ArgumentError
from gridway.base.limits import EXACT_BELOW, MAX_COST
from gridway.base.wording import shape_text, shown
from gridway.grid.layers import layers_of
from gridway.grid.pickling import restored_engine, terrain_state
from gridway.model.cells import Cell, Cells, cell_at, is_one_cell, one_index
from gridway.model.path import Path
from gridway.model.strides import step_prices
from gridway.model.terrain import Terrain
from gridway.search.engine import Engine
from gridway.search.fields import Reach, reach_of


class Field:
    """Every cell's best route from the sources, or to the goals. Fields come from `Grid.field`.

    Example:
        >>> import gridway as gw
        >>> field = gw.Grid(walls=[[0, 0, 0], [1, 1, 0]]).field((0, 0))
        >>> field.distance
        array([[ 0.,  1.,  2.],
               [inf, inf,  3.]])
        >>> field.next[1, 2].tolist()
        [0, 2]
    """

    _distance: Floats | None = None

    def __init__(
        self,
        engine: Engine,
        sources: Indices,
        limit: float,
        backward: bool,
        initial: Floats | None = None,
        reach: Reach | None = None,
    ) -> None:
        self._engine, self._sources, self._limit, self._backward = engine, sources, limit, backward
        self._initial = initial
        self._reach = reach or reach_of(engine, sources, limit, backward, initial)

    @property
    def distance(self) -> Floats:
        """A float array of the grid's shape, with inf for walls and cells that were not reached."""
        if self._distance is None:
            self._distance = self._reach.distance()
        return self._distance

    @property
    def next(self) -> Ints:
        """For each cell, the cell one step nearer its source or goal, in an array of shape `(*shape, ndim)`.

        A source or goal holds itself unless another improves on its `initial`.
        A cell that was not reached holds -1s.
        """
        return self._next

    @property
    def nearest(self) -> Ints:
        """For each cell, the position of its source or goal among those given, or -1 if it has none.

        The cells of a mask count in the order of `np.argwhere`.
        """
        return self._nearest

    def step(self, cells: Cells) -> Ints:
        """`next` at some cells alone, in time that follows their number: an `(n, ndim)` array, or one cell for one."""
        steps = self._reach.steps(cells)
        return steps[0] if len(steps) == 1 and is_one_cell(cells) else steps

    def path_to(self, cell: Cell) -> Path | None:
        """The best route from the sources to a cell, or None. In a field toward goals, from the cell to them.

        Its cost is the route's own, without `initial`.
        """
        engine = self._engine
        index = one_index(cell, engine.base.shape, "the cell", engine.cells.blocked_at)
        total = self._reach.totals_at(np.array([index], np.int32)).item()
        if total == math.inf:
            return None
        route = self._reach.route(index, self._backward)
        if self._initial is not None:
            # Added up step by step, since taking `initial` from a total would leave its rounding.
            total = engine.rounding.exact(math.fsum(step_prices(engine.base, route, engine.rates_along(route))))
        return engine.path(total, route)

    def layers(self) -> list[Ints]:
        """The reached cells, nearest first, as one `(n, ndim)` array for each distance that occurs.

        Past some 16,000 layers the list is a `collections.UserList`, which makes its arrays as they are read.
        """
        return layers_of(*self._reach.listed(), self._engine.base.shape, has_whole_totals(self))

    def __getstate__(self) -> dict[str, Any]:
        moves = self._reach.moves
        return facts_of(self)._asdict() | {
            "terrain": terrain_state(self._engine.terrain),
            "distance": self.distance,
            "links": (parents_of(self), None if moves is None else self._reach.whole(moves, -1)),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._engine, self._sources = restored_engine(state["terrain"]), state["sources"]
        self._limit, self._backward, self._initial = state["limit"], state["backward"], state.get("initial")
        self._distance = frozen(state["distance"])
        if state["links"]:
            self._reach = Reach(self._engine, None, self._distance.ravel(), *state["links"])
        else:
            self._reach = reach_of(self._engine, self._sources, self._limit, self._backward)

    def _repr_png_(self) -> bytes | None:
        return notebook.painter(self._engine.terrain, None, self)

    def __repr__(self) -> str:
        reached = np.count_nonzero(self._reach.totals < math.inf)
        return f"Field({shape_text(self._engine.base.shape)}, {reached:,} cells reached)"

    @cached_property
    def _next(self) -> Ints:
        return frozen(self._reach.next_cells()).reshape(*self._engine.base.shape, -1)

    @cached_property
    def _nearest(self) -> Ints:
        return frozen(nearest_of(self).astype(np.int64))


class FieldFacts(NamedTuple):
    terrain: Terrain
    sources: Indices
    limit: float
    backward: bool
    initial: Floats | None


def facts_of(field: Field) -> FieldFacts:
    return FieldFacts(field._engine.terrain, field._sources, field._limit, field._backward, field._initial)


def parents_of(field: Field) -> Indices:
    """`Field.next` as flat indices."""
    return field._reach.whole(field._reach.parents, -1)


def nearest_of(field: Field) -> Indices:
    """`Field.nearest` in 32 bits, as a new array. It takes no other memory."""
    return field._reach.nearest(field._sources, field._initial).reshape(field._engine.base.shape)


def free_scratch(field: Field) -> None:
    """Free the memory that the field's grid keeps for later searches."""
    field._engine.drop_searchers()


def has_whole_totals(field: Field) -> bool:
    return field._engine.rounding.is_whole and (field._initial is None or is_whole(field._initial))


def initial_from_dict(totals: Mapping[Any, Any], role: str) -> list[Any]:
    for cell, total in totals.items():
        if isinstance(total, bool) or not isinstance(total, Real):
            raise ArgumentError(
                f"a dict gives each {role} its initial total, but {shown(cell)} has {shown(total)}; "
                "for the cells alone, pass list(the_dict)"
            )
    return list(totals.values())


def read_initial(initial: ArrayLike, ends: Indices, shape: tuple[int, ...], role: str) -> Floats:
    """A checked total for each end, in a new array."""
    given = number_array(initial, "initial")
    if given.shape == shape:
        given = given.take(ends)
    elif given.shape not in ((), ends.shape):
        raise ArgumentError(
            f"initial must be a number for each {role}, of which there are {len(ends):,}, or a "
            f"{shape_text(shape)} array, not an array of shape {given.shape}"
        )
    totals = np.broadcast_to(given, ends.shape).astype(np.float64)
    # Sums of integers must stay exact.
    most = MAX_COST if given.dtype.kind == "f" else EXACT_BELOW / 2
    if (is_bad := ~(np.abs(totals) <= most) & (totals != math.inf)).any():
        raise ArgumentError(
            f"initial is {totals[is_bad.argmax()]:g} at the {role} {cell_at(ends[is_bad.argmax()], shape)}, but must "
            f"be between {-most:g} and {most:g}; leave such cells out, as the mask np.isfinite(initial) does"
        )
    return totals
