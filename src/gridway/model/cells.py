"""Converting the accepted forms of cells to flat indices, and checking them against a grid."""

from collections.abc import Callable, Iterable, KeysView, Mapping, Sequence, Set
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridway.base.arguments import is_integer, is_list
from gridway.base.arrays import Indices, Ints, Mask
from gridway.base.errors import CellError, open_cell_advice
from gridway.base.wording import shape_text, shown

Cell: TypeAlias = Sequence[int] | NDArray[np.integer[Any]]
Point: TypeAlias = Sequence[float] | NDArray[Any]
Cells: TypeAlias = Cell | Iterable[Cell] | Mask
# Returns which of the given flat indices are walls, as a mask's `take` method does.
WallTest: TypeAlias = Callable[[NDArray[Any]], Mask]

# How far from a wall an error looks for an open cell to suggest. The limit keeps the error cheap on a large grid.
NEARBY = 16


def cell_indices(
    cells: object, shape: tuple[int, ...], role: str, walls: WallTest | None = None, *, masks: bool = True
) -> Indices:
    """Return the flat indices of one cell, a sequence of cells, an (n, ndim) array or a mask, in order.

    Every cell must be inside the shape, and not on a wall if `walls` is given. Errors call the cells `role`.
    """
    return flat_indices(cells, shape, role, walls, masks=masks).astype(np.int32)


def flat_indices(
    cells: object, shape: tuple[int, ...], role: str, walls: WallTest | None = None, *, masks: bool = True
) -> Ints:
    """As `cell_indices`, in 64 bits, for a raster that may be larger than any grid."""
    if not masks and isinstance(cells, Set):
        raise CellError(f"{role} cannot be a set here, since order matters; use a list")
    array = cell_array(cells, len(shape), role)
    if array.dtype.kind == "b" and array.ndim > 1:
        if not masks:
            raise CellError(f"{role} cannot be a mask here, since order matters; use np.argwhere(mask)")
        if array.shape != shape:
            raise CellError(f"the mask for {role} is {shape_text(array.shape)}, but the grid is {shape_text(shape)}")
        indices = np.flatnonzero(array)
    elif array.size == 0 and array.shape[0] == 0:
        return np.empty(0, np.int64)
    else:
        points = _as_points(array, shape, role)
        if points.min() < 0 or (points.max(axis=0) >= shape).any():
            outside = ((points < 0) | (points >= shape)).any(axis=1)
            raise _outside_error(points[outside.argmax()], shape, role, walls)
        indices = np.ravel_multi_index(tuple(points.astype(np.intp, copy=False).T), shape)
    if walls is not None and (on_wall := walls(indices)).any():
        raise _wall_error(cell_at(indices[on_wall.argmax()], shape), shape, role, walls)
    return indices


def one_index(cell: object, shape: tuple[int, ...], role: str, walls: WallTest | None = None) -> int:
    indices = cell_indices(cell, shape, role, walls)
    if len(indices) != 1:
        raise CellError(f"{role} must be one cell, not {len(indices)}")
    return int(indices[0])


def is_one_cell(cells: Cells) -> bool:
    return isinstance(cells, Sequence | np.ndarray) and np.ndim(cells) == 1


def stop_indices(via: object, shape: tuple[int, ...], walls: WallTest) -> list[Indices]:
    """Return the flat indices of the cells of each stop."""
    if via is None:
        return []
    advice = "via is a list with one item per stop, like [(2, 3)]"
    is_mask = isinstance(via, np.ndarray) and via.dtype == bool and via.ndim == len(shape)
    if is_mask or isinstance(via, Set) or not is_list(via):
        raise CellError(advice)
    _refuse_nonzero(via, len(shape), "via")
    stops = []
    for number, stop in enumerate(via, 1):
        if isinstance(stop, int | np.integer):
            raise CellError(advice)
        stops.append(cell_indices(stop, shape, f"stop {number}", walls))
    return stops


def cells_at(indices: NDArray[np.integer[Any]], shape: tuple[int, ...]) -> Ints:
    """Convert flat indices to an (n, ndim) array of cells."""
    return np.stack(np.unravel_index(indices, shape), axis=-1).astype(np.int64, copy=False)


