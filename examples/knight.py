"""Rules work on any grid. This knight needs a key before it may land on its goal."""

import numpy as np

import gridway as gw

board = gw.Grid(walls=np.zeros((8, 8)), moves="knight")
maze = gw.Maze(board, (7, 1), (0, 4), keys={"gold": (4, 7)}, doors={"gold": (0, 4)})
print(maze.solve().cells.tolist())
