"""Sokoban in the fewest moves. @ is the player, $ a box and . a target; + is the player on one, and * a box on one."""

import numpy as np

import gridway as gw

LEVEL = "  ######\n###    #\n#  $ # #\n# .@$  #\n#  #* .#\n#      #\n########"
rows = LEVEL.splitlines()
board = np.array([list(row.ljust(max(map(len, rows)))) for row in rows])
player, boxes, targets = (np.argwhere(np.isin(board, list(marks))) for marks in ("@+", "$*", ".+*"))
puzzle = gw.Pieces(gw.Grid(walls=board == "#"), player, boxes=boxes, targets=targets)
print(puzzle.solve().cost)
