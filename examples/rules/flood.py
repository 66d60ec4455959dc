"""Reach the den D before the flood * cuts it off. The water spreads one cell per step, and never enters the den."""

import gridway as gw

ROWS = ["*.D....", "###.##.", "...S..."]
print(gw.Maze.parse(ROWS, gw.Legend(fire="*", exit="D", fireproof="D")).solve().cost)
