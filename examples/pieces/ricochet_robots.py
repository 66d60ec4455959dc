"""Ricochet Robots. One robot at a time slides until it is blocked, and robot 0 must stop on X."""

import numpy as np

import gridway as gw

ROWS = ["0....#.1", "..#.....", "......#.", "#...X...", "......#.", "2..#...."]
board = np.array([list(row) for row in ROWS])
*robots, goal = (np.argwhere(board == mark)[0] for mark in "012X")
puzzle = gw.Pieces(gw.Grid(walls=board == "#"), robots, [goal, None, None], slide=True)
print(puzzle.solve().cost)
