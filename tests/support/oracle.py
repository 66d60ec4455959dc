"""The rules of gridway, written as plainly as possible. This shares no code with the product."""

import heapq
import itertools
import math
import operator
import pickle
from dataclasses import dataclass, field
from functools import cache, lru_cache

import numpy as np

CLOCKWISE = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)]
HEX_EVEN = [(0, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0)]
HEX_ODD = [(0, 1), (-1, 1), (-1, 0), (0, -1), (1, 0), (1, 1)]


@cache
def named_moves(name, ndim):
    """(offset, length) pairs in the documented order."""
    around = CLOCKWISE if ndim == 2 else [d for d in itertools.product([-1, 0, 1], repeat=3) if any(d)]
    jumps = [d for d in itertools.product(range(-2, 3), repeat=ndim) if sum(x * x for x in d) == 5]
    return {
        "orthogonal": [(d, 1) for d in around if math.hypot(*d) == 1],
        "king": [(d, 1) for d in around],
        "octile": [(d, math.hypot(*d)) for d in around],
        "knight": [(d, 1) for d in jumps],
        "hex": [(d, 1) for d in HEX_EVEN],
        "sixteen": [(d, math.hypot(*d)) for d in around + jumps],
    }[name]


@cache
def cells_beside(offset):
    """The offsets of the cells that a diagonal move passes between."""
    return [d for d in itertools.product(*[{0, step} for step in offset]) if any(d) and d != offset]


@cache
def staircases(offset):
    """Each way to make a short move along one axis at a time, as the offsets of its cells."""
    if not any(offset):
        return [[offset]]
    earlier = [(*offset[:axis], 0, *offset[axis + 1 :]) for axis, step in enumerate(offset) if step]
    return [[*way, offset] for before in earlier for way in staircases(before)]


@cache
def under_line(offset):
    """The share of a move's line that lies in each cell, found by sampling it."""
    samples = [tuple(round(step * (at + 0.5) / 8) for step in offset) for at in range(8)]
    return {cell: samples.count(cell) / 8 for cell in samples}


