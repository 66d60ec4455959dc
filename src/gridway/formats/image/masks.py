"""Measuring and reshaping masks of pixels."""

from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from gridway.base.arrays import Indices, Ints, Mask
from gridway.grid.grid import Grid
from gridway.model.moves import MoveName

SAMPLED_LINES = 150

Level = TypeVar("Level", np.bool_, np.uint8)


class Box(NamedTuple):
    """A rectangle of pixels. `bottom` and `right` are exclusive."""

    top: int
    left: int
    bottom: int
    right: int

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    @property
    def shape(self) -> tuple[int, int]:
        return self.bottom - self.top, self.right - self.left

    def grown(self, by: int, within: tuple[int, ...]) -> "Box":
        top, left, bottom, right = self
        return Box(max(top - by, 0), max(left - by, 0), min(bottom + by, within[0]), min(right + by, within[1]))


class Widths(NamedTuple):
    """The usual widths in a maze, in pixels."""

    corridor: int
    wall: int

    @property
    def pitch(self) -> int:
        return self.corridor + self.wall


class Components:
    """The connected components of a mask. Component `n` has the label `n + 1`, and the background has 0."""

    def __init__(self, mask: Mask) -> None:
        self.labels = label(mask, "king")
        rows, cols = np.nonzero(mask)
        owners = self.labels[rows, cols] - 1
        self.areas = np.bincount(owners)
        firsts = np.full((2, len(self.areas)), mask.size)
        lasts = np.zeros_like(firsts)
        for axis, places in enumerate((rows, cols)):
            np.minimum.at(firsts[axis], owners, places)
            np.maximum.at(lasts[axis], owners, places + 1)
        self.firsts: Ints = firsts.T
        self.lasts: Ints = lasts.T
        self.shapes = self.lasts - self.firsts
        self.lengths = self.shapes.max(axis=1)

    def box(self, components: Mask | list[int]) -> Box:
        return Box(*self.firsts[components].min(axis=0).tolist(), *self.lasts[components].max(axis=0).tolist())

    def cells(self, component: int) -> Ints:
        box = self.box([component])
        return np.argwhere(self.labels[box.slices] == component + 1) + box[:2]

    def mask(self, chosen: Mask) -> Mask:
        return np.append(False, chosen)[self.labels]

    def distances(self, box: Box) -> Ints:
        """Return the number of rows or columns between each component's box and `box`; negative if they overlap."""
        apart: Ints = np.maximum(self.firsts - box[2:], box[:2] - self.lasts).max(axis=1)
        return apart

    def within(self, box: Box) -> Mask:
        return np.asarray(((self.firsts >= box[:2]) & (self.lasts <= box[2:])).all(axis=1))


def label(mask: Mask, moves: MoveName = "orthogonal") -> Indices:
    return Grid(walls=~mask, moves=moves).regions()


def bounds(mask: Mask) -> Box | None:
    rows, cols = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    return Box(int(rows[0]), int(cols[0]), int(rows[-1]) + 1, int(cols[-1]) + 1) if len(rows) else None


def dilate_orthogonally(mask: Mask) -> Mask:
    """Dilate a mask by one orthogonal step. Pixels outside the picture count as set."""
    around = np.pad(mask, 1, constant_values=True)
    return mask | around[:-2, 1:-1] | around[2:, 1:-1] | around[1:-1, :-2] | around[1:-1, 2:]


def dilate(mask: NDArray[Level], by: int) -> NDArray[Level]:
    """Dilate a mask by `by` rows and columns. For grey levels, this is a maximum filter."""
    grown = mask.copy()
    for lines in (grown, grown.T):
        reach = 0
        while reach < by:
            step = min(reach + 1, by - reach)
            np.maximum(lines[step:], lines[:-step], out=lines[step:])
            np.maximum(lines[:-step], lines[step:], out=lines[:-step])
            reach += step
    return grown


def closed(mask: NDArray[Level], reach: int) -> NDArray[Level]:
    """The morphological closing, which fills gaps up to twice the reach wide."""
    return ~dilate(~dilate(mask, reach), reach)


def middle(cells: Ints) -> Ints:
    """Return the cell that is nearest to the mean of the cells."""
    return nearest(cells, cells.mean(axis=0))


def nearest(cells: Ints, point: Ints) -> Ints:
    cell: Ints = cells[np.square(cells - point).sum(axis=1).argmin()]
    return cell


def measure_widths(ink: Mask, sampled: int = SAMPLED_LINES) -> Widths:
    """Estimate the corridor and wall widths from the short runs of floor and ink along sampled rows and columns."""
    floors, walls = [], []
    for lines in (ink, ink.T):
        sample = lines[:: len(lines) // sampled | 1]
        rows, cols = np.nonzero(sample[:, 1:] != sample[:, :-1])
        is_run = rows[1:] == rows[:-1]
        lengths, is_ink = np.diff(cols)[is_run], sample[rows, cols + 1][:-1][is_run]
        floors.append(lengths[~is_ink])
        walls.append(lengths[is_ink])
    return Widths(_short_run(np.concatenate(floors)), _short_run(np.concatenate(walls)))


def _short_run(lengths: Ints) -> int:
    """Return the 20th percentile of the lengths. Each is weighted by its square root, so specks have little effect."""
    if len(lengths) == 0:
        return 1
    lengths = np.sort(lengths)
    weights = np.sqrt(lengths).cumsum()
    return int(lengths[np.searchsorted(weights, weights[-1] / 5)])
