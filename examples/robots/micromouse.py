"""A micromouse finds the goal of a maze that it cannot see, by replanning whenever it meets new walls.

Run it as it is, or on a contest maze: python examples/robots/micromouse.py maze.txt
"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

import gridway as gw

PRACTICE = Path(__file__).with_name("practice.txt")


def explore(maze):
    """Explore until the best known route is surely the shortest. Return the visited cells and that route."""
    around = defaultdict(list)  # The walls that the sensors find in each cell.
    for one, other in maze.grid.thin_walls.tolist():
        around[tuple(one)].append((one, other))
        around[tuple(other)].append((one, other))

    known = gw.Grid(walls=np.zeros(maze.grid.shape))  # A side that it has not seen counts as open.
    trail = [tuple(maze.start[0].tolist())]
    while True:
        known = known.edit(block_between=around[trail[-1]])
        if (best := known.path(maze.start, maze.exits)) is None:
            return trail, None
        unvisited = sorted(set(map(tuple, best.cells.tolist())) - set(trail))
        if not unvisited:
            return trail, best
        # First it heads for the goal, and then it checks the cells of what may be a shorter route.
        has_arrived = any(tuple(cell) in trail for cell in maze.exits.tolist())
        targets = unvisited if has_arrived else maze.exits
        trail.append(tuple(known.path(trail[-1], targets).cells[1].tolist()))


if __name__ == "__main__":
    maze = gw.load(sys.argv[1] if len(sys.argv) > 1 else PRACTICE)
    if maze.start is None or len(maze.exits) == 0:
        sys.exit("Mark the start with S and the goal with G")
    trail, route = explore(maze)
    print(f"Explored {len(set(trail))} of {maze.grid.walls.size} cells in {len(trail) - 1} steps")
    print("There is no route" if route is None else f"The shortest route has {route.steps} steps")
