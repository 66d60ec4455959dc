"""The cheapest route over digit costs, with at most three steps in a straight line and no turning back."""

import gridway as gw


def three_straight(state, move, here, there):
    last, run = state
    run = run + 1 if move == last else 1
    if run <= 3 and move != (-last[0], -last[1]):
        return (move, run), 0


ROWS = ["11111111", "95939291", "92949591", "99999991"]
rule = gw.Rule(three_straight, start=((0, 0), 0))
print(gw.Maze.parse(ROWS, gw.Legend(costs="digits"), start=(0, 0), exits=(3, 7), rule=rule).solve().cost)
