"""The function of a stored Rule. Pickles name it, so it cannot move."""


def turning_toll(heading, move, here, there):
    return move, 1 + 2 * (heading not in (None, move))
