"""Checks and copies the arguments of a grid into a Terrain."""

from collections.abc import Iterable, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridway.base.arguments import amount, cost_array, is_list, number_array
from gridway.base.arrays import Costs, Floats, Indices, Mask, first_cell
from gridway.base.errors import ArgumentError, LimitError
from gridway.base.limits import MAX_CELLS, MAX_COST, MAX_SLOPED_LENGTH, MAX_SPACING, check_size
from gridway.base.wording import shape_text, shown
from gridway.model.cells import cell_indices, one_index
from gridway.model.moves import Corners, MoveName, Moves, given_spacing, has_jumps, spaced, with_corners
from gridway.model.surface import heights_of, read_elevation, read_max_slope, read_row_spacing
from gridway.model.terrain import CHARGES, NO_PORTALS, Charge, Portal, Portals, Spacing, Terrain
from gridway.model.thin_walls import refuse_jumps, side_bits, sides_from_planes, wall_planes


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
    elevation: ArrayLike | None = None,
    max_slope: float | None = None,
    *,
    borrows_costs: bool = False,
    checks_costs: bool = True,
) -> Terrain:
    """Check and copy a grid's arguments. This is written for speed: on a small grid it can outweigh the search.

    With `borrows_costs` the terrain may share the memory of `costs`, so it must not be returned to the user.
    Without `checks_costs` they must be valid, except that they may be NaN under walls.
    """
    walls = None if walls is None else _grid_array(walls, "walls")
    costs = None if costs is None else _grid_array(costs, "costs")
    heights = None if elevation is None else _grid_array(heights_of(elevation), "elevation")
    if (reference := costs if costs is not None else heights if walls is None else walls) is None:
        raise ArgumentError("a grid needs walls, costs or elevation")
    shape = reference.shape
    if walls is not None and walls.shape != shape:
        raise ArgumentError(f"walls is {shape_text(walls.shape)} but costs is {shape_text(shape)}")
    by_row = None if spacing is None else read_row_spacing(spacing, shape)
    moves = read_moves(moves, len(shape), spacing if by_row is None else np.median(by_row, axis=1))
    lengths = None if move_costs is None else _move_costs_array(move_costs, shape, moves)
    wraps = _read_wrap(wrap, shape, moves)
    terrain = Terrain(
        np.zeros(shape, bool) if walls is None else _read_walls(walls),
        None if costs is None else _read_costs(costs, borrows_costs),
        moves,
        None if lengths is None else cost_array(lengths, "move_costs"),
        wraps,
        read_portals(portals, shape),
        (costs is None or costs.dtype.kind != "f") and (lengths is None or lengths.dtype.kind != "f"),
        None,
        _read_charge(charge, moves),
        None if thin_walls is None else side_bits(thin_walls, shape, moves, wraps),
        charge is not None,
    )
    if not (by_row is None and heights is None and max_slope is None):
        terrain = _with_surface(terrain, by_row, heights, max_slope)
    if checks_costs and costs is not None and not terrain.cost_survey.max_finite <= MAX_COST:
        # This raises an error for the invalid cost, unless that is under a wall.
        return replace(terrain, costs=cost_array(costs, "costs", terrain.walls, _cost_type(costs.dtype)))
    return terrain


def _with_surface(terrain: Terrain, by_row: Floats | None, heights: NDArray[Any] | None, max_slope: object) -> Terrain:
    """Return the terrain with these row sizes. It keeps its elevation and `max_slope` unless new ones are given."""
    walls, elevation = terrain.walls, terrain.elevation
    if heights is not None:
        elevation = read_elevation(heights, terrain.shape)
        if np.isnan(elevation.min()):
            walls = walls | np.isnan(elevation)
    if elevation is None and max_slope is not None:
        raise ArgumentError("max_slope needs elevation")
    steepest = terrain.max_slope if max_slope is None else read_max_slope(max_slope)
    terrain = replace(terrain, walls=walls, row_spacing=by_row, elevation=elevation, max_slope=steepest)
    if terrain.surface_name and has_jumps(terrain.moves):
        raise ArgumentError(
            f"{terrain.surface_name} does not work with {terrain.moves.name or 'these'} moves, which jump over cells; "
            "'sixteen' has the knight's offsets as straight lines"
        )
    if by_row is not None and terrain.move_costs is not None:
        raise ArgumentError("spacing by row and move_costs both set the length of each move; give only one")
    if elevation is not None and max(terrain.level_range[1]) > MAX_SLOPED_LENGTH:
        raise LimitError(f"with elevation, a move may be at most {MAX_SLOPED_LENGTH:g} long; use a larger unit")
    return terrain


def _grid_array(values: ArrayLike, name: str) -> NDArray[Any]:
    array = number_array(values, name)
    if array.size == 0:
        raise ArgumentError(f"{name} is empty; a grid needs at least one cell")
    if array.ndim not in (2, 3):
        raise ArgumentError(f"{name} must be 2-D or 3-D, not {array.ndim}-D; one row is written [[...]]")
    if array.size > MAX_CELLS:
        check_size(array.shape)
    return array


def _move_costs_array(values: ArrayLike, shape: tuple[int, ...], moves: Moves) -> NDArray[Any]:
    array = number_array(values, "move_costs")
    if array.shape != (*shape, len(moves)):
        raise ArgumentError(
            f"move_costs must have the shape {(*shape, len(moves))}, a length for each cell and move, not {array.shape}"
        )
    return array


def _read_costs(costs: NDArray[Any], borrows: bool) -> Costs:
    if costs.dtype.kind == "b" or costs.itemsize > 8:
        return np.full(costs.shape, np.nan)  # These need the full check.
    if borrows:
        # A terrain makes its arrays read-only. With a view, the caller's array stays writable.
        return np.require(costs, _cost_type(costs.dtype), ["C", "A"]).view()
    return costs.astype(_cost_type(costs.dtype), order="C")


