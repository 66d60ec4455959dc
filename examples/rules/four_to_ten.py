"""The cheapest route over digit costs, going four to ten steps straight before each turn and before the end."""

import gridway as gw


def four_to_ten(state, move, here, there):
    last, run = state
    if move == last:
        return ((move, run + 1), 0) if run < 10 else None
    return ((move, 1), 0) if run >= 4 and move != (-last[0], -last[1]) else None


ROWS = ["1111111111111", "9993999929991", "9994999959991", "9992999939991", "9995121212121"]
rule = gw.Rule(four_to_ten, start=((0, 0), 4), done=lambda state: state[1] >= 4)
print(gw.Maze.parse(ROWS, gw.Legend(costs="digits"), start=(0, 0), exits=(4, 12), rule=rule).solve().cost)
