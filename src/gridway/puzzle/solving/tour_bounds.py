"""The distances between points of interest from which the tour search computes its heuristic."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridway.base.arrays import Floats, Indices

START, END = 0, 1  # The other points follow these.


class PointDistances(NamedTuple):
    """Minimum costs with every door open. A required flag is located at the one point that gives it."""

    to_flag: Floats
    between_flags: Floats
    to_end: Floats
    flag_to_end: Floats


class BoundingTree(NamedTuple):
    """The branches of a tree that joins the required flags, with no distance longer than the true one."""

    beyond: NDArray[np.uint64]  # The flags on the far side of each.
    lengths: Floats
    end_side: Indices  # 1 if END is on the far side, 0 on the near side, and -1 if a route may end anywhere.


def measure_distances(
    origins: Indices, ends: Indices, costs: Floats, gives: NDArray[np.uint64], wanted: int
) -> tuple[PointDistances, BoundingTree]:
    """Compute the distances from the legs and each point's flags. The required flags must be the lowest bits."""
    distances = np.full((len(gives), len(gives)), math.inf)
    np.fill_diagonal(distances, 0)
    np.minimum.at(distances, (origins, ends), costs)
    _floyd_warshall(distances)
    key_points = [int((gives & np.uint64(1 << bit)).argmax()) for bit in range(wanted.bit_length())]
    either_way = np.minimum(distances, distances.T)
    to_flag, between = np.ascontiguousarray(distances[:, key_points]), either_way[np.ix_(key_points, key_points)]
    to_end = distances[key_points, END]
    places = [*key_points, END] if to_end.any() else key_points
    tree = _tree_within(either_way[np.ix_(places, places)], len(key_points))
    return PointDistances(to_flag, between, distances[:, END].copy(), to_end), tree


def flags_after(
    origins: Indices, ends: Indices, needs: NDArray[np.uint64], gives: NDArray[np.uint64], wanted: int
) -> NDArray[np.uint64]:
    """For each required flag, the required flags that cannot be collected without it."""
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


def _floyd_warshall(distances: Floats) -> None:
    """Replace each distance by the shortest over any other points."""
    for middle in range(len(distances)):
        np.minimum(distances, distances[:, middle, None] + distances[middle], out=distances)


def _tree_within(distances: Floats, flags: int) -> BoundingTree:
    """Gromov's tree approximation, which is exact if the distances already are those of a tree.

    The places are the flags and then, if a route must go on to it, END.
    """
    _floyd_warshall(distances)
    # Any finite gap will do for places that are not joined.
    distances = np.minimum(distances, distances.max(where=distances < math.inf, initial=0))
    depths = distances[0] if flags else np.empty(0)
    shared = (depths[:, None] + depths - distances) / 2  # How far two places' paths from the root run together.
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
    return BoundingTree(np.array(beyond, np.uint64), np.array(lengths, np.float64), np.array(end_side, np.int32))
