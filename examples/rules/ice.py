"""Cross a rink in the fewest moves. A move slides on over ice, _, until it meets a rock or firm ground."""

import gridway as gw

ROWS = ["S____#__", "__#_____", "____._#_", "#____E__", "___#____"]
print(gw.Maze.parse(ROWS, gw.Legend(ice="_"), slide_cost=0).solve().cost)
