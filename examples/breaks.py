"""See how many steps each extra broken wall saves."""

import gridway as gw

TEXT = """
S.#...#.E
#.#.#.#.#
#...#...#
"""

maze = gw.Maze.parse(TEXT)
for breaks in range(3):
    path = maze.replace(breaks=breaks).solve()
    print(f"breaks={breaks}: {path.steps} steps", *(event.cell for event in path.events))
