"""Random custom rules, waits, hazards and slides, with every other rule, against the oracle."""

import math
import pickle
from contextlib import suppress

import numpy as np
import oracle
import pytest
from budget import examples
from dynamic_oracle import DynamicPuzzle
from forcing import rule_kernel
from hypothesis import assume, given, note
from puzzles import any_puzzle, any_rule, maze_for
from worlds import any_shape, any_walls, any_world, draws, grid_for, happens, noise, pick, scatter, some

import gridway as gw
from gridway.puzzle.solving import own_rule


def any_dynamic_puzzle(draw, is_whole=False):
    if is_whole:
        shape = any_shape(draw, (5, 5))
        costs = 1 + noise(draw, shape) % 3 if happens(draw, 0.4) else None
        world = oracle.World(any_walls(draw, shape, (5, 5)), costs, pick(draw, ["orthogonal", "king", "knight"]))
    else:
        world = any_world(draw, side=4)
    puzzle, shape = DynamicPuzzle(**vars(any_puzzle(draw, world, busy=0.25))), world.walls.shape
    kinds = some(draw, ["rule", "hazards", "slides"], 1, 1 if is_whole and happens(draw, 0.7) else 3)
    if world.moves == "sixteen":
        kinds = ["rule"]  # These moves refuse the other two.
    if "rule" in kinds:
        puzzle.rule = any_rule(draw, shape, pick(draw, [[0], [0, 1, 5], [0, 0.5, 3000]]))
    if "hazards" in kinds:
        puzzle.hazards = scatter(draw, (pick(draw, [2, 1, 3]), *shape), 0.2)
    if "slides" in kinds:
        puzzle.slides = list(map(tuple, np.argwhere(~scatter(draw, shape, pick(draw, [0, 0.3]))).tolist()))
        puzzle.slide_cost = pick(draw, [1, 0, 0.5, 2])
    puzzle.wait = pick(draw, [None, 1, 2, 0, 0.5])
    note(puzzle)
    return puzzle


def check_route(puzzle, path, expected):
    if expected == math.inf:
        assert path is None
        return
    cells = list(map(tuple, path.cells.tolist()))
    assert math.isclose(path.cost, expected, rel_tol=1e-7) and math.isclose(path.prices.sum(), expected, rel_tol=1e-7)
    assert puzzle.allows(cells, path.prices.tolist(), path.states or [None] * len(cells))
    assert all(cells[event.step] == event.cell for event in path.events)


@pytest.mark.parametrize("name", ["GeneralAStar", "LayerDijkstra"])
@examples(200)
@given(draws())
def test_dynamic_rules_with_every_other(name, draw):
    puzzle = any_dynamic_puzzle(draw, is_whole=name == "LayerDijkstra")
    maze = maze_for(puzzle)
    with rule_kernel(name) as used:
        path = maze.solve()
    assume(name in used)
    check_route(puzzle, path, puzzle.best())
    assert (maze.why_unsolvable() is None) == (path is not None)


@examples(80)
@given(draws())
def test_states_in_sparse_pages(draw):
    """Half of `max_states` is the initial budget for dense pages, so a low limit sends states to the hash table."""
    puzzle = any_dynamic_puzzle(draw, is_whole=True)
    maze, answers = maze_for(puzzle), []
    for most in 127, 250, 500, 1000:
        with rule_kernel("GeneralAStar"), suppress(gw.LimitError):
            answers.append((maze.solve(most), maze.on_best_paths(most), maze.field(most).distance))
    assume(answers)
    best, best_cells, least = puzzle.best(), puzzle.cells_on_best_routes(), np.full(maze.grid.shape, math.inf)
    for moment, cost in puzzle.totals().items():
        least[moment.walker.cell] = min(least[moment.walker.cell], cost)
    for path, is_on, distance in answers:
        check_route(puzzle, path, best)
        assert set(map(tuple, np.argwhere(is_on).tolist())) == best_cells
        assert np.allclose(distance, least, rtol=1e-7)


@examples(150)
@given(draws())
def test_fields_and_best_cells_under_rules(draw):
    is_whole = happens(draw, 0.7)
    puzzle = any_dynamic_puzzle(draw, is_whole)
    if happens(draw, 0.3):
        puzzle.rule, puzzle.hazards, puzzle.slides = None, None, []
    maze, least = maze_for(puzzle), {}
    for moment, cost in puzzle.totals().items():
        least.setdefault(moment.walker.cell, cost)
    field = maze.field()
    for cell in puzzle.world.cells():
        assert math.isclose(field.distance[cell], least.get(cell, math.inf), rel_tol=1e-7)
    if is_whole:
        assert set(map(tuple, np.argwhere(maze.on_best_paths()).tolist())) == puzzle.cells_on_best_routes()
    cell = pick(draw, puzzle.world.open_cells())
    path = field.path_to(cell)
    assert math.isclose(math.inf if path is None else path.cost, least.get(cell, math.inf), rel_tol=1e-7)
    assert (field.nearest[cell] >= 0) == (cell in least)


