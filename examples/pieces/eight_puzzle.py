"""The 8-puzzle. 0 is the gap, and tile n is piece n - 1 in the moves and in a picture."""

import numpy as np

import gridway as gw

START, GOAL = np.array([[8, 6, 7], [2, 5, 4], [3, 0, 1]]), np.array([[1, 2, 3], [4, 5, 6], [7, 8, 0]])
starts, goals = ([np.argwhere(board == tile)[0] for tile in range(1, 9)] for board in (START, GOAL))
puzzle = gw.Pieces(gw.Grid(walls=np.zeros((3, 3))), starts, goals)
print(puzzle.solve().cost)
