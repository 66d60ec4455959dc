"""A grid's checked data, and the facts about it that decide how it is searched."""

import math
from collections.abc import Iterable, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal, NamedTuple, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridway.base.arguments import amount, cost_array, is_list, number_array, price_array
from gridway.base.arrays import Costs, Floats, Indices, Mask, first_cell, frozen, is_whole
from gridway.base.cached import cached_property
from gridway.base.errors import ArgumentError, LimitError
from gridway.base.limits import MAX_COST, MAX_SPACING, check_size
from gridway.base.wording import shape_text, shown
from gridway.model.cells import Cell, cell_indices, one_index
from gridway.model.moves import MoveName, Moves, given_spacing, has_jumps, spaced
from gridway.model.thin_walls import SideBits, pairs_of, side_bits

Portal: TypeAlias = tuple[Cell, Cell, float]
Charge: TypeAlias = Literal["entered", "crossed"]
CHARGES: tuple[Charge, ...] = get_args(Charge)
Spacing: TypeAlias = float | Sequence[float]


# A price is negligible beside a cheap run of this many cells if it is under this share of the run's highest.
RUN_LENGTH, NEGLIGIBLE_SHARE = 4, 1 / 64


class Portals(NamedTuple):
    starts: Indices
    ends: Indices
    costs: Floats


NO_PORTALS = Portals(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0))


class CostBounds(NamedTuple):
    """What holds of the costs of all open cells."""

    cheapest: float
    dearest: float
    are_whole: bool


