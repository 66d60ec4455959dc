"""`--any-angle`: the shortest curve from a maze's starts, through its stops, to its exits."""

import math
from itertools import pairwise

import numpy as np

from gridway.base.arrays import Floats, Ints
from gridway.base.errors import ArgumentError, LimitError
from gridway.grid.grid import Grid, engine_of
from gridway.model.polyline import Polyline
from gridway.puzzle.maze import Maze, rules_of

# Each pair of ends of a leg keeps a bound, and may need a search.
MAX_PAIRS = 250_000


def shortest_line(maze: Maze) -> Polyline | None:
    """Legs meet at cells' centres, so the best chain of shortest legs is the shortest curve.

    The best chain by lower bounds is searched, which raises bounds, until the best is one whose legs are all known.
    """
    _check_rules(maze)
    layers = [cells for cells in (maze.start, *maze.via, maze.exits) if cells is not None]
    if not all(map(len, layers)):
        return None
    legs = [Leg(maze.grid, starts, ends) for starts, ends in pairwise(layers)]
    while chain := _best_chain(legs):
        if unknown := [(leg, pair) for leg, pair in chain if pair not in leg.lines]:
            for leg, pair in unknown:
                leg.search(*pair)
        else:
            return _joined([leg.lines[pair] for leg, pair in chain])
    return None


class Leg:
    """The ways from any of some cells to any of others: the lines found so far, and a lower bound for every pair."""

    def __init__(self, grid: Grid, starts: Ints, ends: Ints) -> None:
        if len(starts) * len(ends) > MAX_PAIRS:
            raise LimitError(
                f"--any-angle compares at most {MAX_PAIRS:,} pairs of ends, and a leg has {len(starts):,} by "
                f"{len(ends):,}; choose among them with --start, --via or --goal"
            )
        self._grid, self._starts, self._ends = grid, starts, ends
        self.bounds = self._lengths(starts[:, None] - ends)
        self.lines: dict[tuple[int, int], Polyline] = {}

    def search(self, start: int, end: int) -> None:
        """Find one pair's line. By the triangle inequality, a pair in sight of it cannot be much shorter."""
        line = self._grid.any_angle(self._starts[start], self._ends[end])
        detours = self._reach(self._starts, start)[:, None] + self._reach(self._ends, end)
        if line is None:
            self.bounds[detours < math.inf] = math.inf
        else:
            self.lines[start, end] = line
            np.maximum(self.bounds, line.length - detours, out=self.bounds)

    def _reach(self, cells: Ints, one: int) -> Floats:
        """How far each cell is from one of them, or inf if it is out of sight."""
        seen = self._grid.sees(cells, np.broadcast_to(cells[one], cells.shape))
        return np.where(seen, self._lengths(cells - cells[one]), math.inf)

    def _lengths(self, offsets: Ints) -> Floats:
        lengths: Floats = np.linalg.norm(offsets * engine_of(self._grid).base.spacing, axis=-1)
        return lengths


def _best_chain(legs: list[Leg]) -> list[tuple[Leg, tuple[int, int]]]:
    """Each leg with its start and end, for the least sum of bounds. Empty if that is inf."""
    totals, choices = np.zeros(len(legs[0].bounds)), []
    for leg in legs:
        sums = totals[:, None] + leg.bounds
        choices.append(sums.argmin(axis=0))
        totals = sums.min(axis=0)
    if totals.min() == math.inf:
        return []
    chosen = [int(totals.argmin())]
    for choice in reversed(choices):
        chosen.append(int(choice[chosen[-1]]))
    return list(zip(legs, pairwise(reversed(chosen)), strict=True))


def _joined(lines: list[Polyline]) -> Polyline:
    moving = [line for line in lines if line.length] or lines[:1]
    points = np.concatenate([moving[0].points[:1], *(line.points[1:] for line in moving)])
    return Polyline(points, math.fsum(line.length for line in moving))


def _check_rules(maze: Maze) -> None:
    grid, rules, engine = maze.grid, rules_of(maze), engine_of(maze.grid)
    beyond = {
        "a 3-D grid": len(grid.shape) != 2,
        "hex moves": grid.moves.row_shift,
        "wrapped edges": any(grid.wrap),
        "--elevation": grid.elevation is not None,
        "cells whose size changes by row, as in degrees or Mercator (--spacing gives one size)": np.ndim(grid.spacing)
        > 1,
        "portals": len(engine.base.portals.costs),
        "one-way cells": grid.move_costs is not None,
        "elevation": grid.elevation is not None,
        "cells whose size depends on the row": engine.base.row_spacing is not None,
        "walls between cells": engine.terrain.thin_walls is not None,
        "cells of different costs": not engine.has_uniform_cost,
        "cells to collect": len(rules.collect),
        "keys and doors": rules.keys or rules.doors,
        "--breaks": rules.breaks,
        "--turn-cost": rules.turn_cost,
        "--facing": rules.facing is not None,
        "deadlines or fire": rules.deadlines is not None,
        "--wait": rules.wait is not None,
        "ice": rules.slides is not None,
        "opening times": rules.opens is not None,
        "hazards": rules.hazards is not None,
        "a rule of the maze's own": rules.rule is not None,
    }
    if found := [name for name, applies in beyond.items() if applies]:
        raise ArgumentError(f"--any-angle does not work with {', nor with '.join(found)}")
