"""Each step onto the switch ? swaps the open gates, o, with the closed ones, x."""

import gridway as gw


def gates(closed, move, here, there):
    if there == "?":
        return "o" if closed == "x" else "x", 0
    return None if there == closed else (closed, 0)


ROWS = ["S..x..o.E", ".###.####", ".?##?####"]
print(gw.Maze.parse(ROWS, gw.Legend(floor="ox?"), rule=gw.Rule(gates, start="x")).solve().cost)
