"""Places doors, keys, a lever and a barrier on any floor plan.

A cell's progress is the greatest d for which it is connected to the exit by cells at least d steps from the start. The
cells whose distance and progress are both d form a gate. If the gate is closed, exactly the cells of smaller progress
can still be reached. So a key of smaller progress than its door is always reachable, and no route avoids the door.

Only distances are used, never a route, so the choice among tied routes cannot change the maze that a seed gives.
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


def build_maze(plan: FloorPlan, random: RandomStream, *, lever: bool, keys: int, solvable: bool) -> Maze:
    grid = Grid(walls=plan.walls)
    if solvable and not lever and not keys:
        return Maze(grid, plan.start, plan.exit)
    placer = Placer(plan, grid, random)
    levels = placer.gate_levels(keys + (not solvable))
    gates = [placer.take_gate(level) for level in levels]
    zones = zip(KEY_LETTERS[:keys], pairwise([0, *levels]), strict=False)
    key_cells = {name: placer.take_remote_cell(low, high) for name, (low, high) in zones}
    via = [placer.take_remote_cell(0, placer.length + 1)] if lever else []
    if not solvable:
        grid = grid.edit(block=gates.pop())
    return Maze(grid, plan.start, plan.exit, via=via, keys=key_cells, doors=dict(zip(key_cells, gates, strict=True)))


class Placer:
    """Chooses cells for gates, keys and the lever, and records which cells are still free."""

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
        """Divide the route into equal sections, and choose the narrowest gate near the middle of each."""
        if self.length <= 2 * count:
            raise self._too_small()
        widths = np.bincount(self.progress[self.is_gate], minlength=self.length)
        levels = []
        for section in range(count):
            # The first level of each section is left for the key.
            low, high = (1 + part * (self.length - 1) // count for part in (section, section + 1))
            margin = (high - low) // 4
            choices = np.arange(low + 1 + margin, high - margin)
            levels.append(self._choose(choices[widths[choices] == widths[choices].min()]))
        return levels

    def take_gate(self, level: int) -> Ints:
        return self._take(np.flatnonzero(self.is_gate & (self.progress == level)))

    def take_remote_cell(self, low: int, high: int) -> Ints:
        """Take a cell between two gates that is far from the route, in a dead end if there is one."""
        cells = np.flatnonzero(self.is_free & (self.progress >= low) & (self.progress < high))
        if len(cells) == 0:
            raise self._too_small()
        cells = cells[2 * self.detour[cells] >= self.detour[cells].max()]
        if self.is_dead_end[cells].any():
            cells = cells[self.is_dead_end[cells]]
        return self._take(np.array([self._choose(cells)]))

    def _choose(self, values: Ints) -> int:
        return int(values[self.random.below(len(values))])

    def _take(self, cells: Ints) -> Ints:
        self.is_free[cells] = False
        return cells_at(cells.astype(np.int32), self.shape)

    def _too_small(self) -> ArgumentError:
        route = counted(self.length, "step")
        return ArgumentError(f"a route of {route} is too short for the keys, lever or barrier; make the maze larger")


def _dead_ends(walls: Mask) -> Mask:
    counts = walls.view(np.uint8)
    return np.pad(counts[:-2, 1:-1] + counts[2:, 1:-1] + counts[1:-1, :-2] + counts[1:-1, 2:] == 3, 1)
