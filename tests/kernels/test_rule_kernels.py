"""Each kernel that searches under rules, on the puzzles for which it is exact."""

import oracle
import pytest
from budget import examples
from forcing import rule_kernel
from hypothesis import assume, given, reject
from puzzles import any_puzzle, check_solution, maze_for
from worlds import any_shape, any_walls, any_world, draws, happens, noise, pick

import gridway as gw


def integer_costs(draw):
    room = (3, 3, 3) if happens(draw, 0.15) else (6, 6)
    shape = any_shape(draw, room)
    costs = 1 + noise(draw, shape, room) % pick(draw, [3, 40]) if happens(draw, 0.5) else None
    return oracle.World(any_walls(draw, shape, room), costs, pick(draw, ["orthogonal", "king", "knight"]))


SUITED = {
    "GeneralAStar": lambda draw: any_puzzle(draw, any_world(draw, side=5)),
    "LayerDijkstra": lambda draw: any_puzzle(draw, integer_costs(draw)),
    "TourAStar": lambda draw: any_puzzle(draw, any_world(draw, side=5), busy=0.7),
}


@pytest.mark.parametrize("name", SUITED)
@examples(150)
@given(draws())
def test_every_rule_in_every_kernel(name, draw):
    puzzle = SUITED[name](draw)
    with rule_kernel(name) as used:
        path = maze_for(puzzle).solve()
    assume(used == {name})
    check_solution(puzzle, path, puzzle.best())


@examples(60)
@given(draws())
def test_legs_from_states_in_sparse_pages(draw):
    """With such a low limit there is no credit for a first dense page."""
    puzzle = any_puzzle(draw, any_world(draw, side=3), busy=0.5)
    with rule_kernel("TourAStar") as used:
        try:
            path = maze_for(puzzle).solve(max_states=127)
        except gw.LimitError:
            reject()
    assume(used == {"TourAStar"})
    check_solution(puzzle, path, puzzle.best())
