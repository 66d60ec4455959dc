"""Custom rules, waits, hazards and slides, as a plain search in which a whole slide is one turn."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import oracle
from puzzle_oracle import Puzzle, Walker


class Moment(NamedTuple):
    walker: Walker
    state: object
    time: int


class Step(NamedTuple):
    moment: Moment
    step_cost: float


@dataclass
class DynamicPuzzle(Puzzle):
    rule: object = None  # With a function, start, done and kinds.
    wait: float | None = None
    hazards: np.ndarray | None = None
    slides: list = field(default_factory=list)
    slide_cost: float = 1

    def is_safe(self, moment, cost):
        cell = moment.walker.cell
        return self.in_time(cell, cost) and (self.hazards is None or not self.hazards[moment.time][cell])

    def obey(self, moment, walker, offset, step_cost):
        """The step that results in this walker, or None if the rule forbids it."""
        state, extra = None, 0
        if self.rule:
            kinds = self.rule.kinds
            here, there = (None if kinds is None else kinds[cell].item() for cell in (moment.walker.cell, walker.cell))
            if (answer := self.rule.function(moment.state, offset, here, there)) is None:
                return None
            state, extra = answer
        return Step(
            Moment(walker, state, 0 if self.hazards is None else (moment.time + 1) % len(self.hazards)),
            step_cost + extra,
        )

    def single_steps(self, moment, share=1):
        """Each (move, step) that nothing blocks, before anything is picked up."""
        walker = moment.walker

        def is_closed(cell):
            return any(cell in cells and name not in walker.keys for name, cells in self.doors.items())

        for target, step_cost, move in self.world.steps(walker.cell, is_closed):
            after = walker._replace(cell=target, broken=walker.broken + self.world.is_wall(target))
            offset = (
                tuple(np.subtract(target, walker.cell).tolist()) if move is None else self.world.move_list()[move][0]
            )
            step_cost *= share
            if move is not None and self.turn_cost:
                after, step_cost = after._replace(heading=offset), step_cost + self.cost_of_turn(walker.heading, offset)
            if (
                after.broken <= self.breaks
                and not is_closed(target)
                and (step := self.obey(moment, after, offset, step_cost))
            ):
                yield move, step

    def slide(self, move, first):
        """All the steps of a move, or None if it never comes to rest."""
        steps = [first]
        while move is not None and steps[-1].moment.walker.cell in self.slides:
            next_steps = [step for same, step in self.single_steps(steps[-1].moment, self.slide_cost) if same == move]
            if not next_steps or self.world.is_wall(next_steps[0].moment.walker.cell):
                break
            if next_steps[0].moment in [step.moment for step in steps]:
                return None
            steps += next_steps
        moment, step_cost = steps[-1]
        rested = self.arrive(moment.walker, moment.walker.cell)._replace(broken=moment.walker.broken)
        return [*steps[:-1], Step(moment._replace(walker=rested), step_cost)]

    def turns(self, moment, cost):
        turns = [self.slide(move, step) for move, step in self.single_steps(moment)]
        if self.opens is not None:  # Then there are no slides, so each turn is one step.
            here = moment.walker.cell
            turns = [
                [Step(after, step_cost + self.delay(here, after.walker.cell, cost))] for [(after, step_cost)] in turns
            ]
        if self.wait is not None and (
            step := self.obey(moment, moment.walker, (0,) * self.world.walls.ndim, self.wait)
        ):
            turns.append([step])
        for steps in filter(None, turns):
            totals = cost + np.cumsum([step.step_cost for step in steps])
            if all(self.is_safe(step.moment, total) for step, total in zip(steps, totals, strict=True)):
                yield steps

    def first_moments(self):
        moments = [Moment(walker, self.rule and self.rule.start, 0) for walker in self.initial_walkers()]
        return [moment for moment in moments if self.is_safe(moment, 0)]

    def may_end(self, moment):
        return self.is_done(moment.walker) and not (self.rule and self.rule.done and not self.rule.done(moment.state))

    def totals(self):
        def successors(moment, cost):
            return [(steps[-1].moment, sum(step.step_cost for step in steps)) for steps in self.turns(moment, cost)]

        return oracle.dijkstra(self.first_moments(), successors)

    def best(self):
        return min([cost for moment, cost in self.totals().items() if self.may_end(moment)], default=math.inf)

    def allows(self, cells, step_costs, states):
        """Return True if a route goes through exactly these cells and states at these costs, and may end there."""
        begun = {
            (0, moment)
            for moment in self.first_moments()
            if (moment.walker.cell, moment.state) == (cells[0], states[0])
        }

        def successors(place, _):
            done, moment = place
            for steps in self.turns(moment, sum(step_costs[:done])):
                claimed = list(zip(cells[done + 1 :], states[done + 1 :], step_costs[done:], steps, strict=False))
                if len(claimed) == len(steps) and all(
                    (cell, state) == (step.moment.walker.cell, step.moment.state)
                    and math.isclose(step_cost, step.step_cost, rel_tol=1e-7)
                    for cell, state, step_cost, step in claimed
                ):
                    yield (done + len(steps), steps[-1].moment), 0

        return any(
            done == len(step_costs) and self.may_end(moment) for done, moment in oracle.dijkstra(begun, successors)
        )

    def cells_on_best_routes(self):
        totals, best = self.totals(), self.best()
        on_best = {moment for moment, cost in totals.items() if self.may_end(moment) and math.isclose(cost, best)}
        tight = [
            (moment, steps)
            for moment, cost in totals.items()
            if self.exits is not None or not self.may_end(moment)
            for steps in self.turns(moment, cost)
            if math.isclose(cost + sum(step.step_cost for step in steps), totals[steps[-1].moment])
        ]
        while more := {moment for moment, steps in tight if steps[-1].moment in on_best} - on_best:
            on_best |= more
        passed = [step.moment for _, steps in tight if steps[-1].moment in on_best for step in steps]
        return {moment.walker.cell for moment in [*on_best, *passed]}