@dataclass
class World:
    """What a Grid is made from. `moves` is a name or a list of (offset, length)."""

    walls: np.ndarray
    costs: np.ndarray | None = None
    moves: str | list = "orthogonal"
    move_costs: np.ndarray | None = None
    wrap: tuple = (False, False, False)
    portals: list = field(default_factory=list)
    charge: str = "entered"
    spacing: tuple | None = None
    corners: str | None = None
    thin_walls: frozenset = frozenset()  # Of frozensets of two cells.
    row_spacing: tuple | None = None  # Each row's height, and each row's width.
    elevation: np.ndarray | None = None
    max_slope: float | None = None

    def cells(self):
        return list(itertools.product(*map(range, self.walls.shape)))

    def open_cells(self):
        return [cell for cell in self.cells() if not self.is_wall(cell)]

    def is_wall(self, cell):
        if self.elevation is not None and math.isnan(self.elevation.item(cell)):
            return True
        return bool(self.walls.item(cell)) or (self.costs is not None and self.costs.item(cell) == math.inf)

    def entry_cost(self, cell):
        return 1 if self.costs is None or self.costs.item(cell) == math.inf else self.costs.item(cell)

    def move_list(self):
        return named_moves(self.moves, self.walls.ndim) if isinstance(self.moves, str) else self.moves

    def shift(self, cell, offset):
        """The cell at an offset, or None off the edge."""
        target = ()
        for axis, size in enumerate(self.walls.shape):
            at = cell[axis] + offset[axis]
            if not (0 <= at < size or self.wrap[axis]):
                return None
            target += (at % size,)
        return target

    def corner_rule(self):
        return self.corners or ("never" if self.moves in ("octile", "sixteen") else "always")

    def needed(self, offset):
        """The offsets, endpoints excluded, of the cells that a move needs open whichever way it goes."""
        if max(map(abs, offset)) > 1:
            return [d for d in under_line(offset) if any(d) and d != offset] if self.moves == "sixteen" else []
        return cells_beside(offset) if self.corner_rule() == "never" else []

    def can_pass(self, cell, offset, is_closed):
        """Return True if nothing between a move's endpoints blocks it."""
        rule, is_long = self.corner_rule(), max(map(abs, offset)) > 1
        if not (self.thin_walls or rule == "one"):
            return not any(self.is_wall(at := self.shift(cell, d)) or is_closed(at) for d in self.needed(offset))
        if is_long and self.moves != "sixteen":
            return True

        def is_open(way):
            cells = [self.shift(cell, d) for d in way]
            if (is_long or rule != "always") and any(self.is_wall(at) or is_closed(at) for at in cells[1:-1]):
                return False
            return self.thin_walls.isdisjoint(map(frozenset, itertools.pairwise(cells)))

        ways = [[(0, 0), offset]] if self.moves == "hex" else [under_line(offset)] if is_long else staircases(offset)
        return (all if rule == "never" else any)(map(is_open, ways))

    def sides(self):
        """Every pair of cells that share a side."""
        flat = World(self.walls, moves="hex" if self.moves == "hex" else "orthogonal", wrap=self.wrap)
        return [(cell, other) for cell in self.cells() for other, _, _ in flat.steps(cell) if cell < other]

    def rate(self, cell, offset):
        if self.charge == "entered":
            return self.entry_cost(self.shift(cell, offset))
        return sum(share * self.entry_cost(self.shift(cell, d)) for d, share in under_line(offset).items())

    def run(self, cell, offset):
        """A move's length on level ground."""
        if not self.row_spacing:
            return 1 if self.moves == "hex" else math.hypot(*self.place(offset))
        heights, widths = self.row_spacing
        rows = [(cell[0] + down) % len(heights) for down in range(min(offset[0], 0), max(offset[0], 0) + 1)]
        width = sum(share * widths[self.shift(cell, d)[0]] for d, share in under_line(offset).items())
        return math.hypot(sum(heights[a] + heights[b] for a, b in itertools.pairwise(rows)) / 2, width * offset[1])

    def slope_factor(self, cell, offset):
        """Tobler's factor, or None if the move is too steep."""
        first, *passed, last = (float(self.elevation.item(self.shift(cell, d))) for d in under_line(offset))
        profile = [first, sum(passed) / 2, last] if passed else [first, last]
        run = self.run(cell, offset) / (len(profile) - 1)
        slopes = [(after - before) / run for before, after in itertools.pairwise(profile)]
        if not all(abs(slope) <= (math.inf if self.max_slope is None else self.max_slope) for slope in slopes):
            return None
        return sum(math.exp(3.5 * (abs(min(max(slope, -100), 100) + 0.05) - 0.05)) for slope in slopes) / len(slopes)

    def steps(self, cell, is_closed=lambda cell: False):
        """Each (target, cost, move) from a cell, onto walls too. A portal's move is None."""
        for move, (offset, length) in enumerate(self.move_list()):
            if self.moves == "hex" and cell[0] % 2:
                offset = HEX_ODD[move]
            if self.spacing:
                length = math.hypot(*self.place(offset))
            if self.move_costs is not None:
                length = self.move_costs.item(*cell, move)
            target = self.shift(cell, offset)
            if target is None or length == math.inf:
                continue
            if self.row_spacing:
                length = self.run(cell, offset)
            if self.elevation is not None:
                if (factor := self.slope_factor(cell, offset)) is None:
                    continue
                length *= factor
            if self.can_pass(cell, offset, is_closed):
                yield target, length * self.rate(cell, offset), move
        for entrance, target, step_cost in self.portals:
            if entrance == cell:
                yield target, step_cost, None

    def open_steps(self, cell):
        return [(target, step_cost) for target, step_cost, _ in self.steps(cell) if not self.is_wall(target)]

    def place(self, cell):
        """Where a cell's centre is in space."""
        if self.spacing:
            return tuple(map(operator.mul, cell, self.spacing))
        return (cell[0] * math.sqrt(3) / 2, cell[1] + cell[0] % 2 / 2) if self.moves == "hex" else cell

    def clearance(self, cell):
        """The distance to the nearest centre of a wall or of a thin wall."""
        flat = World(self.walls, moves="hex" if self.moves == "hex" else "orthogonal", wrap=self.wrap)
        centres = [self.place(other) for other in self.cells() if self.is_wall(other)]
        for one in {end for pair in self.thin_walls for end in pair}:
            for other, _, move in flat.steps(one):
                offset = HEX_ODD[move] if self.moves == "hex" and one[0] % 2 else flat.move_list()[move][0]
                if frozenset([one, other]) in self.thin_walls:
                    centres.append(np.add(self.place(one), self.place(np.add(one, offset))) / 2)
        wraps_by = [
            (-size, 0, size) if wraps else (0,) for size, wraps in zip(self.walls.shape, self.wrap, strict=False)
        ]
        images = [self.place(np.add(cell, lap)) for lap in itertools.product(*wraps_by)]
        return min([math.dist(image, centre) for image in images for centre in centres], default=math.inf)

    def gap(self, one, other):
        """The straight-line distance, round wrapped edges too."""
        wraps_by = [
            (-size, 0, size) if wraps else (0,) for size, wraps in zip(self.walls.shape, self.wrap, strict=False)
        ]
        images = [tuple(map(operator.add, other, lap)) for lap in itertools.product(*wraps_by)]
        return min(math.dist(self.place(one), self.place(image)) for image in images)


