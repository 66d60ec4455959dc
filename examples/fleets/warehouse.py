"""A warehouse: 30 robots go from shelf to shelf, and the fleet is planned again whenever one gets a new order.

python warehouse.py [PICTURE] also draws the first plan, as a .png, .svg, .gif or .html.
"""

import sys

import numpy as np

import gridway as gw

ROBOTS, ORDERS = 30, 200

shelves = np.zeros((17, 32), bool)
shelves[2:-2, 3:-3] = np.tile(np.pad(np.ones((1, 5), bool), [(0, 2), (0, 2)]), (5, 4))[:13, :26]
grid = gw.Grid(walls=shelves)
# A robot picks from the cell above or below a shelf.
PICKING = np.argwhere(np.roll(shelves, 1, axis=0) | np.roll(shelves, -1, axis=0))


def first_orders(robots: int, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    return random.permutation(np.argwhere(~shelves))[:robots], random.permutation(PICKING)[:robots]


def work(robots: int, orders: int) -> np.ndarray:
    """Every robot's cell at every tick, until so many orders have been picked."""
    random = np.random.default_rng(0)
    cells, goals = first_orders(robots, random)
    history, picked = [cells], 0
    while picked < orders:
        # Only a plan's first few ticks are used, so no time is spent on bettering it.
        plan = grid.fleet(cells, goals, improve=0)
        is_there = (plan.cells == goals[:, None]).all(axis=2)  # By robot and tick.
        tick = is_there.any(axis=0).argmax()
        history += [plan.cells[:, step] for step in range(1, tick + 1)]
        cells = plan.cells[:, tick]
        for robot in np.flatnonzero(is_there[:, tick]):
            # No two robots may have the same goal.
            is_taken = (PICKING[:, None] == goals).all(axis=2).any(axis=1)
            goals[robot] = random.choice(PICKING[~is_taken])
            picked += 1
    return np.stack(history, axis=1)


if __name__ == "__main__":
    first = grid.fleet(*first_orders(ROBOTS, np.random.default_rng(0)), improve=0.2)
    print(first)
    for picture in sys.argv[1:]:
        gw.draw(grid, first).save(picture)
    print(f"{ROBOTS} robots picked {ORDERS} orders in {work(ROBOTS, ORDERS).shape[1] - 1} ticks")
