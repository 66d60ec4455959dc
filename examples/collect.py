"""Collect every coin in the best order: first ending anywhere, then returning to the start."""

import gridway as gw

TEXT = """
$..#....$
.#.#.##..
.#..S.#$.
$#.##....
"""

maze = gw.Maze.parse(TEXT, gw.Legend(collect="$"), exits=None)
path = maze.solve()
print(path.steps, "steps:", *(event.cell for event in path.events))
print(maze.replace(exits=maze.start).solve().steps, "steps for a round trip")
