"""The rules of a maze, as a plain search over everything that a walker could remember."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import oracle


class Walker(NamedTuple):
    cell: tuple
    heading: tuple | None
    stops: int = 0
    collected: frozenset = frozenset()
    keys: frozenset = frozenset()
    broken: int = 0


@dataclass
class Puzzle:
    world: oracle.World
    start: list
    exits: list | None
    via: list = field(default_factory=list)
    collect: list = field(default_factory=list)
    keys: dict = field(default_factory=dict)
    doors: dict = field(default_factory=dict)
    breaks: int = 0
    turn_cost: float = 0
    facing: tuple | None = None
    deadlines: np.ndarray | None = None
    opens: np.ndarray | None = None

    def delay(self, cell, target, cost):
        """The wait before a step, or inf if the walker cannot stay that long."""
        begin = cost if self.opens is None else max(cost, self.opens[target])
        return begin - cost if self.in_time(cell, begin) else math.inf

    def in_time(self, cell, cost):
        deadline = math.inf if self.deadlines is None else self.deadlines[cell]
        return cost < deadline and not (math.isclose(cost, deadline, rel_tol=1e-9) and deadline - cost <= 0.25)

    def arrive(self, walker, cell):
        stops = walker.stops
        while stops < len(self.via) and cell in self.via[stops]:
            stops += 1
        return Walker(
            cell=cell,
            heading=walker.heading,
            stops=stops,
            collected=walker.collected | ({cell} & set(self.collect)),
            keys=walker.keys | {name for name, cells in self.keys.items() if cell in cells},
            broken=walker.broken + self.world.is_wall(cell),
        )

    def cost_of_turn(self, before, after):
        if before is None:
            return 0
        one, other = self.world.place(before), self.world.place(after)
        cosine = sum(a * b for a, b in zip(one, other, strict=True)) / math.hypot(*one) / math.hypot(*other)
        return self.turn_cost * math.acos(round(cosine, 14)) / (math.pi / 2)

    def successors(self, walker, cost):
        def is_closed(cell):
            return any(cell in cells and name not in walker.keys for name, cells in self.doors.items())

        for target, step_cost, move in self.world.steps(walker.cell, is_closed):
            if is_closed(target) or walker.broken + self.world.is_wall(target) > self.breaks:
                continue
            after = self.arrive(walker, target)
            if move is not None and self.turn_cost:
                after = after._replace(heading=self.world.move_list()[move][0])
                step_cost += self.cost_of_turn(walker.heading, after.heading)
            step_cost += self.delay(walker.cell, target, cost)
            if self.in_time(target, cost + step_cost):
                yield after, step_cost

    def initial_walkers(self):
        return [self.arrive(Walker(cell, self.facing), cell) for cell in self.start if self.in_time(cell, 0)]

    def is_done(self, walker):
        at_exit = self.exits is None or walker.cell in self.exits
        return at_exit and walker.stops == len(self.via) and walker.collected == set(self.collect)

    def best(self):
        costs = oracle.dijkstra(self.initial_walkers(), self.successors)
        return min([cost for walker, cost in costs.items() if self.is_done(walker)], default=math.inf)

    def walk(self, cells):
        """The lowest cost of a route through exactly these cells, or inf if they break a rule."""
        first, *rest = map(tuple, cells.tolist())
        walkers = {walker: 0 for walker in self.initial_walkers() if walker.cell == first}
        for cell in rest:
            before, walkers = walkers, {}
            for walker, cost in before.items():
                for after, step_cost in self.successors(walker, cost):
                    if after.cell == cell:
                        walkers[after] = min(walkers.get(after, math.inf), cost + step_cost)
        return min([cost for walker, cost in walkers.items() if self.is_done(walker)], default=math.inf)
