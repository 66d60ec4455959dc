"""Path and Event: a route, and what happened along it."""

import functools
import math
import weakref
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from gridway._kernels.common.one_pair import PathFields, held
from gridway.base import notebook
from gridway.base.arrays import Floats, Ints, frozen
from gridway.base.errors import ArgumentError, argument
from gridway.base.wording import cost_text
from gridway.model.letters import check_letters, spell
from gridway.model.moves import Moves
from gridway.model.obstacles import Closed, Obstacles, ObstaclesOrReason, obstacles_state, restored_obstacles
from gridway.model.strides import BY_PORTAL, costs_from_lengths, strides_of
from gridway.model.terrain import HEX_MOVES, Terrain

# The step costs, a function that computes them, or the moves whose lengths they equal.
StepCosts: TypeAlias = Floats | Callable[[], Floats] | Moves
LONG_PATH = 1000
UNRECORDED = "that an earlier release pickled, with no record of the cells that it avoided; find the path again"


class Event(NamedTuple):
    """Something that happened on a route.

    Attributes:
        step: The number of steps taken before the event. Its cell is `path.cells[step]`.
        kind: `"stop"` when a stop is made, `"collect"` on the first visit to a cell to collect, `"key"` for the first
            key of each name, `"door"` for the first step onto each door, `"portal"` for each arrival through a
            portal, `"break"` for each step onto a wall, `"wait"` for each wait, or `"slide"` where a slide ends.
        cell: The cell where it happened.
        name: The name of the key or door, or the number of the stop (from 1) as a string. A wait for a cell to open
            comes just before the next step, and its name is its duration as a string. Otherwise None.
    """

    step: int
    kind: str
    cell: tuple[int, ...]
    name: str | None = None