@cache
def _cost_type(given: np.dtype[Any]) -> type:
    """Return float32 if it holds every value of the dtype exactly, and otherwise float64."""
    return np.float32 if np.can_cast(given, np.float32) else np.float64


def with_movement(
    terrain: Terrain,
    moves: MoveName | Moves | None = None,
    wrap: bool | Sequence[bool] | None = None,
    charge: Charge | None = None,
    spacing: Spacing | None = None,
    corners: Corners | None = None,
    elevation: ArrayLike | None = None,
    max_slope: float | None = None,
) -> Terrain:
    """Return the terrain with different moves, wrap, charge, spacing, corner rule, elevation or maximum slope."""
    by_row = terrain.row_spacing if spacing is None else read_row_spacing(spacing, terrain.shape)
    if by_row is not None:
        spacing = np.median(by_row, axis=1)
    moves = read_moves(terrain.moves if moves is None else moves, len(terrain.shape), spacing, corners)
    if given_spacing(terrain.moves) and not given_spacing(moves):
        moves = spaced(moves, terrain.spacing)
    is_same_set = all(getattr(moves, part) == getattr(terrain.moves, part) for part in ("offsets", "lengths", "name"))
    if not (is_same_set and given_spacing(moves) == given_spacing(terrain.moves)) and terrain.move_costs is not None:
        changed = "the moves" if spacing is None else "the moves and their spacing"
        raise ArgumentError(f"{changed} cannot change, since the grid has a cost for each move, or forbids some moves")
    if charge is None:
        charge = stated_charge(terrain)
    wraps = _read_wrap(terrain.wrap if wrap is None else wrap, terrain.shape, moves)
    if (sides := terrain.thin_walls) is not None:
        refuse_jumps(moves)
        if moves.row_shift != terrain.moves.row_shift:
            raise ArgumentError("the cells cannot change between squares and hexagons, since the grid has thin_walls")
        sides = sides_from_planes(wall_planes(sides, moves), moves, wraps)
    is_stated, charge = charge is not None, _read_charge(charge, moves)
    terrain = replace(terrain, moves=moves, wrap=wraps, thin_walls=sides, charge=charge, is_charge_stated=is_stated)
    return _with_surface(terrain, by_row, None if elevation is None else heights_of(elevation), max_slope)


def stated_charge(terrain: Terrain) -> Charge | None:
    """Return the charge to keep when the moves change. A stored grid may not record that it was given."""
    return terrain.charge if terrain.is_charge_stated or terrain.charge != _read_charge(None, terrain.moves) else None


def read_moves(
    moves: MoveName | Moves, ndim: int, spacing: Spacing | None = None, corners: Corners | None = None
) -> Moves:
    if not isinstance(moves, Moves):
        moves = _named_moves(moves, ndim) if type(moves) is str else Moves.named(moves, ndim)
    elif moves.ndim != ndim:
        raise ArgumentError(f"the moves are {moves.ndim}-D but the grid is {ndim}-D")
    if corners is not None:
        moves = with_corners(moves, corners)
    return moves if spacing is None else spaced(moves, _read_spacing(spacing, ndim))


_named_moves = lru_cache(32)(Moves.named)


def _read_spacing(spacing: object, ndim: int) -> tuple[float, ...]:
    given = tuple(islice(spacing, 4)) if is_list(spacing) and not isinstance(spacing, Set) else (spacing,) * ndim
    if len(given) != ndim:
        raise ArgumentError(f"spacing must be a number, or one for each of the {ndim} axes, not {shown(spacing)}")
    if any(map(is_list, given)):
        raise ArgumentError("spacing by row needs a 2-D grid that is made from arrays")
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
            f"the charge 'crossed' does not work with {moves.name or 'these'} moves, which jump over cells; "
            "'sixteen' has the knight's offsets as straight lines"
        )
    return "crossed" if charge == "crossed" else "entered"


def _read_walls(walls: NDArray[Any]) -> Mask:
    if walls.dtype.kind == "f" and np.isnan(walls).any():
        raise ArgumentError(f"walls is NaN at {first_cell(np.isnan(walls))}; use 0 for open and 1 for a wall")
    # A bool array made from raw bytes may hold values other than 0 and 1.
    numbers = walls.view(np.uint8) if walls.dtype.kind == "b" else walls
    return numbers.astype(bool, order="C")


def _read_wrap(wrap: object, shape: tuple[int, ...], moves: Moves) -> tuple[bool, ...]:
    if wrap is False:
        return (False,) * len(shape)
    flags = tuple(islice(wrap, 4)) if is_list(wrap) and not isinstance(wrap, Set) else (wrap,) * len(shape)
    if len(flags) != len(shape) or not all(isinstance(flag, bool | np.bool_) for flag in flags):
        raise ArgumentError(f"wrap must be a bool, or one for each of the {len(shape)} axes, not {shown(wrap)}")
    if moves.row_shift and flags[0] and shape[0] % 2:
        raise ArgumentError(f"hex rows wrap only at an even height, not {shape[0]}")
    return tuple(map(bool, flags))


def read_portals(portals: object, shape: tuple[int, ...]) -> Portals:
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
    """Convert all the cells at once if they form an integer array, and otherwise one by one, for exact errors."""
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
    if terrain.elevation is not None:
        raise ArgumentError("a footprint does not work on a grid with elevation; inflate by a radius")
    if mask.ndim != len(terrain.shape) or not mask.any():
        raise ArgumentError(f"footprint must be a {len(terrain.shape)}-D mask that covers at least one cell")
    check_size([side + span for side, span in zip(terrain.shape, mask.shape, strict=True)])
    return np.asarray(mask)
