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
    """A rectangle of pixels, which stops short of `bottom` and `right`."""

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


class Gauge(NamedTuple):
    """The usual widths in a maze, in pixels."""

    corridor: int
    wall: int

    @property
    def pitch(self) -> int:
        return self.corridor + self.wall


class Pieces:
    """The joined parts of a mask. Piece `n` has the label `n + 1`, and the label 0 is the rest."""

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

    def box(self, pieces: Mask | list[int]) -> Box:
        return Box(*self.firsts[pieces].min(axis=0).tolist(), *self.lasts[pieces].max(axis=0).tolist())

    def cells(self, piece: int) -> Ints:
        box = self.box([piece])
        return np.argwhere(self.labels[box.slices] == piece + 1) + box[:2]

    def mask(self, chosen: Mask) -> Mask:
        return np.append(False, chosen)[self.labels]

    def distances(self, box: Box) -> Ints:
        """How many rows or columns lie between each piece's box and another; below 0 if they overlap."""
        apart: Ints = np.maximum(self.firsts - box[2:], box[:2] - self.lasts).max(axis=1)
        return apart

    def within(self, box: Box) -> Mask:
        return np.asarray(((self.firsts >= box[:2]) & (self.lasts <= box[2:])).all(axis=1))


def label(mask: Mask, moves: MoveName = "orthogonal") -> Indices:
    return Grid(walls=~mask, moves=moves).regions()


def bounds(mask: Mask) -> Box | None:
    rows, cols = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    return Box(int(rows[0]), int(cols[0]), int(rows[-1]) + 1, int(cols[-1]) + 1) if len(rows) else None


def beside(mask: Mask) -> Mask:
    """Every pixel that is in the mask or shares a side with it or with the picture."""
    around = np.pad(mask, 1, constant_values=True)
    return mask | around[:-2, 1:-1] | around[2:, 1:-1] | around[1:-1, :-2] | around[1:-1, 2:]


def grow(mask: NDArray[Level], by: int) -> NDArray[Level]:
    """Every pixel within some rows and columns of the mask. Of greys, the greatest within that reach."""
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
    return ~grow(~grow(mask, reach), reach)


def middle(cells: Ints) -> Ints:
    """The one of some cells that is nearest their mean."""
    return nearest(cells, cells.mean(axis=0))


def nearest(cells: Ints, point: Ints) -> Ints:
    cell: Ints = cells[np.square(cells - point).sum(axis=1).argmin()]
    return cell


def gauge(ink: Mask, sampled: int = SAMPLED_LINES) -> Gauge:
    """Measure runs of floor and of ink along some rows and columns. The short ones cross a corridor or a wall."""
    floors, walls = [], []
    for lines in (ink, ink.T):
        sample = lines[:: len(lines) // sampled | 1]
        rows, cols = np.nonzero(sample[:, 1:] != sample[:, :-1])
        is_run = rows[1:] == rows[:-1]
        lengths, is_ink = np.diff(cols)[is_run], sample[rows, cols + 1][:-1][is_run]
        floors.append(lengths[~is_ink])
        walls.append(lengths[is_ink])
    return Gauge(_short_run(np.concatenate(floors)), _short_run(np.concatenate(walls)))


def _short_run(lengths: Ints) -> int:
    """A length that is short among these. Each counts by its square root, so that specks count for little."""
    if len(lengths) == 0:
        return 1
    lengths = np.sort(lengths)
    weights = np.sqrt(lengths).cumsum()
    return int(lengths[np.searchsorted(weights, weights[-1] / 5)])