class Path(PathFields):
    """A route found by a query such as `Grid.path` or `Maze.solve`. It is immutable.

    Example:
        >>> import gridway as gw
        >>> path = gw.Grid(walls=[[0, 0, 0], [1, 1, 0]]).path((0, 0), (1, 2))
        >>> path
        Path(cost=3, steps=3, from (0, 0) to (1, 2))
        >>> path.corners.tolist()
        [[0, 0], [0, 2], [1, 2]]
    """

    __slots__ = ()  # The fields are compiled, for `PairQueries.pair_path` to fill.

    def __init__(
        self,
        cost: float,
        cells: Ints,
        events: tuple[Event, ...] | Callable[[], tuple[Event, ...]] = (),
        partial: bool = False,
        moves_taken: Ints | Callable[[], Ints] | None = None,
        drawn_on: object = None,
        step_costs: StepCosts | None = None,
        states: tuple[Any, ...] | None = None,
        obstacles: str | tuple[Any, ...] = UNRECORDED,
    ) -> None:
        cells.setflags(write=False)
        self._cost = cost
        self._cells = cells
        self._events = events
        self._partial = partial
        # Where the cells do not determine the moves: one row per step, with its offset and its move or BY_PORTAL.
        # Computing them takes longer than a short search does, so this may be a function that computes them.
        self._strides = moves_taken
        self._ground = drawn_on  # The maze or terrain to draw the path on, from `held`. It is not pickled.
        self._step_costs = step_costs
        self._states = states
        self._obstacles = obstacles  # This may also be in the form that a pickle holds.

    @property
    def cost(self) -> float:
        """The total cost of the steps. The start cell is not paid for."""
        return self._cost

    @property
    def steps(self) -> int:
        """The number of moves."""
        return len(self._cells) - 1

    @property
    def cells(self) -> Ints:
        """A `(steps + 1, ndim)` array of the cells in order, including the start and the goal."""
        return self._cells

    @property
    def events(self) -> tuple[Event, ...]:
        """Each stop, key, door, portal, collected cell, broken wall, wait and slide, in order."""
        events = self._events  # Read once, since another thread may be here too.
        if callable(events):
            events = self._events = events()
        return events

    @property
    def prices(self) -> Floats | None:
        """An array of the cost of each step. It is None only for a path that gridway 0.1.0 pickled."""
        if isinstance(self._step_costs, Moves):
            return costs_from_lengths(self._step_costs, self._cells, 1.0)
        if callable(self._step_costs):
            return self._step_costs()
        return None if self._step_costs is None else self._step_costs.copy()

    @property
    def states(self) -> tuple[Any, ...] | None:
        """The state of the maze's `Rule` at each cell, or None if it has none."""
        return self._states

    @property
    def partial(self) -> bool:
        """True if the route stops before the goal, as `closest=True` allows."""
        return self._partial

    @property
    def directions(self) -> Ints:
        """A `(steps, ndim)` array of each step's offset. Across a wrapped edge it is the move's offset."""
        moves_taken = self._computed_moves_taken()
        return np.diff(self._cells, axis=0) if moves_taken is None else moves_taken[:, :-1].copy()

    @property
    def corners(self) -> Ints:
        """An array of the start, the goal, and every cell where the route turns or enters or leaves a portal."""
        is_corner = np.ones(len(self._cells), bool)
        if (moves_taken := self._computed_moves_taken()) is None:
            is_corner[1:-1] = np.diff(self._cells, 2, axis=0).any(axis=1)
        else:
            moves = moves_taken[:, -1]
            is_corner[1:-1] = (moves[1:] != moves[:-1]) | (moves[1:] == BY_PORTAL)
        return self._cells[is_corner]

    def letters(self, names: str = "URDL") -> str:
        """Return one letter per step, like `"DDRR"`.

        Args:
            names: The letters for north, east, south and west.

        Raises:
            ArgumentError: A step is any other move, a portal or a wait, or the grid is hexagonal or 3-D.
        """
        check_letters(names)
        if self._is_on_hexagons():
            raise ArgumentError([argument("letters"), " cannot spell hex moves, which do not go north or south"])
        moves_taken = self._computed_moves_taken()
        return spell(
            self.directions,
            np.zeros(self.steps, bool) if moves_taken is None else moves_taken[:, -1] == BY_PORTAL,
            names,
        )

    def _is_on_hexagons(self) -> bool:
        if isinstance(self._strides, functools.partial):
            return bool(self._strides.args[0].row_shift)
        # A pickle keeps no moves, but says why the path cannot be smoothed.
        return isinstance(self._obstacles, str) and HEX_MOVES in self._obstacles

    def _computed_moves_taken(self) -> Ints | None:
        return self._strides() if callable(self._strides) else self._strides

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Path):
            return NotImplemented
        ours, theirs = (
            (self._cost, self.events, self._partial),
            (other._cost, other.events, other._partial),
        )
        return ours == theirs and np.array_equal(self._cells, other._cells)

    def __hash__(self) -> int:
        return hash((self._cost, self._cells.tobytes()))

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle a long path as its first cell and one-byte offsets, since workers send many paths back."""
        step_costs = self._step_costs if isinstance(self._step_costs, Moves) else self.prices
        obstacles = obstacles_state(obstacles_of(self), self._cells)
        rest = self.events, self._partial, self._computed_moves_taken(), None, step_costs, self._states, obstacles
        if self.steps >= LONG_PATH:
            offsets = np.diff(self._cells, axis=0)
            if max(offsets.max(), -offsets.min()) < 128:
                return Path, (self._cost, self._cells[:1], *rest), offsets.astype(np.int8)
        return Path, (self._cost, self._cells, *rest)

    def __setstate__(self, offsets: Ints) -> None:
        cells = np.concatenate([self._cells, offsets])
        self._cells = frozen(np.cumsum(cells, axis=0, out=cells))

    def _repr_png_(self) -> bytes | None:
        return notebook.painter(self._ground() if isinstance(self._ground, weakref.ref) else self._ground, self, None)

    def __repr__(self) -> str:
        start, end = map(tuple, self._cells[[0, -1]].tolist())
        partial = ", partial" if self._partial else ""
        return f"Path(cost={cost_text(self._cost)}, steps={self.steps}, from {start} to {end}{partial})"


def obstacles_of(path: Path) -> ObstaclesOrReason:
    return restored_obstacles(path._obstacles)


def keep_out(path: Path, closed: tuple[Closed, ...] = (), max_cost: float = math.inf) -> Path:
    """Record the cells other than walls that a path had to avoid. The path must still be under construction."""
    if isinstance(known := path._obstacles, Obstacles):
        path._obstacles = Obstacles(known.walls, closed, max_cost)
    return path


def refuse_smoothing(path: Path, reason: str) -> Path:
    """Record why a path cannot be smoothed. The path must still be under construction."""
    path._obstacles = reason
    return path


def route_to_path(
    terrain: Terrain,
    cost: float,
    route: Ints,
    events: Iterable[Event] | Callable[[], tuple[Event, ...]] = (),
    partial: bool = False,
    drawn_on: object = None,
    step_costs: StepCosts | None = None,
    states: tuple[Any, ...] | None = None,
    obstacles: ObstaclesOrReason = UNRECORDED,
) -> Path:
    """Make a Path from a kernel's route: one row per cell, to which the general kernel adds the move into it."""
    ndim = len(terrain.shape)
    cells = route if route.shape[1] == ndim else route[:, :ndim].copy()
    drawn_on = held(drawn_on or terrain, terrain.walls.size)
    all_events = events if callable(events) else tuple(events)
    if terrain.is_regular:
        return Path(cost, cells, all_events, partial, None, drawn_on, step_costs, states, obstacles)
    if len(terrain.portals.costs):
        steps = np.flatnonzero(route[1:, ndim] == BY_PORTAL) + 1
        portals = [Event(step, "portal", tuple(cells[step].tolist())) for step in steps.tolist()]
        all_events = tuple(
            sorted([*portals, *(all_events() if callable(all_events) else all_events)], key=lambda event: event.step)
        )
    moves_taken = functools.partial(strides_of, terrain.moves, route)
    return Path(cost, cells, all_events, partial, moves_taken, drawn_on, step_costs, states, obstacles)
