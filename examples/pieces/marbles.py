"""Tilt a board until the red marble, R, drops into the hole, O. The blue one, B, must never drop."""

import numpy as np

import gridway as gw

ROWS = ["#######", "#...RB#", "#.#####", "#.....#", "#####.#", "#O....#", "#######"]
board = np.array([list(row) for row in ROWS])
red, blue, hole = (np.argwhere(board == mark)[0] for mark in "RBO")
grid = gw.Grid(walls=board == "#")
puzzle = gw.Pieces(grid, [blue, red], [None, hole], together=True, slide=True, holes=True, fatal=[hole, None])
print(puzzle.solve().cost)
