"""When turns are expensive, the longer route with one corner is cheaper than the staircase."""

import gridway as gw

TEXT = """
S.......
..#####.
#..####.
##..###.
###..E..
"""

for turn_cost in (0, 2):
    path = gw.Maze.parse(TEXT, turn_cost=turn_cost, facing=(0, 1)).solve()
    print(f"turn_cost={turn_cost}: {path.steps} steps, {len(path.corners) - 2} turns, cost {path.cost:g}")
