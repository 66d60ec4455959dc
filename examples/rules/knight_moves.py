"""Plain steps, and at most two moves of a knight, which may jump walls."""

import gridway as gw


def few_jumps(left, move, here, there):
    left -= 0 not in move
    return (left, 0) if left >= 0 else None


ROWS = ["S.#....#..", "..#....#..", "..#....#.E"]
moves = gw.Moves(gw.Moves.named("orthogonal").offsets + gw.Moves.named("knight").offsets, lengths=[1] * 12)
print(gw.Maze.parse(ROWS, moves=moves, rule=gw.Rule(few_jumps, start=2)).solve().cost)