def cached_steps(world):
    """`world.open_steps`, with a cache. Tests change worlds in place, so the cache's key is their content."""
    return _steps_of(pickle.dumps(world))


@lru_cache(8)
def _steps_of(pickled):
    return cache(pickle.loads(pickled).open_steps)


def dijkstra(starts, successors):
    """The lowest cost of every state that can be reached. `successors` takes a state and its cost."""
    best, order = {}, itertools.count()
    heap = [(0, next(order), start) for start in starts]
    while heap:
        cost, _, state = heapq.heappop(heap)
        if state not in best:
            best[state] = cost
            for after, step_cost in successors(state, cost):
                if after not in best:
                    heapq.heappush(heap, (cost + step_cost, next(order), after))
    return best


def distances(world, starts, via=()):
    """The cost of each cell that can be reached after all the stops."""
    open_steps = cached_steps(world)

    def successors(state, _):
        cell, done = state
        if done < len(via) and cell in via[done]:
            yield (cell, done + 1), 0
        for target, step_cost in open_steps(cell):
            yield (target, done), step_cost

    best = dijkstra([(start, 0) for start in starts], successors)
    return {cell: cost for (cell, done), cost in best.items() if done == len(via)}


def distances_to(world, goals):
    """The cost from each cell that can reach a goal."""
    arrivals = {cell: [] for cell in world.open_cells()}
    open_steps = cached_steps(world)
    for cell in arrivals:
        for target, step_cost in open_steps(cell):
            arrivals[target].append((cell, step_cost))
    return dijkstra(goals, lambda cell, _: arrivals[cell])


def distance(world, starts, goals, via=()):
    found = distances(world, starts, via)
    return min([found.get(goal, math.inf) for goal in goals], default=math.inf)


def walk(world, cells):
    """The cost of a route, added up step by step. An illegal step fails the test."""
    total, open_steps = 0, cached_steps(world)
    for here, there in itertools.pairwise(map(tuple, np.asarray(cells).tolist())):
        step_costs = [step_cost for target, step_cost in open_steps(here) if target == there]
        assert step_costs, f"no step leads from {here} to {there}"
        total += min(step_costs)
    return total


def same(got, expected):
    """Compare exactly for whole numbers, and otherwise within a relative 1e-9."""
    return got == expected if isinstance(expected, int) else math.isclose(got, expected, rel_tol=1e-9)
