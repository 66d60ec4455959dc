"""Each step onto the switch ? swaps the open gates, o, with the shut ones, x."""

import gridway as gw


def gates(shut, move, here, there):
    if there == "?":
        return "o" if shut == "x" else "x", 0
    return None if there == shut else (shut, 0)


ROWS = ["S..x..o.E", ".###.####", ".?##?####"]
print(gw.Maze.parse(ROWS, gw.Legend(floor="ox?"), rule=gw.Rule(gates, start="x")).solve().cost)