def cell_at(index: int, shape: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(map(int, np.unravel_index(index, shape)))


def indices_of(cells: Ints, shape: tuple[int, ...]) -> Indices:
    """Convert an (n, ndim) array of cells to flat indices, without checking them."""
    indices = cells[:, 0]
    for axis in range(1, len(shape)):
        indices = indices * shape[axis] + cells[:, axis]
    return indices.astype(np.int32)


def cell_array(cells: object, ndim: int, role: str) -> NDArray[Any]:
    if isinstance(cells, np.ndarray) and cells.ndim:
        # Otherwise the hidden values of a masked array would be read as cells.
        if hasattr(cells, "mask") and np.ma.is_masked(cells):
            raise CellError(f"{role} is a masked array; give the masked entries a value with .filled(...)")
        return np.asarray(cells)
    if isinstance(cells, Mapping):
        cells = cells.keys()
    # The numbers in a set have no order, so they cannot be a cell.
    if not is_list(cells) or (isinstance(cells, Set) and any(isinstance(item, int | np.integer) for item in cells)):
        raise CellError(f"{role} must be a cell like {(0,) * ndim}, or several, not {shown(cells)}")
    _refuse_nonzero(cells, ndim, role)
    try:
        if hasattr(cells, "__array__"):
            return np.asarray(cells)
        listed = sorted(cells) if isinstance(cells, Set) and not isinstance(cells, KeysView) else list(cells)
        array = np.array(listed)
        # NumPy makes floats of a mix of signed and unsigned integers.
        return np.array(listed, object) if array.dtype.kind == "f" else array
    except (TypeError, ValueError, OverflowError):
        raise CellError(f"every cell of {role} must have {ndim} whole numbers") from None


def _refuse_nonzero(cells: object, ndim: int, role: str) -> None:
    if (
        isinstance(cells, tuple)
        and len(cells) == ndim
        and all(isinstance(axis, np.ndarray) and axis.ndim == 1 for axis in cells)
    ):
        raise CellError(
            f"{role} is a tuple of arrays, as np.nonzero and np.where return; use np.argwhere(mask), "
            "the mask itself, or a list of cells"
        )


def _as_points(array: NDArray[Any], shape: tuple[int, ...], role: str) -> NDArray[Any]:
    if array.ndim > 2 or array.shape[-1] != len(shape):
        hint = "; a mask must have the dtype bool" if array.shape == shape else ""
        raise CellError(f"every cell of {role} must have {len(shape)} whole numbers{hint}")
    points = array.reshape(-1, len(shape))
    if points.dtype.kind not in "iu":
        for point in points:
            if not all(map(is_integer, point)):
                raise CellError(f"{role} must be given in whole numbers, not as {shown(tuple(point.tolist()))}")
    return points


def _outside_error(point: Iterable[Any], shape: tuple[int, ...], role: str, walls: WallTest | None) -> CellError:
    cell = tuple(map(int, point))
    swapped = (*cell[:-2], cell[-1], cell[-2])
    message = f"{role} {shown(cell)} is outside the {shape_text(shape)} grid"
    if min(cell) < 0:
        message += "; negative indices do not count from the end"
    elif all(at < size for at, size in zip(swapped, shape, strict=True)) and (
        walls is None or not walls(np.array([np.ravel_multi_index(swapped, shape)]))[0]
    ):
        message += f"; cells are (row, col), and swapping them to {swapped} would be valid"
    return CellError(message)


def _wall_error(cell: tuple[int, ...], shape: tuple[int, ...], role: str, walls: WallTest) -> CellError:
    spans = [range(max(at - NEARBY, 0), min(at + NEARBY + 1, size)) for at, size in zip(cell, shape, strict=True)]
    window = np.ravel_multi_index(np.ix_(*spans), shape).ravel()
    floor = cells_at(window[~walls(window)], shape)
    nearby = tuple(floor[np.square(floor - cell).sum(axis=1).argmin()].tolist()) if len(floor) else None
    return CellError(f"{role} {shown(cell)} is on a wall", advice=[open_cell_advice(nearby)], is_on_wall=True)
