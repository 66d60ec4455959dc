"""The distances between points of interest from which a tour's lower bounds are made."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridway.base.arrays import Floats, Indices

START, END = 0, 1  # The other points follow these.


class Gaps(NamedTuple):
    """Least costs with every door open. A wanted flag stands for the one point that gives it."""

    to_flag: Floats
    between_flags: Floats
    to_end: Floats
    flag_to_end: Floats


class Tree(NamedTuple):
    """The branches of a tree that joins the wanted flags, with no gap longer than the true one."""

    beyond: NDArray[np.uint64]  # The flags on the far side of each.
    lengths: Floats
    end_side: Indices  # 1 if END is on the far side, 0 on the near side, and -1 if a route may end anywhere.


def measure_gaps(
    origins: Indices, ends: Indices, costs: Floats, gives: NDArray[np.uint64], wanted: int
) -> tuple[Gaps, Tree]:
    """From the legs between points, and the flags that each point gives. The wanted flags are the lowest."""
    gaps = np.full((len(gives), len(gives)), math.inf)
    np.fill_diagonal(gaps, 0)
    np.minimum.at(gaps, (origins, ends), costs)
    _take_shortcuts(gaps)
    givers = [int((gives & np.uint64(1 << bit)).argmax()) for bit in range(wanted.bit_length())]
    either_way = np.minimum(gaps, gaps.T)
    to_flag, between = np.ascontiguousarray(gaps[:, givers]), either_way[np.ix_(givers, givers)]
    to_end = gaps[givers, END]
    places = [*givers, END] if to_end.any() else givers
    tree = _tree_within(either_way[np.ix_(places, places)], len(givers))
    return Gaps(to_flag, between, gaps[:, END].copy(), to_end), tree


def flags_after(
    origins: Indices, ends: Indices, needs: NDArray[np.uint64], gives: NDArray[np.uint64], wanted: int
) -> NDArray[np.uint64]:
    """For each wanted flag, the wanted flags that cannot be had without it."""
    joined = np.zeros((len(gives), len(gives)), bool)
    joined[origins, ends] = True
    after = np.zeros(wanted.bit_length(), np.uint64)
    for bit in range(len(after)):
        reached = np.arange(len(gives)) == START
        while True:
            held = np.bitwise_or.reduce(gives[reached]) & ~np.uint64(1 << bit)
            usable = joined[reached].any(axis=0) & (needs & ~held == 0) & ~reached
            if not usable.any():
                break
            reached |= usable
        after[bit] = np.uint64(wanted) & ~held & ~np.uint64(1 << bit)
    return after


def _take_shortcuts(gaps: Floats) -> None:
    for middle in range(len(gaps)):
        np.minimum(gaps, gaps[:, middle, None] + gaps[middle], out=gaps)


def _tree_within(gaps: Floats, flags: int) -> Tree:
    """Gromov's approximation, which is exact where the gaps are those of a tree already.

    The places are the flags and then, if a route must go on to it, END.
    """
    _take_shortcuts(gaps)
    # Any finite gap will do for places that are not joined.
    gaps = np.minimum(gaps, gaps.max(where=gaps < math.inf, initial=0))
    depths = gaps[0] if flags else np.empty(0)
    shared = (depths[:, None] + depths - gaps) / 2  # How far two places' ways from the root run together.
    for middle in range(len(shared)):
        np.maximum(shared, np.minimum(shared[:, middle, None], shared[middle]), out=shared)

    beyond, lengths, end_side = [], [], []
    groups = [(np.arange(len(shared)), 0.0)] if flags else []
    while groups:
        places, stem = groups.pop()
        fork = float(shared[np.ix_(places, places)].min())
        if fork > stem:
            beyond.append(sum(1 << place for place in places.tolist() if place < flags))
            lengths.append(fork - stem)
            end_side.append(flags in places if len(shared) > flags else -1)
        while len(places):
            together = shared[places[0], places] > fork
            if together.any():
                groups.append((places[together], fork))
            places = places[1:][~together[1:]]
    return Tree(np.array(beyond, np.uint64), np.array(lengths, np.float64), np.array(end_side, np.int32))
