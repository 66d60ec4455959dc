"""Cross a valley whose blizzards each move one cell per step, and wrap around at the edges."""

import numpy as np

import gridway as gw

ROWS = [".>.<v.", "<.^..>", ".v<>.<", "><.^.."]
WINDS = {"^": (-1, 0), ">": (0, 1), "v": (1, 0), "<": (0, -1)}
valley = np.array([list(row) for row in ROWS])
frames = [
    np.any([np.roll(valley == mark, np.multiply(wind, time), (0, 1)) for mark, wind in WINDS.items()], axis=0)
    for time in range(np.lcm(*valley.shape))
]
print(gw.Maze(gw.Grid(walls=valley == "#"), (0, 0), (3, 5), hazards=frames, wait=1).solve().cost)
