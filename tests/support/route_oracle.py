"""Every optimal route of a puzzle, listed one by one."""

import math

from hypothesis import assume

MAX_ROUTES = 3000


def ties(one, other):
    return math.isclose(one, other, rel_tol=1e-13)


def optimal_routes(puzzle, order):
    """A (ranks of its steps, position of its start, cells) for each route that repeats no state, and whether any can.

    `order` lists the offsets of the moves. A route ends as soon as it may.
    """
    totals, best = puzzle.totals(), puzzle.best()
    offsets = [offset for offset, _ in puzzle.world.move_list()]

    def ranked_turns(moment, cost):
        allowed = list(puzzle.turns(moment, cost))
        for move, step in puzzle.single_steps(moment):
            if (steps := puzzle.slide(move, step)) in allowed:
                yield (1, *step.moment.walker.cell) if move is None else (0, order.index(offsets[move])), steps
        if puzzle.wait is not None:
            wait = [puzzle.obey(moment, moment.walker, (0,) * len(offsets[0]), puzzle.wait)]
            if wait in allowed:
                yield (2,), wait

    onward = {
        moment: [
            (rank, steps)
            for rank, steps in ranked_turns(moment, cost)
            if ties(cost + sum(step.step_cost for step in steps), totals[steps[-1].moment])
        ]
        for moment, cost in totals.items()
        if not puzzle.may_end(moment)
    }
    useful = {moment for moment, cost in totals.items() if puzzle.may_end(moment) and ties(cost, best)}
    while more := {one for one, turns in onward.items() if any(s[-1].moment in useful for _, s in turns)} - useful:
        useful |= more

    routes, cycles = set(), []

    def extend(trail, ranks, cells):
        assume(len(routes) + len(cycles) < MAX_ROUTES)
        if trail[-1] in trail[:-1]:
            cycles.append(trail)
        elif trail[-1] not in onward:
            routes.add((ranks, puzzle.start.index(cells[0]), cells))
        else:
            for rank, steps in onward[trail[-1]]:
                if steps[-1].moment in useful:
                    passed = tuple(step.moment.walker.cell for step in steps)
                    extend([*trail, steps[-1].moment], ranks + (rank,) * len(steps), cells + passed)

    for moment in useful.intersection(puzzle.first_moments()):
        extend([moment], (), (moment.walker.cell,))
    return routes, bool(cycles)
