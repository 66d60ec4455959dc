"""`--any-angle`: the shortest curve from a maze's starts, through its stops, to its exits."""

import math
from itertools import pairwise

import numpy as np

from gridway.base.arrays import Floats, Ints
from gridway.base.errors import ArgumentError, LimitError
from gridway.grid.grid import Grid, engine_of
from gridway.model.polyline import Polyline
from gridway.puzzle.maze import Maze, rules_of

# A leg stores a lower bound for each pair of endpoints, and each pair may need a search.
MAX_PAIRS = 250_000


def shortest_line(maze: Maze) -> Polyline | None:
    """Return the shortest polyline from a start, through the stops, to an exit, or None if there is none.

    Legs meet at cell centres, so the answer is the best chain of shortest legs. Take the best chain by lower bounds
    and search its legs, which raises the bounds. Repeat until every leg of the best chain has been searched.
    """
    _check_rules(maze)
    layers = [cells for cells in (maze.start, *maze.via, maze.exits) if cells is not None]
    if not all(map(len, layers)):
        return None
    legs = [LineLeg(maze.grid, starts, ends) for starts, ends in pairwise(layers)]
    while chain := _best_chain(legs):
        if unknown := [(leg, pair) for leg, pair in chain if pair not in leg.lines]:
            for leg, pair in unknown:
                leg.search(*pair)
        else:
            return _joined([leg.lines[pair] for leg, pair in chain])
    return None


class LineLeg:
    """One leg between two sets of cells: the lines found so far, and a lower bound for every pair of endpoints."""

    def __init__(self, grid: Grid, starts: Ints, ends: Ints) -> None:
        if len(starts) * len(ends) > MAX_PAIRS:
            raise LimitError(
                f"--any-angle compares at most {MAX_PAIRS:,} pairs of endpoints, and a leg has {len(starts):,} by "
                f"{len(ends):,}; choose among them with --start, --via or --goal"
            )
        self._grid, self._starts, self._ends = grid, starts, ends
        self.bounds = self._lengths(starts[:, None] - ends)
        self.lines: dict[tuple[int, int], Polyline] = {}

    def search(self, start: int, end: int) -> None:
        """Find the line for one pair. By the triangle inequality, this also bounds the pairs that can see its ends."""
        line = self._grid.any_angle(self._starts[start], self._ends[end])
        detours = self._sight_distances(self._starts, start)[:, None] + self._sight_distances(self._ends, end)
        if line is None:
            self.bounds[detours < math.inf] = math.inf
        else:
            self.lines[start, end] = line
            np.maximum(self.bounds, line.length - detours, out=self.bounds)

    def _sight_distances(self, cells: Ints, index: int) -> Floats:
        """Return each cell's distance from `cells[index]`, or inf if there is no line of sight."""
        seen = self._grid.sees(cells, np.broadcast_to(cells[index], cells.shape))
        return np.where(seen, self._lengths(cells - cells[index]), math.inf)

    def _lengths(self, offsets: Ints) -> Floats:
        lengths: Floats = np.linalg.norm(offsets * engine_of(self._grid).base.spacing, axis=-1)
        return lengths


def _best_chain(legs: list[LineLeg]) -> list[tuple[LineLeg, tuple[int, int]]]:
    """Return each leg with the start and end that minimise the sum of bounds, or an empty list if that is inf."""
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
    size_varies = np.ndim(grid.spacing) > 1 or engine.base.row_spacing is not None
    unsupported = {
        "a 3-D grid": len(grid.shape) != 2,
        "hex moves": grid.moves.row_shift,
        "wrapped edges": any(grid.wrap),
        "--elevation": grid.elevation is not None,
        "cells whose size changes by row, as in degrees or Mercator (--spacing gives one size)": size_varies,
        "portals": len(engine.base.portals.costs),
        "one-way cells": grid.move_costs is not None,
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
        "a custom Rule": rules.rule is not None,
    }
    if found := [name for name, applies in unsupported.items() if applies]:
        raise ArgumentError(f"--any-angle does not work with {', nor with '.join(found)}")
