"""The long moves of "sixteen" must not slip across a line of marked cells."""

import math
import pickle

import numpy as np
import pytest

import gridway as gw

ROOM = ["S.|..", "..|..", "..|.E"]
LINE = np.array([[mark == "|" for mark in row] for row in ROOM])
SKIPPED = {
    "hazards": {"hazards": LINE[None]},
    "slides": {"slides": LINE},
    "deadlines": {"deadlines": np.where(LINE, 0, math.inf)},
}


@pytest.mark.parametrize("query", ["solve", "field", "on_best_paths", "why_unsolvable"])
@pytest.mark.parametrize("name", SKIPPED)
def test_a_rule_that_they_would_skip_is_refused(name, query):
    maze = gw.Maze.parse(ROOM, gw.Legend(floor="|"), moves="sixteen", **SKIPPED[name])
    stored = pickle.loads(pickle.dumps(maze))
    with pytest.raises(gw.ArgumentError, match=f"sixteen moves do not work with .*{name}.*use octile"):
        getattr(stored, query)()


def test_one_deadline_for_every_cell_is_kept():
    def solved(deadline):
        return gw.Maze.parse(ROOM, gw.Legend(floor="|"), moves="sixteen", deadlines=np.full((3, 5), deadline)).solve()

    assert solved(4.5).cost == pytest.approx(math.hypot(2, 4)) and solved(4.4) is None


@pytest.mark.parametrize(
    ("moves", "arrow", "cost"), [("sixteen", "<", None), ("sixteen", ">", 5**0.5), ("knight", "<", 1)]
)
def test_only_a_jump_crosses_arrows_the_wrong_way(moves, arrow, cost):
    path = gw.Maze.parse([f"S{arrow}.", f".{arrow}E"], gw.Legend(arrows="^>v<"), moves=moves).solve()
    assert (path and path.cost) == pytest.approx(cost)
