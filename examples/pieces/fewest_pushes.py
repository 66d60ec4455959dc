"""Push the box B to T with the fewest pushes. A push costs more than any walk, so walking only breaks ties."""

import numpy as np

import gridway as gw

ROWS = ["T....#", ".##...", "...B..", ".#..#.", "....S."]
board = np.array([list(row) for row in ROWS])
grid, push = gw.Grid(walls=board == "#"), board.size**2
puzzle = gw.Pieces(grid, np.argwhere(board == "S"), boxes=board == "B", targets=board == "T", push_cost=push)
print(puzzle.solve().cost // push)