@dataclass(frozen=True, eq=False)
class Terrain:
    """Arrays that nothing writes to again, so that grids may share them."""

    walls: Mask  # As given, without the cells of infinite cost.
    costs: Costs | None  # In single precision if they came in a type that it holds. Add them up as `wide_costs`.
    moves: Moves  # With their lengths in the units of the spacing.
    move_costs: Floats | None
    wrap: tuple[bool, ...]
    portals: Portals
    given_integers: bool  # Whether no cost came as a float, in which case rounding a total is an error.
    bounds: CostBounds | None = None  # Wider than its own, where kernels are set up for edited versions too.
    charge: Charge = "entered"
    thin_walls: SideBits | None = None

    def __post_init__(self) -> None:
        for array in (self.walls, self.costs, self.move_costs, self.thin_walls):
            if array is not None:
                frozen(array)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.walls.shape

    @property
    def spacing(self) -> tuple[float, ...]:
        return given_spacing(self.moves) or (1.0,) * self.walls.ndim

    @property
    def blends_costs(self) -> bool:
        """Whether a step's price may differ from its length times the cost of the cell entered."""
        return self.charge == "crossed" and self.cost_range[0] < self.cost_range[1]

    @cached_property
    def wide_costs(self) -> Floats | None:
        return None if self.costs is None else frozen(self.costs.astype(np.float64, copy=False))

    @cached_property
    def blocked(self) -> Mask:
        """Every cell that cannot be entered."""
        return self.walls if self.costs is None else frozen(self.walls | (self.costs == math.inf))

    @cached_property
    def blocked_bits(self) -> NDArray[np.uint8]:
        return np.packbits(self.blocked)

    @cached_property
    def line_barrier(self) -> str | None:
        """What keeps a route here from being read as straight lines over square cells, if anything does."""
        features = {
            "move_costs": self.move_costs is not None,
            "wrap": any(self.wrap),
            "hex moves": self.moves.row_shift,
            "moves that jump": has_jumps(self.moves),
        }
        return next((name for name, is_present in features.items() if is_present), None)

    @cached_property
    def cost_range(self) -> tuple[float, float]:
        """The least and the greatest cost of an open cell."""
        if self.bounds is not None:
            return self.bounds.cheapest, self.bounds.dearest
        if self.costs is None or self.blocked.all():
            return 1.0, 1.0
        costs = self.costs[~self.blocked] if self.blocked.any() else self.costs
        return float(costs.min()), float(costs.max())

    @property
    def cheapest_step(self) -> float:
        """The least price of a move, where no `move_costs` replace their lengths."""
        return self.cost_range[0] * min(self.moves.lengths)

    @cached_property
    def typical_cost(self) -> float:
        """The median of a sample of the open cells' costs that are above 0."""
        if self.costs is None:
            return 1.0
        sampled = slice(None, None, self.costs.size // 997 | 1)
        return typical(self.costs.ravel()[sampled][~self.blocked.ravel()[sampled]])

    @cached_property
    def has_whole_costs(self) -> bool:
        if self.bounds is not None:
            return self.bounds.are_whole
        return self.costs is None or is_whole(self.costs)

    @cached_property
    def is_whole(self) -> bool:
        """Whether every step's price is a whole number."""
        if self.charge == "crossed":
            return False
        lengths = np.array(self.moves.lengths) if self.move_costs is None else self.move_costs
        return self.has_whole_costs and is_whole(lengths) and is_whole(self.portals.costs)

    @cached_property
    def is_bare(self) -> bool:
        """Whether a route's cells tell its moves, and those alone their lengths."""
        return self.is_regular and self.move_costs is None

    @cached_property
    def is_regular(self) -> bool:
        """Whether a move is always the same offset, so that a route's cells tell its moves."""
        return not (any(self.wrap) or len(self.portals.costs) or self.moves.row_shift)


def typical(prices: Costs, share: float = 0.5) -> float:
    """The price that this share of a sample is below, leaving out what is free or impassable."""
    sample = prices.ravel()[:: prices.size // 997 | 1]
    sample = np.sort(sample[(sample > 0) & (sample < math.inf)])
    return float(sample[int(len(sample) * share)]) if len(sample) else 1.0


def cheap_price(prices: Costs, share: float) -> float:
    """As `typical`, but very low prices count as free if they are scattered, since no route can stay on them."""
    flat = prices.ravel()
    runs = flat.take(np.arange(0, flat.size, flat.size // 997 | 1)[:, None] + np.arange(RUN_LENGTH), mode="clip")
    negligible = typical(runs.max(axis=1, where=runs < math.inf, initial=0), share) * NEGLIGIBLE_SHARE
    return typical(runs[runs[:, 0] >= negligible, 0], share)


def read_terrain(
    walls: ArrayLike | None,
    costs: ArrayLike | None,
    moves: MoveName | Moves,
    move_costs: ArrayLike | None,
    wrap: bool | Sequence[bool],
    portals: Iterable[Portal] | None,
    charge: Charge | None = None,
    spacing: Spacing | None = None,
    thin_walls: object = None,
) -> Terrain:
    """Check and copy the arguments of Grid."""
    given = {
        name: number_array(array, name) for name, array in (("walls", walls), ("costs", costs)) if array is not None
    }
    if not given:
        raise ArgumentError("a grid needs walls, costs or both")
    for name, array in given.items():
        if array.size == 0:
            raise ArgumentError(f"{name} is empty; a grid needs at least one cell")
        if array.ndim not in (2, 3):
            raise ArgumentError(f"{name} must be 2-D or 3-D, not {array.ndim}-D; one row is written [[...]]")
        check_size(shape := array.shape)
    if "walls" in given and given["walls"].shape != shape:
        raise ArgumentError(f"walls is {shape_text(given['walls'].shape)} but costs is {shape_text(shape)}")

    moves = read_moves(moves, len(shape), spacing)
    if move_costs is not None:
        given["move_costs"] = number_array(move_costs, "move_costs")
        if given["move_costs"].shape != (*shape, len(moves)):
            raise ArgumentError(
                f"move_costs must have the shape {(*shape, len(moves))}, a length for each cell and move, "
                f"not {given['move_costs'].shape}"
            )
    is_wall = _read_walls(given.pop("walls")) if "walls" in given else np.zeros(shape, bool)
    wraps = _read_wrap(wrap, shape, moves)
    return Terrain(
        walls=is_wall,
        costs=None if costs is None else cost_array(given["costs"], is_wall),
        moves=moves,
        move_costs=None if move_costs is None else price_array(given["move_costs"], "move_costs"),
        wrap=wraps,
        portals=_read_portals(portals, shape),
        given_integers=all(array.dtype.kind != "f" for array in given.values()),
        charge=_read_charge(charge, moves),
        thin_walls=None if thin_walls is None else side_bits(thin_walls, shape, moves, wraps),
    )


def with_movement(
    terrain: Terrain,
    moves: MoveName | Moves | None = None,
    wrap: bool | Sequence[bool] | None = None,
    charge: Charge | None = None,
    spacing: Spacing | None = None,
) -> Terrain:
    """The terrain with other moves, or another way to wrap, charge or measure them."""
    moves = read_moves(terrain.moves if moves is None else moves, len(terrain.shape), spacing)
    if given_spacing(terrain.moves) and not given_spacing(moves):
        moves = spaced(moves, terrain.spacing)
    if moves != terrain.moves and terrain.move_costs is not None:
        changed = "the moves" if spacing is None else "the moves and their spacing"
        raise ArgumentError(f"{changed} cannot change, since the grid has a cost or a ban for each of them")
    if charge is None:
        charge = kept_charge(terrain, moves)
    wraps = _read_wrap(terrain.wrap if wrap is None else wrap, terrain.shape, moves)
    return replace(
        terrain,
        moves=moves,
        wrap=wraps,
        thin_walls=side_bits(pairs_of(terrain.thin_walls, terrain.moves, terrain.wrap), terrain.shape, moves, wraps),
        charge=_read_charge(charge, moves),
    )


def kept_charge(terrain: Terrain, moves: Moves) -> Charge | None:
    """The terrain's charge, or None for the default where its moves change to sixteen, or from sixteen to jumps."""
    was_sixteen = terrain.moves.name == "sixteen"
    return None if (has_jumps(moves) if was_sixteen else moves.name == "sixteen") else terrain.charge


def read_moves(moves: MoveName | Moves, ndim: int, spacing: Spacing | None = None) -> Moves:
    if not isinstance(moves, Moves):
        moves = Moves.named(moves, ndim)
    if moves.ndim != ndim:
        raise ArgumentError(f"the moves are {moves.ndim}-D but the grid is {ndim}-D")
    return moves if spacing is None else spaced(moves, _read_spacing(spacing, ndim))


def _read_spacing(spacing: object, ndim: int) -> tuple[float, ...]:
    given = tuple(islice(spacing, 4)) if is_list(spacing) and not isinstance(spacing, Set) else (spacing,) * ndim
    if len(given) != ndim:
        raise ArgumentError(f"spacing must be a number, or one for each of the {ndim} axes, not {shown(spacing)}")
    sizes = tuple(amount(size, "spacing") for size in given)
    if not all(1 / MAX_SPACING <= size <= MAX_SPACING for size in sizes):
        kind = LimitError if all(sizes) else ArgumentError
        raise kind(f"spacing must be from {1 / MAX_SPACING:g} to {MAX_SPACING:g}, not {shown(spacing)}")
    return sizes


def _read_charge(charge: object, moves: Moves) -> Charge:
    if charge is None:
        # Otherwise a long move would pass over an expensive cell without paying for it.
        return "crossed" if moves.name == "sixteen" else "entered"
    if not isinstance(charge, str) or charge not in CHARGES:
        raise ArgumentError(f"charge must be 'entered' or 'crossed', not {shown(charge)}")
    if charge == "crossed" and has_jumps(moves):
        raise ArgumentError(
            f"the charge 'crossed' does not suit {moves.name or 'these'} moves, which jump over cells; "
            "'sixteen' has the knight's offsets as straight lines"
        )
    return "crossed" if charge == "crossed" else "entered"


def _read_walls(walls: ArrayLike) -> Mask:
    walls = np.asarray(walls)
    if walls.dtype.kind == "f" and np.isnan(walls).any():
        raise ArgumentError(f"walls is NaN at {first_cell(np.isnan(walls))}; use 0 for open and 1 for a wall")
    # A bool array made from raw bytes may hold values other than 0 and 1.
    numbers = walls.view(np.uint8) if walls.dtype == bool else walls
    mask: Mask = np.not_equal(numbers, 0, order="C")
    return mask


def _read_wrap(wrap: object, shape: tuple[int, ...], moves: Moves) -> tuple[bool, ...]:
    if wrap is False:
        return (False,) * len(shape)
    flags = tuple(islice(wrap, 4)) if is_list(wrap) and not isinstance(wrap, Set) else (wrap,) * len(shape)
    if len(flags) != len(shape) or not all(isinstance(flag, bool | np.bool_) for flag in flags):
        raise ArgumentError(f"wrap must be a bool, or one for each of the {len(shape)} axes, not {shown(wrap)}")
    if moves.row_shift and flags[0] and shape[0] % 2:
        raise ArgumentError(f"hex rows wrap only at an even height, not {shape[0]}")
    return tuple(map(bool, flags))


def _read_portals(portals: object, shape: tuple[int, ...]) -> Portals:
    if portals is None:
        return NO_PORTALS
    listed = []
    for portal in portals if is_list(portals) else [portals]:
        if not isinstance(portal, tuple | list) or len(portal) != 3:
            raise ArgumentError(f"portals must be a list of (from_cell, to_cell, cost) triples; found {shown(portal)}")
        listed.append(portal)
    starts, ends, costs = ([portal[place] for portal in listed] for place in range(3))
    return Portals(
        _portal_ends(starts, shape, "a portal's entrance"),
        _portal_ends(ends, shape, "a portal's exit"),
        _portal_costs(costs),
    )


def _portal_ends(cells: list[object], shape: tuple[int, ...], role: str) -> Indices:
    """All at once where they are plainly written. One by one, any fault gets its own message."""
    with suppress(TypeError, ValueError, OverflowError):
        array = np.array(cells)
        if array.shape == (len(cells), len(shape)) and array.dtype.kind in "iu":
            return cell_indices(array, shape, role)
    return np.array([one_index(cell, shape, role) for cell in cells], np.int32)


def _portal_costs(costs: list[object]) -> Floats:
    if set(map(type, costs)) <= {int, float, np.int64, np.float64}:
        with suppress(OverflowError):
            array = np.array(costs, np.float64)
            if ((array >= 0) & (array <= MAX_COST)).all():
                return array
    return np.array([amount(cost, "a portal's cost") for cost in costs], np.float64)


def read_footprint(footprint: ArrayLike, terrain: Terrain) -> Mask:
    mask = number_array(footprint, "footprint") != 0
    if terrain.moves.row_shift:
        raise ArgumentError("a footprint needs square cells, since hex rows shift under it; inflate by a radius")
    if mask.ndim != len(terrain.shape) or not mask.any():
        raise ArgumentError(f"footprint must be a {len(terrain.shape)}-D mask that covers at least one cell")
    check_size([side + span for side, span in zip(terrain.shape, mask.shape, strict=True)])
    return np.asarray(mask)
