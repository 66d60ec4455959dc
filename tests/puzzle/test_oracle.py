"""Maze against the oracle, on random combinations of every rule and every kind of grid."""

import math

from budget import examples
from hypothesis import given
from puzzles import any_puzzle, check_solution, maze_for
from worlds import any_world, draws


@examples(400)
@given(draws())
def test_every_rule_on_every_grid(draw):
    puzzle = any_puzzle(draw, any_world(draw, side=5))
    maze, expected = maze_for(puzzle), puzzle.best()
    check_solution(puzzle, maze.solve(), expected)
    assert (maze.why_unsolvable() is None) == (expected < math.inf)
