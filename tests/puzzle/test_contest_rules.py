"""Contest problems stated as rules, against the juries' answers."""

import numpy as np
import pytest

import gridway as gw


def gravity(words):
    """The state is the direction of gravity. A wait is a flip, and a cell's kind shows on which sides it has a wall."""
    cells = np.array([list(row) for row in words[2:]])
    walls = np.pad(cells == "#", [(1, 1), (0, 0)])

    def fall(down, move, here, there):
        if not here & (1 if down == 1 else 2):
            return (down, 0) if move == (down, 0) else None
        return None if move[0] else (down if move[1] else -down, 0)

    grid = gw.Grid(walls=cells == "#", costs=np.zeros(cells.shape, int))
    return gw.Maze(grid, cells == "C", cells == "D", wait=1, rule=gw.Rule(fall, 1, kinds=walls[2:] + 2 * walls[:-2]))


def dream(words):
    tiles = np.array(words[2:], int).reshape(int(words[0]), -1)

    def smell(smells, move, here, there):
        return None if there == 3 and not smells else ({2: True, 4: False}.get(there, smells), 0)

    corner, rule = np.subtract(tiles.shape, 1), gw.Rule(smell, False, kinds=tiles)
    return gw.Maze(gw.Grid(walls=tiles == 0), (0, 0), corner, slides=tiles == 4, rule=rule)


def crossing(words):
    side, time = map(int, words[:2])

    def graze(steps, move, here, there):
        return (steps + 1) % 3, there if steps == 2 else 0

    rule = gw.Rule(graze, 0, kinds=np.array(words[2:], int).reshape(side, side))
    return gw.Maze(gw.Grid(costs=np.full((side, side), time)), (0, 0), (side - 1, side - 1), rule=rule)


@pytest.mark.parametrize(
    ("folder", "maze_of", "files"),
    [("usaco2013-gravity", gravity, 10), ("usaco2015-dream", dream, 10), ("usaco2017-crossing", crossing, 11)],
)
def test_the_juries_answers(data, folder, maze_of, files):
    inputs = sorted((data / "contests" / folder).glob("*.in"))
    paths = {file.name: maze_of(file.read_text().split()).solve() for file in inputs}
    found = {name: -1 if path is None else path.cost for name, path in paths.items()}
    assert found == {file.name: int(file.with_suffix(".out").read_text()) for file in inputs}
    assert len(found) == files
