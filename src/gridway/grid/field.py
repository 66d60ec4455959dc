"""The distance of every cell from the nearest source, or to the nearest goal."""

from __future__ import annotations

import math
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from gridway._kernels.geometry.parent_forest import climb, inherit
from gridway.base import notebook
from gridway.base.arrays import Floats, Indices, Ints, frozen
from gridway.base.wording import shape_text
from gridway.grid.pickling import restored_engine, terrain_state
from gridway.model.cells import Cell, cells_at, one_index
from gridway.model.path import Path, route_to_path
from gridway.model.terrain import Terrain
from gridway.search.engine import Engine, Links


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

    def __init__(self, engine: Engine, sources: Indices, limit: float, backward: bool) -> None:
        self._engine, self._sources, self._limit, self._backward = engine, sources, limit, backward
        distance, self._known_links = engine.field(sources, limit, backward, linked=False)
        self._distance = frozen(distance).reshape(engine.terrain.shape)

    @property
    def distance(self) -> Floats:
        """A float array of the grid's shape, with inf for walls and cells that were not reached."""
        return self._distance

    @property
    def next(self) -> Ints:
        """For each cell, the cell one step nearer its source or goal, in an array of shape `(*shape, ndim)`.

        A source or goal holds itself, and a cell that was not reached holds -1s.
        """
        return self._next

    @property
    def nearest(self) -> Ints:
        """For each cell, the position of its source or goal among those given, or -1 if it has none.

        The cells of a mask count in the order of `np.argwhere`.
        """
        return self._nearest

    def path_to(self, cell: Cell) -> Path | None:
        """The best route from the sources to a cell, or None. In a field toward goals, from the cell to them."""
        terrain = self._engine.terrain
        index = one_index(cell, terrain.shape, "the cell", terrain.blocked.take)
        cost = self._distance.item(index)
        return None if cost == math.inf else route_to_path(terrain, cost, self._route(index))

    def layers(self) -> list[Ints]:
        """The reached cells, nearest first, as one `(n, ndim)` array for each distance that occurs."""
        distance = self._distance.ravel()
        reached = np.flatnonzero(distance < math.inf)
        if len(reached) == 0:
            return []
        reached = reached[np.argsort(distance[reached], kind="stable")]
        ordered = distance[reached]
        # Real sums that differ only by rounding are one distance.
        rounding = 0 if self._engine.terrain.is_whole else 1e-12
        firsts = np.flatnonzero(np.diff(ordered) > ordered[1:] * rounding) + 1
        return np.split(cells_at(reached, self._distance.shape), firsts)

    def __getstate__(self) -> dict[str, Any]:
        links = vars(self).get("_links") or self._known_links
        return facts_of(self)._asdict() | {
            "terrain": terrain_state(self._engine.terrain),
            "distance": self._distance,
            "links": links and tuple(links),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._engine, self._sources = restored_engine(state["terrain"]), state["sources"]
        self._limit, self._backward = state["limit"], state["backward"]
        self._distance, self._known_links = frozen(state["distance"]), state["links"] and Links(*state["links"])

    def _repr_png_(self) -> bytes | None:
        return notebook.painter(self._engine.terrain, None, self)

    def __repr__(self) -> str:
        reached = np.count_nonzero(self._distance < math.inf)
        return f"Field({shape_text(self._distance.shape)}, {reached:,} cells reached)"

    def _route(self, index: int) -> Ints:
        parents, moves = self._links
        nodes = climb(parents, index)
        if not self._backward:
            nodes = nodes[::-1]
        cells = cells_at(nodes, self._distance.shape)
        if moves is None:
            return cells
        # Searching backward, a cell keeps the move that leaves it, not the one that enters it.
        return np.column_stack([cells, np.roll(moves[nodes], self._backward)])

    @cached_property
    def _links(self) -> Links:
        links = self._known_links or self._engine.field(self._sources, self._limit, self._backward, linked=True)[1]
        assert links is not None
        return links

    @cached_property
    def _next(self) -> Ints:
        parents = self._links.parents
        cells = cells_at(np.maximum(parents, 0), self._distance.shape)
        cells[parents < 0] = -1
        return frozen(cells).reshape(*self._distance.shape, -1)

    @cached_property
    def _nearest(self) -> Ints:
        names = np.full(self._distance.size, -1, np.int32)
        sources, first_places = np.unique(self._sources, return_index=True)
        names[sources] = first_places
        inherit(self._links.parents, names)
        return frozen(names.astype(np.int64)).reshape(self._distance.shape)


class FieldFacts(NamedTuple):
    terrain: Terrain
    sources: Indices
    limit: float
    backward: bool


def facts_of(field: Field) -> FieldFacts:
    return FieldFacts(field._engine.terrain, field._sources, field._limit, field._backward)


def parents_of(field: Field) -> Indices:
    """`Field.next` as flat indices."""
    return field._links.parents
