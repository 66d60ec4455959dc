"""Two robots obey the same commands, and a blocked one stays. Bring a to A and b to B at the same time."""

import numpy as np

import gridway as gw

ROWS = ["a..#...", ".#...#B", "...#...", "A#..b.."]
board = np.array([list(row) for row in ROWS])
starts, goals = ([np.argwhere(board == mark)[0] for mark in marks] for marks in ("ab", "AB"))
puzzle = gw.Pieces(gw.Grid(walls=board == "#"), starts, goals, together=True)
print(puzzle.solve().cost)
