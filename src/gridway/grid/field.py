"""The distance of every cell from the nearest source, or to the nearest goal."""

from __future__ import annotations

import math
from collections.abc import Mapping
from importlib import import_module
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
from gridway.model.strides import step_costs_along
from gridway.model.terrain import Terrain
from gridway.search.engine import Engine
from gridway.search.fields import Reach, reach_of


class Field:
    """The cheapest route from the sources to every cell, or from every cell to the goals.

    `Grid.field` and `Maze.field` return one. Its arrays are read-only, and each is built when it is first read. So with
    a small `limit`, the time of `layers`, `step` and `path_to` depends on the cells reached, not on the grid's size.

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
        """A float array of each cell's total cost, with inf for walls and for cells that were not reached."""
        if self._distance is None:
            self._distance = self._reach.distance()
        return self._distance

    @property
    def next(self) -> Ints:
        """For each cell, the cell one step nearer its source or goal, in an array of shape `(*shape, ndim)`.

        A source or goal holds itself unless another one reaches it at a total below its `initial`.
        A cell that was not reached holds -1 on every axis.
        """
        return self._next

    @property
    def nearest(self) -> Ints:
        """For each cell, the index of its source or goal among those given, or -1 if it was not reached.

        The cells of a mask or a set are counted in array order, as by `np.argwhere`.
        """
        return self._nearest

    def step(self, cells: Cells) -> Ints:
        """Return `next` for the given cells only, in time proportional to their number.

        One cell gives one cell, and several give an `(n, ndim)` array.
        """
        steps = self._reach.steps(cells)
        return steps[0] if len(steps) == 1 and is_one_cell(cells) else steps

    def path_to(self, cell: Cell) -> Path | None:
        """Return the cheapest route from the sources to a cell, or None if the cell was not reached.

        In a field toward goals, the route runs from the cell to its goal. The path's cost does not include `initial`.

        Raises:
            CellError: The cell is outside the grid or on a wall.
        """
        engine = self._engine
        index = one_index(cell, engine.base.shape, "the cell", engine.cells.blocked_at)
        total = self._reach.totals_at(np.array([index], np.int32)).item()
        if total == math.inf:
            return None
        route = self._reach.route(index, self._backward)
        if self._initial is not None:
            # Summed step by step, since subtracting `initial` from the total would keep its rounding error.
            total = engine.rounding.exact(math.fsum(step_costs_along(engine.base, route, engine.rates_along(route))))
        return engine.path(total, route)

    def layers(self) -> list[Ints]:
        """Return the reached cells grouped by distance, nearest first, as one `(n, ndim)` array per distance.

        With more than about 16,000 layers, the result is a `collections.UserList` that builds each array on demand.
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
        if "_engine" in state:  # Pickled by gridway 0.1.0.
            state = import_module("gridway._old_pickles").field_state(state)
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


class FieldArguments(NamedTuple):
    terrain: Terrain
    sources: Indices
    limit: float
    backward: bool
    initial: Floats | None


def facts_of(field: Field) -> FieldArguments:
    return FieldArguments(field._engine.terrain, field._sources, field._limit, field._backward, field._initial)


def parents_of(field: Field) -> Indices:
    """Return `Field.next` as flat indices."""
    return field._reach.whole(field._reach.parents, -1)


def nearest_of(field: Field) -> Indices:
    """Return `Field.nearest` as a new 32-bit array, without allocating anything else."""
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


def read_initial(initial: ArrayLike, cells: Indices, shape: tuple[int, ...], role: str) -> Floats:
    """Return a new array with a checked initial total for each source or goal."""
    given = number_array(initial, "initial")
    if given.shape == shape:
        given = given.take(cells)
    elif given.shape not in ((), cells.shape):
        raise ArgumentError(
            f"initial must be a number for each {role}, of which there are {len(cells):,}, or a "
            f"{shape_text(shape)} array, not an array of shape {given.shape}"
        )
    totals = np.broadcast_to(given, cells.shape).astype(np.float64)
    # Sums of integers must stay exact.
    largest = MAX_COST if given.dtype.kind == "f" else EXACT_BELOW / 2
    if (is_bad := ~(np.abs(totals) <= largest) & (totals != math.inf)).any():
        raise ArgumentError(
            f"initial is {totals[is_bad.argmax()]:g} at the {role} {cell_at(cells[is_bad.argmax()], shape)}, but must "
            f"be between {-largest:g} and {largest:g}; leave such cells out, as the mask np.isfinite(initial) does"
        )
    return totals
