"""Fleets by brute force, and a checker of plans. It reads a grid's public attributes and shares no code with it."""

import heapq
import itertools
import math
from functools import lru_cache

import oracle


@lru_cache(4)
def _world_of(grid):
    thin_walls = frozenset(frozenset(map(tuple, pair)) for pair in grid.thin_walls.tolist())
    return oracle.World(
        grid.walls, moves=grid.moves.name, wrap=grid.wrap, corners=grid.moves.corners, thin_walls=thin_walls
    )


def steps_from(grid, cell):
    """The cells that an agent may be on a tick later, its own included."""

    def shifted(offset):
        moved = [at + by for at, by in zip(cell, offset, strict=True)]
        moved = tuple(at % size if wraps else at for at, size, wraps in zip(moved, grid.shape, grid.wrap, strict=True))
        inside = all(0 <= at < size for at, size in zip(moved, grid.shape, strict=True))
        return moved if inside and not grid.walls[moved] else None

    found = {cell}
    for move, offset in enumerate(grid.moves.offsets):
        if grid.moves.name == "hex" and cell[0] % 2 and offset[0]:
            offset = (offset[0], offset[1] + 1)
        if grid.move_costs is not None and grid.move_costs[(*cell, move)] == math.inf:
            continue
        if shifted(offset) and _world_of(grid).can_pass(cell, offset, lambda cell: False):
            found.add(shifted(offset))
    return sorted(found - {None})


def halfway(grid, here, there):
    """Where a step to a touching square cell is at half time, in half cells. None for any other step."""
    if here == there or grid.moves.name == "hex":
        return None
    point = []
    for a, b, size, wraps in zip(here, there, grid.shape, grid.wrap, strict=True):
        if abs(a - b) <= 1:
            point.append(a + b)
        elif wraps and abs(a - b) == size - 1:
            point.append(-1)
        else:
            return None
    return tuple(point)


def collide(grid, before, after):
    """Whether any two agents share a cell, swap or cross as all go from `before` to `after`."""
    steps = {(here, there) for here, there in zip(before, after, strict=True) if here != there}
    points = [point for step in steps if (point := halfway(grid, *step))]
    return len(set(after)) < len(after) or any(step[::-1] in steps for step in steps) or len(set(points)) < len(points)


def as_tuples(cells):
    return [tuple(map(int, cell)) for cell in cells]


def arrival(route):
    return max((tick for tick in range(1, len(route)) if route[tick] != route[tick - 1]), default=0)


def checked_cost(grid, starts, goals, cells):
    """Re-walk routes of one length, and return the sum of their last arrivals."""
    routes = [as_tuples(route) for route in cells]
    assert [route[0] for route in routes] == as_tuples(starts)
    assert [route[-1] for route in routes] == as_tuples(goals)
    for here, there in {step for route in routes for step in itertools.pairwise(route)}:
        assert there in steps_from(grid, here), (here, there)
    for tick, (before, after) in enumerate(itertools.pairwise(zip(*routes, strict=True)), 1):
        assert not collide(grid, before, after), f"a collision at tick {tick}"
    return sum(map(arrival, routes))


def least_cost(grid, starts, goals):
    """The least sum of last arrivals, or None. A state is everyone's cell, and who has stopped for good."""
    starts, goals = tuple(as_tuples(starts)), tuple(as_tuples(goals))
    options = {cell: steps_from(grid, cell) for cell in itertools.product(*map(range, grid.shape))}
    queue, seen = [(0, starts, (False,) * len(starts))], set()
    while queue:
        cost, cells, stopped = heapq.heappop(queue)
        if cells == goals:
            return cost
        if (cells, stopped) in seen:
            continue
        seen.add((cells, stopped))
        for agent, cell in enumerate(cells):
            if cell == goals[agent] and not stopped[agent]:
                heapq.heappush(queue, (cost, cells, (*stopped[:agent], True, *stopped[agent + 1 :])))
        choices = [[cell] if stays else options[cell] for cell, stays in zip(cells, stopped, strict=True)]
        for after in itertools.product(*choices):
            if (after, stopped) not in seen and not collide(grid, cells, after):
                heapq.heappush(queue, (cost + stopped.count(False), after, stopped))
    return None


def is_clear(grid, routes, tick, here, there):
    """Whether one more agent may step so, arriving at this tick. The routes need not avoid one another."""
    others = [(route[min(max(tick - 1, 0), len(route) - 1)], route[min(tick, len(route) - 1)]) for route in routes]
    return not any(collide(grid, (here, before), (there, after)) for before, after in others)


def least_ticks_among(grid, start, goal, routes):
    """The first tick from which one more agent can stay on its goal, or None."""
    routes = [as_tuples(route) for route in routes]
    end = max(map(len, routes), default=0)
    cells = {start} if all(route[0] != start for route in routes) else set()
    for tick in range(end + math.prod(grid.shape) + 1):
        if goal in cells and all(goal not in route[min(tick, len(route) - 1) :] for route in routes):
            return tick
        cells = {
            there for here in cells for there in steps_from(grid, here) if is_clear(grid, routes, tick + 1, here, there)
        }
    return None
