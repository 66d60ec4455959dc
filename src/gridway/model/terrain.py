"""A grid's validated data, and the properties of it that decide how it is searched."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from gridway._kernels.common.cost_survey import length_ranges, survey, typical
from gridway._kernels.common.surface import MIN_SLOPE_FACTOR, Surface
from gridway.base.arrays import Costs, Floats, Indices, Mask, frozen, is_whole
from gridway.base.cached import cached_property
from gridway.model.cells import Cell
from gridway.model.moves import Moves, given_spacing, has_jumps
from gridway.model.surface import level_runs, span_of
from gridway.model.thin_walls import SideBits

Portal: TypeAlias = tuple[Cell, Cell, float]
Charge: TypeAlias = Literal["entered", "crossed"]
CHARGES: tuple[Charge, ...] = get_args(Charge)
HEX_MOVES = "hex moves"
Spacing: TypeAlias = float | Sequence[float | Sequence[float] | Floats] | Floats


class Portals(NamedTuple):
    starts: Indices
    ends: Indices
    costs: Floats


NO_PORTALS = Portals(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0))


class CostBounds(NamedTuple):
    """Bounds that hold for the costs of all open cells."""

    cheapest: float
    most_expensive: float
    are_whole: bool


class CostSurvey(NamedTuple):
    cheapest: float  # Of the open cells.
    most_expensive: float
    max_finite: float  # Includes costs under walls. It is NaN if any cost is invalid.
    are_whole: bool
    has_infinite: bool  # Outside the walls.


UNIT_COSTS = CostSurvey(1.0, 1.0, 1.0, True, False)
# Cached properties that are slow to compute and do not depend on `bounds` or thin walls.
REUSABLE_PROPERTIES = ("cost_survey", "blocked", "typical_cost", "level_range", "level_lengths", "surface")


@dataclass(eq=False)
class Terrain:
    """A grid's arrays and options. The arrays are read-only, so grids may share them."""

    walls: Mask  # As given, without the cells of infinite cost.
    costs: Costs | None  # In single precision if that is exact for the given dtype. For sums, use `wide_costs`.
    moves: Moves  # With their lengths in the units of the spacing.
    move_costs: Floats | None
    wrap: tuple[bool, ...]
    portals: Portals
    given_integers: bool  # True if no cost was given as a float. Rounding a total is then an error.
    bounds: CostBounds | None = None  # Wider than the actual range, when kernels are shared with edited versions.
    charge: Charge = "entered"
    thin_walls: SideBits | None = None
    is_charge_stated: bool = False  # A default charge changes with the moves, and a stated one does not.
    row_spacing: Floats | None = None  # The height and width of each row's cells. The moves then have the medians.
    elevation: Costs | None = None  # NaN only under walls.
    max_slope: float | None = None

    def __post_init__(self) -> None:
        for array in (self.walls, self.costs, self.move_costs, self.thin_walls, self.row_spacing, self.elevation):
            if array is not None:
                array.setflags(write=False)
        self.shape: tuple[int, ...] = self.walls.shape
        # True if a move always has the same offset, so that a route's cells determine its moves.
        self.is_regular = not (True in self.wrap or len(self.portals.costs) or self.moves.name == "hex")
        self.has_surface = self.elevation is not None or self.row_spacing is not None
        # True if, in addition, a move always has the same length.
        self.is_bare = self.is_regular and self.move_costs is None and not self.has_surface

    def with_room(self, bounds: CostBounds, has_thin_walls: bool) -> "Terrain":
        """Return the same terrain, for kernels that must also serve edits within `bounds`. It takes constant time."""
        sides = np.zeros(self.shape, np.uint8) if has_thin_walls and self.thin_walls is None else self.thin_walls
        terrain = replace(self, bounds=bounds, thin_walls=sides)
        vars(terrain).update((name, vars(self)[name]) for name in REUSABLE_PROPERTIES if name in vars(self))
        return terrain

    @property
    def spacing(self) -> tuple[float, ...]:
        return given_spacing(self.moves) or (1.0,) * self.walls.ndim

    @property
    def surface_name(self) -> str | None:
        """The argument that makes a step's length depend on where it is, if any does."""
        if self.elevation is not None:
            return "elevation"
        return None if self.row_spacing is None else "spacing by row"

    @cached_property
    def surface(self) -> Surface | None:
        if not self.has_surface:
            return None
        runs = level_runs(self.moves, self.row_spacing)
        return Surface(runs, self.row_spacing is not None, self.elevation, self.max_slope)

    @property
    def blends_costs(self) -> bool:
        """True if a step's cost may differ from its length times the cost of the cell entered."""
        return self.charge == "crossed" and self.cost_range[0] < self.cost_range[1]

    @cached_property
    def wide_costs(self) -> Floats | None:
        """The costs in double precision, or None if all are 1."""
        if self.costs is None:
            return None if self.cost_range[0] == self.cost_range[1] else frozen(np.ones(self.shape))
        return frozen(self.costs.astype(np.float64, copy=False))

    @cached_property
    def wide_elevation(self) -> Floats | None:
        return None if self.elevation is None else frozen(self.elevation.astype(np.float64, copy=False))

    @cached_property
    def cost_survey(self) -> CostSurvey:
        return UNIT_COSTS if self.costs is None else CostSurvey(*survey(self.costs, self.walls))

    @cached_property
    def blocked(self) -> Mask:
        """Every cell that cannot be entered."""
        return frozen(self.walls | (self.costs == math.inf)) if self.cost_survey.has_infinite else self.walls

    @cached_property
    def blocked_bits(self) -> NDArray[np.uint8]:
        return np.packbits(self.blocked)

    @cached_property
    def line_barrier(self) -> str | None:
        """The feature that stops a route from being treated as straight lines over square cells, or None."""
        if self.moves.name == "hex":
            return HEX_MOVES
        if self.move_costs is not None:
            return "move_costs"
        if self.has_surface:
            return self.surface_name
        if True in self.wrap:
            return "wrap"
        return "moves that jump" if has_jumps(self.moves) else None

    @cached_property
    def cost_range(self) -> tuple[float, float]:
        """The minimum and maximum cost of an open cell."""
        return (self.bounds or self.cost_survey)[:2]

    @property
    def has_whole_costs(self) -> bool:
        return (self.bounds or self.cost_survey).are_whole

    @cached_property
    def typical_cost(self) -> float:
        """The median of a sample of the open cells' costs that are above 0."""
        return 1.0 if self.costs is None else typical(self.costs, 0.5, self.walls)

    @cached_property
    def level_range(self) -> tuple[tuple[float, ...], tuple[float, ...]]:
        """Each move's minimum and maximum length on flat ground. They are inf and 0 if it is always forbidden."""
        if self.row_spacing is not None:
            runs = level_runs(self.moves, self.row_spacing)[list(map(span_of, self.moves.offsets))]
            return tuple(runs.min(axis=1).tolist()), tuple(runs.max(axis=1).tolist())
        if self.move_costs is None:
            return self.moves.lengths, self.moves.lengths
        shortest, longest = np.full(len(self.moves), math.inf), np.zeros(len(self.moves))
        length_ranges(self.move_costs.reshape(-1, len(self.moves)), shortest, longest)
        return tuple(shortest.tolist()), tuple(longest.tolist())

    @property
    def length_range(self) -> tuple[tuple[float, ...], tuple[float, ...]]:
        """Like `level_range`, but widened to cover the factor of any slope."""
        if self.elevation is None or self.surface is None:
            return self.level_range
        (shortest, longest), factor = self.level_range, self.surface.greatest_factor
        return tuple(length * MIN_SLOPE_FACTOR for length in shortest), tuple(length * factor for length in longest)

    @property
    def fixed_lengths(self) -> tuple[float, ...] | None:
        """Each move's length, if that is the same wherever it is allowed; else None."""
        return None if self.has_surface else self.level_lengths

    @cached_property
    def level_lengths(self) -> tuple[float, ...] | None:
        """Each move's length before the surface scales it, or None if `move_costs` vary other than by inf."""
        if self.row_spacing is not None:
            return (1.0,) * len(self.moves)
        if self.move_costs is None:
            return self.moves.lengths
        ranges = list(zip(*self.level_range, self.moves.lengths, strict=True))
        if any(shortest < longest for shortest, longest, _ in ranges):
            return None
        return tuple(own if shortest == math.inf else shortest for shortest, _, own in ranges)

    @property
    def cheapest_step(self) -> float:
        """The minimum cost of a move."""
        return self.cost_range[0] * min(self.fixed_lengths or self.length_range[0])

    @cached_property
    def is_whole(self) -> bool:
        """True if every step's cost is a whole number."""
        if self.charge == "crossed" or self.has_surface or not self.has_whole_costs:
            return False
        if len(self.portals.costs) and not is_whole(self.portals.costs):
            return False
        if (lengths := self.fixed_lengths) is not None:
            return all(map(float.is_integer, lengths))
        return self.move_costs is not None and is_whole(self.move_costs)
