"""A ball rolls until it hits a wall, and must come to rest on the exit. How few cells can it cover?"""

import gridway as gw

ROWS = ["S....#..", "..#.....", "......#.", "#E......", "...##..."]
print(gw.Maze.parse(ROWS, gw.Legend(ice=".SE")).solve().cost)
