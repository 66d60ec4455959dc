"""Water needs a boat and rock needs a rope. Changing tools costs 7, and is only possible on plain floor."""

import gridway as gw


def tools(tool, move, here, there):
    if move == (0, 0):
        return ("rope" if tool == "boat" else "boat", 7) if here not in "~^" else None
    return (tool, 0) if {"~": "boat", "^": "rope"}.get(there, tool) == tool else None


ROWS = ["S~~.^^.~E", ".#^#~#.#^", ".^^.~~..^"]
print(gw.Maze.parse(ROWS, gw.Legend(floor="~^"), wait=0, rule=gw.Rule(tools, start="boat")).solve().cost)