@given(draws())
def test_every_path_has_the_cost_of_each_step(draw):
    world = any_world(draw)
    grid, (start, stop, goal) = grid_for(world), some(draw, world.open_cells(), 3, 3)
    found = [grid.path(start, goal), grid.path(start, goal, via=[stop]), grid.field(toward=goal).path_to(start)]
    for path in filter(None, [*found, *grid.paths([start], [goal]), gw.Maze(grid, start, goal, breaks=0).solve()]):
        expected = [oracle.walk(world, path.cells[step : step + 2]) for step in range(path.steps)]
        assert np.allclose(pickle.loads(pickle.dumps(path)).prices, expected, rtol=1e-9, atol=0)
        assert path.states is None


def test_a_rule_is_called_once_per_set_of_arguments_with_plain_values():
    asked = []

    def watch(*arguments):
        asked.append(arguments)
        return arguments[1], 0.5

    path = gw.Maze.parse(["S..", "..E"], rule=gw.Rule(watch), wait=1).solve()
    assert len(set(asked)) == len(asked) > 10 and (None, (0, 0), "S", "S") in asked
    assert {type(value) for _, move, *kinds in asked for value in (*move, *kinds)} == {int, str}
    assert path.states == (None, *map(tuple, path.directions.tolist()))


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda: 1 / 0, "raised ZeroDivisionError"),
        (lambda: math.exp(1e9), "raised OverflowError"),
        (lambda: 7, "returned 7, not a pair"),
        (lambda: (0, -1), "the cost -1"),
        (lambda: (0, math.nan), "the cost nan"),
        (lambda: (0, "1"), "the cost '1'"),
        (lambda: ([], 0), "not hashable"),
    ],
)
def test_a_faulty_rule_is_shown_with_its_arguments(answer, message):
    with pytest.raises(gw.ArgumentError, match=rf"rule\(state='go', move=\(0, 1\), here='S', there='E'\) .*{message}"):
        gw.Maze.parse("SE", rule=gw.Rule(lambda *_: answer(), "go")).solve()


def test_endless_states_are_shown_with_the_last_arguments(monkeypatch):
    maze = gw.Maze.parse("S.#E", rule=gw.Rule(lambda steps, *_: (steps + 1, 0), 0))
    with pytest.raises(gw.LimitError, match=r"infinitely many.*state=\d+, move="):
        maze.solve(max_states=10_000)
    monkeypatch.setattr(own_rule, "MAX_RULE_STATES", 100)
    with pytest.raises(gw.LimitError, match=r"state=99, move=.*infinitely many"):
        maze.solve()


def test_an_interrupt_inside_a_rule_ends_the_search():
    def interrupted(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        gw.Maze.parse("SE", rule=gw.Rule(interrupted)).solve()


def test_waits_and_slides_are_events():
    hazards = [[[0, 0, 0, 0]], [[0, 1, 0, 0]], *[[[0, 0, 0, 0]]] * 4]
    path = gw.Maze.parse("S..E", hazards=hazards, wait=2, slides=[(0, 1), (0, 2)], slide_cost=0).solve()
    assert [(event.step, event.kind) for event in path.events] == [(1, "wait"), (4, "slide")]
    assert path.prices.tolist() == [2, 1, 0, 0]


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        ({"hazards": [[[1, 0, 0, 0]]]}, "A hazard is on the start."),
        ({"hazards": [[[0, 1, 0, 0]]]}, "Every route meets a hazard, and there is no waiting."),
        ({"rule": gw.Rule(lambda *_: None)}, "The rule forbids every route."),
        ({"slides": np.ones((1, 4), bool)}, "Every route slides past where it would have to stop or turn."),
    ],
)
def test_the_reason_names_the_rule(rules, reason):
    assert gw.Maze.parse("S.E.", **rules).why_unsolvable() == reason


@pytest.mark.parametrize(
    "rules",
    [{"rule": print}, {"rule": gw.Rule(print, kinds=[[1]])}, {"wait": -1}, {"hazards": [[0, 0]]}, {"slide_cost": None}],
)
def test_invalid_rules_are_refused(rules):
    with pytest.raises(gw.ArgumentError, match=next(iter(rules))):
        gw.Maze.parse("SE", **rules)
