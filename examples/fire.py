"""Outrun a fire, which reaches the nearer exit first."""

import gridway as gw

TEXT = """
*..E..S...
.######.#.
........#E
"""

maze = gw.Maze.parse(TEXT, gw.Legend(fire="*"))
print("The top row burns at", maze.deadlines[0].tolist())
print(maze.solve())
print(maze.replace(exits=(0, 3)).why_unsolvable())
