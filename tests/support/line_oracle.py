"""Straight lines among walls, in exact fractions. A wall is a closed square round its cell, as is all outside."""

import itertools
import math
from fractions import Fraction

import numpy as np
import oracle

HALF = Fraction(1, 2)


def is_wall(walls, cell):
    return not all(0 <= at < size for at, size in zip(cell, walls.shape, strict=True)) or walls[cell]


def cells_touching(point):
    return set(itertools.product(*({math.floor(at + HALF), math.ceil(at - HALF)} for at in point)))


def pieces(a, b):
    """Each stretch of a line between borders of cells: the point at which it begins, its middle, and its share."""
    a, b = [Fraction(at) for at in a], [Fraction(at) for at in b]
    cuts = {Fraction(0), Fraction(1)}
    for one, other in zip(a, b, strict=True):
        borders = range(math.floor(min(one, other)) - 1, math.ceil(max(one, other)) + 1) if one != other else []
        cuts |= {cut for border in borders if 0 < (cut := (border + HALF - one) / (other - one)) < 1}

    def at(share):
        return [one + share * (other - one) for one, other in zip(a, b, strict=True)]

    return [(at(begin), at((begin + end) / 2), end - begin) for begin, end in itertools.pairwise(sorted(cuts))]


def first_block(walls, a, b, thin_walls=frozenset()):
    """Return None if a line is clear, and otherwise the walls that it hits first: none if it passes between two."""
    behind = None

    def joins(cell, other):
        return math.dist(cell, other) <= 1 and frozenset([cell, other]) not in thin_walls

    for begin, middle, _ in pieces(a, b):
        ahead = {cell for cell in cells_touching(middle) if not is_wall(walls, cell)}
        if behind is not None:
            around = {cell for cell in cells_touching(begin) if not is_wall(walls, cell)}
            joined = oracle.dijkstra(
                behind, lambda cell, _, around=around: [(other, 1) for other in around if joins(cell, other)]
            )
            joined = [cell for cell, steps in joined.items() if steps < walls.ndim or not thin_walls]  # No detours.
            if not any(joins(cell, other) for cell in ahead or cells_touching(middle) for other in joined):
                return set()
        if not ahead:
            return cells_touching(middle)
        behind = ahead
    return None


def is_clear(walls, a, b, thin_walls=frozenset()):
    return first_block(walls, a, b, thin_walls) is None


def sees(walls, a, b, thin_walls=frozenset()):
    walls = walls.copy()
    walls[a] = walls[b] = False
    return is_clear(walls, a, b, thin_walls)


def line_cost(costs, a, b, spacing=1):
    length = math.hypot(*(np.subtract(b, a) * spacing))
    return sum(length * share * costs[min(cells_touching(middle))] for _, middle, share in pieces(a, b))


def shortest_length(walls, start, goal, spacing=1):
    points = itertools.product(*(np.arange(size + 1) - 0.5 for size in walls.shape))
    corners = [
        point for point in points if sum(is_wall(walls, cell) for cell in cells_touching(map(Fraction, point))) == 1
    ]

    def successors(point, _):
        others = [other for other in [*corners, goal] if is_clear(walls, point, other)]
        return (
            [(other, math.hypot(*(np.subtract(other, point) * spacing))) for other in others] if point != goal else []
        )

    return oracle.dijkstra([start], successors).get(goal, math.inf)


def lengths_between(walls, cells):
    """The shortest curves between the centres of cells, on maps too large for fractions: a whole visibility graph."""
    padded = np.pad(walls, 1, constant_values=True)
    quarters = np.array([padded[:-1, :-1], padded[:-1, 1:], padded[1:, :-1], padded[1:, 1:]])
    # In doubled coordinates, where the corners of cells are even and their centres odd.
    points = np.concatenate([2 * np.asarray(cells) + 1, 2 * np.argwhere(quarters.sum(axis=0) == 1)])
    # A line is blocked where it meets the inside of a wall, the side between two, or a point where two touch.
    solid = np.zeros(2 * np.array(padded.shape) - 1, bool)
    solid[::2, ::2], solid[1::2, ::2], solid[::2, 1::2] = (
        padded,
        padded[1:] & padded[:-1],
        padded[:, 1:] & padded[:, :-1],
    )
    solid[1::2, 1::2] = quarters[0] & quarters[3] | quarters[1] & quarters[2]
    lengths = np.full((len(points), len(points)), math.inf)
    for index, point in enumerate(points):
        for other in range(index + 1):
            low, high = np.minimum(point, points[other]), np.maximum(point, points[other])
            places = np.argwhere(solid[low[0] + 1 : high[0] + 2, low[1] + 1 : high[1] + 2]) + low
            rows, cols = span = points[other] - point
            aside = np.abs((places - point) @ (cols, -rows))
            if not ((aside == 0) | (places % 2).all(axis=1) & (aside < np.abs(span).sum())).any():
                lengths[index, other] = lengths[other, index] = math.hypot(rows, cols) / 2
    for middle in range(len(points)):
        lengths = np.minimum(lengths, lengths[:, middle, None] + lengths[middle])
    return lengths[: len(cells), : len(cells)]
