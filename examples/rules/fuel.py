"""A tank lasts five steps, and each station F fills it."""

import gridway as gw


def drive(fuel, move, here, there):
    if fuel > 0:
        return 5 if there == "F" else fuel - 1, 0


ROWS = ["S........E", "..........", "..F...F.F."]
print(gw.Maze.parse(ROWS, gw.Legend(floor="F"), rule=gw.Rule(drive, start=5)).solve().cost)
