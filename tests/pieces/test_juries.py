"""The official test data of two contest problems."""

import numpy as np

import gridway as gw


def board_of(rows):
    return np.array([list(row) for row in rows])


def test_curse(data):
    folder = data / "contests" / "curse"
    words, answers = iter((folder / "all.in").read_text().split()), []
    for _ in range(int(next(words))):
        height, _ = int(next(words)), next(words)
        board = board_of([next(words) for _ in range(height)])
        start, end = np.argwhere(board == "S"), np.argwhere(board == "E")
        found = gw.Pieces(gw.Grid(walls=board == "#"), start, end, boxes=board == "X", targets=board == "B").solve()
        answers.append(str(found.cost) if found else "impossible")
    assert answers == (folder / "all.out").read_text().split()


def test_ricochet_robots(data):
    files = sorted((data / "contests" / "ricochet-robots").glob("*.in"))
    assert files
    for file in files:
        robots, _, _, limit, *rows = file.read_text().split()
        board = board_of(rows)
        starts = [np.argwhere(board == str(robot + 1))[0] for robot in range(int(robots))]
        goals = [np.argwhere(board == "X")[0], *[None] * (len(starts) - 1)]
        found = gw.Pieces(gw.Grid(walls=board == "W"), starts, goals, slide=True).solve(limit=int(limit))
        assert (str(found.cost) if found else "NO SOLUTION") == file.with_suffix(".out").read_text().strip()
