"""Count the cells on any best route, where a step costs 1 and a quarter turn 1000."""

import gridway as gw

ROWS = ["#.....E", "#.#.#.#", "......#", ".#.#.##", "S....##"]
print(gw.Maze.parse(ROWS, turn_cost=1000, facing=(0, 1)).on_best_paths().sum())
