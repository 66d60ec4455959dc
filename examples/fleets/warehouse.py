"""A warehouse: 40 robots fetch orders from the shelves, and bring each to one of four packing stations.

python warehouse.py [PICTURE] also draws the first 30 ticks, as a .png, .svg, .gif or .html.
"""

import sys

import numpy as np

import gridway as gw

ROBOTS, TICKS = 40, 500

shelves = np.zeros((17, 32), bool)
shelves[2:-2, 3:-3] = np.tile(np.pad(np.ones((1, 5), bool), [(0, 2), (0, 2)]), (5, 4))[:13, :26]
grid = gw.Grid(walls=shelves)
# A robot picks from the cell above or below a shelf.
PICKING = np.argwhere(np.roll(shelves, 1, axis=0) | np.roll(shelves, -1, axis=0))
STATIONS = np.array([(4, 0), (12, 0), (4, 31), (12, 31)])


def work(robots: int, ticks: int) -> tuple[list[np.ndarray], int]:
    """The robots' cells at every tick, and the number of orders that they delivered."""
    random = np.random.default_rng(0)
    traffic = grid.traffic(random.permutation(np.argwhere(~shelves))[:robots])
    goals, is_loaded = random.choice(PICKING, robots), np.zeros(robots, bool)
    history, delivered = [traffic.cells], 0
    for _ in range(ticks):
        cells = traffic.step(goals)
        history.append(cells)
        for robot in np.flatnonzero((cells == goals).all(axis=1)):
            delivered += int(is_loaded[robot])
            is_loaded[robot] = not is_loaded[robot]
            # Any number of robots may be heading for the same cell.
            goals[robot] = random.choice(STATIONS if is_loaded[robot] else PICKING)
    return history, delivered


if __name__ == "__main__":
    history, delivered = work(ROBOTS, TICKS)
    print(f"{ROBOTS} robots delivered {delivered} orders in {TICKS} ticks")
    for picture in sys.argv[1:]:
        gw.draw(grid, history[:31]).save(picture)
