"""Placing doors, keys, a lever and a barrier on any plan.

A cell's progress is the greatest d for which it is joined to the exit by cells at least d steps from the start. The
cells whose distance and progress are both d form a gate: shut it, and exactly the cells of less progress can still be
reached. So a key of less progress than its door can always be fetched, and the door can never be walked round.

Only distances are used, never a route, so that the choice among tied routes cannot change a seed's maze.
"""

from itertools import pairwise

import numpy as np

from gridway._kernels.carving import RandomStream, progress
from gridway.base.arrays import Ints, Mask
from gridway.base.errors import ArgumentError
from gridway.base.wording import counted
from gridway.generate._plan import FloorPlan
from gridway.grid.grid import Grid
from gridway.model.cells import cells_at
from gridway.puzzle.maze import Maze
from gridway.puzzle.text.characters import KEY_LETTERS


def furnished(plan: FloorPlan, random: RandomStream, *, lever: bool, keys: int, solvable: bool) -> Maze:
    grid = Grid(walls=plan.walls)
    if solvable and not lever and not keys:
        return Maze(grid, plan.start, plan.exit)
    site = Site(plan, grid, random)
    levels = site.gate_levels(keys + (not solvable))
    gates = [site.take_gate(level) for level in levels]
    zones = zip(KEY_LETTERS[:keys], pairwise([0, *levels]), strict=False)
    hidden = {name: site.take_nook(low, high) for name, (low, high) in zones}
    via = [site.take_nook(0, site.length + 1)] if lever else []
    if not solvable:
        grid = grid.edit(block=gates.pop())
    return Maze(grid, plan.start, plan.exit, via=via, keys=hidden, doors=dict(zip(hidden, gates, strict=True)))


class Site:
    """A plan's floor, surveyed from the start, with the cells that are still free."""

    def __init__(self, plan: FloorPlan, grid: Grid, random: RandomStream) -> None:
        self.shape, self.random = grid.shape, random
        steps = grid.field(plan.start).distance.ravel()
        distance = np.where(steps < np.inf, steps, -1).astype(np.int32)
        goal = int(np.ravel_multi_index(plan.exit, self.shape))
        self.length = int(distance[goal])
        self.progress = progress(distance, self.shape[1], goal)
        self.detour = distance - self.progress
        self.is_free = distance > 0
        self.is_free[goal] = False
        self.is_gate = self.is_free & (self.detour == 0)
        self.is_dead_end = _dead_ends(plan.walls).ravel()

    def gate_levels(self, count: int) -> list[int]:
        """Cut the route into equal stretches, and take the narrowest gate about the middle of each."""
        if self.length <= 2 * count:
            raise self._too_small()
        widths = np.bincount(self.progress[self.is_gate], minlength=self.length)
        levels = []
        for stretch in range(count):
            # The first level of each stretch is left for the key.
            low, high = (1 + part * (self.length - 1) // count for part in (stretch, stretch + 1))
            margin = (high - low) // 4
            choices = np.arange(low + 1 + margin, high - margin)
            levels.append(self._any_of(choices[widths[choices] == widths[choices].min()]))
        return levels

    def take_gate(self, level: int) -> Ints:
        return self._take(np.flatnonzero(self.is_gate & (self.progress == level)))

    def take_nook(self, low: int, high: int) -> Ints:
        """A cell between two gates that is well off the route, in a dead end if there is one."""
        cells = np.flatnonzero(self.is_free & (self.progress >= low) & (self.progress < high))
        if len(cells) == 0:
            raise self._too_small()
        cells = cells[2 * self.detour[cells] >= self.detour[cells].max()]
        if self.is_dead_end[cells].any():
            cells = cells[self.is_dead_end[cells]]
        return self._take(np.array([self._any_of(cells)]))

    def _any_of(self, values: Ints) -> int:
        return int(values[self.random.below(len(values))])

    def _take(self, cells: Ints) -> Ints:
        self.is_free[cells] = False
        return cells_at(cells.astype(np.int32), self.shape)

    def _too_small(self) -> ArgumentError:
        route = counted(self.length, "step")
        return ArgumentError(f"a route of {route} is too short to hold all that was asked for; make the maze larger")


def _dead_ends(walls: Mask) -> Mask:
    counts = walls.view(np.uint8)
    return np.pad(counts[:-2, 1:-1] + counts[2:, 1:-1] + counts[1:-1, :-2] + counts[1:-1, 2:] == 3, 1)
