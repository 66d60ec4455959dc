"""Opening times, alone and with the other rules, against the oracle."""

import math
import pickle

import numpy as np
import oracle
import pytest
from budget import examples
from dynamic_oracle import DynamicPuzzle
from forcing import rule_kernel
from hypothesis import assume, given, note
from puzzle_oracle import Puzzle
from puzzles import any_puzzle, any_rule, check_solution, maze_for
from worlds import any_shape, any_walls, any_world, draws, happens, noise, pick, some

import gridway as gw
from gridway.render.output.page.contents import page_contents

SHORT = [0, 0, -1, 1, 2, 4, 7, math.inf]
LONG = [0, 0, 3, 10**9, 10**9 - 1, 10**9 + 2, 5 * 10**8, math.inf]
REAL = [0, 0.1, 0.3, 1.5, 2.25, 6.7, 30.1, math.inf]


def with_opens(draw, puzzle, choices):
    assume(puzzle.world.moves != "sixteen")
    puzzle.opens = np.array(pick(draw, choices))[noise(draw, puzzle.world.walls.shape) // 8 % 8]
    note(puzzle)
    return puzzle


def whole_world(draw, room):
    shape = any_shape(draw, room)
    costs = noise(draw, shape, room) % 3 + pick(draw, [1, 0]) if happens(draw, 0.5) else None
    return oracle.World(any_walls(draw, shape, room), costs, pick(draw, ["orthogonal", "king", "knight"]))


def check_waits(puzzle, path):
    """Each step begins once its cell is open, and the route waits no longer than that."""
    waits = {event.step: float(event.name) for event in path.events if event.kind == "wait" and event.name}
    totals = np.append(0, path.prices).cumsum()
    assert totals[-1] == pytest.approx(path.cost, rel=1e-12)
    for step, cell in enumerate(map(tuple, path.cells[1:].tolist())):
        needed = max(puzzle.opens[cell] - totals[step], 0)
        assert waits.pop(step, 0) == pytest.approx(needed, rel=1e-9, abs=2e-12 * totals[step + 1])
    assert not waits


@examples(100)
@given(draws())
def test_alone(draw):
    world = whole_world(draw, pick(draw, [(6, 6), (3, 3, 3)]))
    puzzle = Puzzle(world, some(draw, world.open_cells(), 1, 2), some(draw, world.open_cells(), 1, 2))
    with_opens(draw, puzzle, [SHORT, LONG, REAL])
    with rule_kernel("OpensDijkstra") as used:
        path = maze_for(puzzle).solve()
    assume(used == {"OpensDijkstra"})
    check_solution(puzzle, path, puzzle.best())
    if path:
        assert path.cost == pytest.approx(puzzle.best(), abs=1e-9, rel=0)
        check_waits(puzzle, path)


@examples(120)
@given(draws())
def test_with_every_static_rule(draw):
    puzzle = with_opens(draw, any_puzzle(draw, any_world(draw, side=4)), [SHORT, LONG, REAL])
    maze = maze_for(puzzle)
    check_solution(puzzle, path := maze.solve(), puzzle.best())
    assert (maze.why_unsolvable() is None) == (path is not None)
    if path:
        check_waits(puzzle, path)


def cells_in_time(puzzle, best):
    """The cells of every route that ends at the best total. A state here includes the total, so none is dominated."""

    def onward(state):
        moment, total = state
        turns = puzzle.turns(moment, total)
        return [(step.moment, total + step.step_cost) for [step] in turns if total + step.step_cost <= best < math.inf]

    sources, todo = {}, [(moment, 0) for moment in puzzle.first_moments()]
    seen = set(todo)
    for state in todo:
        for after in onward(state):
            if puzzle.exits is not None or not puzzle.may_end(state[0]):
                sources.setdefault(after, []).append(state)
            if after not in seen:
                seen.add(after)
                todo.append(after)
    kept = new = {state for state in seen if puzzle.may_end(state[0])}
    while new := {before for state in new for before in sources.get(state, [])} - kept:
        kept = kept | new
    return {moment.walker.cell for moment, _ in kept}


@examples(100)
@given(draws())
def test_routes_fields_and_best_cells_with_a_rule_and_waits(draw):
    world = whole_world(draw, (4, 4))
    assume(world.moves != "knight")  # Its turns are not whole.
    puzzle = DynamicPuzzle(**vars(any_puzzle(draw, world, busy=0.2)), wait=pick(draw, [None, 1, 0]))
    puzzle.turn_cost = 2 * bool(puzzle.turn_cost and world.moves == "orthogonal")
    if happens(draw, 0.5):
        puzzle.rule = any_rule(draw, world.walls.shape, [0, 1, 5])
    maze, best = maze_for(with_opens(draw, puzzle, [SHORT])), puzzle.best()
    least = np.full(world.walls.shape, math.inf)
    for moment, total in puzzle.totals().items():
        least[moment.walker.cell] = min(least[moment.walker.cell], total)
    assert np.allclose(maze.field().distance, least)
    assert set(map(tuple, np.argwhere(maze.on_best_paths()).tolist())) == cells_in_time(puzzle, best)
    if (path := maze.solve()) is None:
        assert best == math.inf
    else:
        cells = list(map(tuple, path.cells.tolist()))
        assert path.cost == best == path.prices.sum()
        assert puzzle.allows(cells, path.prices.tolist(), path.states or [None] * len(cells))


@pytest.mark.parametrize("latest", [10**3, 10**5, 10**9])
def test_both_kernels_agree_on_a_larger_grid(latest):
    random, down_or_right = np.random.default_rng(latest), gw.Moves([(1, 0), (0, 1)])
    for moves in ["orthogonal", "king", down_or_right] * 3:
        grid = gw.Grid(costs=random.integers(1, 4, (150, 150)), moves=moves)
        maze = gw.Maze(grid, (0, 0), (140, 140), opens=random.integers(0, latest, grid.shape))
        path = maze.solve()
        assert path.cost == path.prices.sum() == maze.field().distance[140, 140]


def test_a_long_wait_is_one_event():
    maze = gw.Maze.parse("S..E", opens=[[5, 0, 10**9, 0]])
    for copy in maze, pickle.loads(pickle.dumps(maze)), maze.replace(moves="king"):
        path = copy.solve()
        assert (path.cost, path.prices.tolist()) == (10**9 + 2, [1, 10**9, 1])
        assert path.events == (gw.Event(1, "wait", (0, 1), "999999999"),)
    assert (repr(maze), maze.replace(opens=None).solve().cost) == ("Maze(1×4, opens)", 3)
    assert maze.field().path_to((0, 3)) == path


def test_deadlines_are_exact_after_a_long_wait_and_hold_while_waiting():
    maze = gw.Maze.parse("S.E", opens=[[0, 0, 10**9]])
    assert maze.replace(deadlines=[[1, 10**9 + 1, 10**9 + 2]]).solve().cost == 10**9 + 1
    for deadlines in [1, 10**9, math.inf], [1, math.inf, 10**9 + 1]:
        assert maze.replace(deadlines=[deadlines]).why_unsolvable() == "Every route misses a deadline."


def test_a_route_that_will_wait_has_time_for_a_detour():
    def best_cells(time):
        return gw.Maze.parse("...SE", opens=[[0, 0, 0, 0, time]]).on_best_paths()[0].tolist()

    assert best_cells(3) == [False, False, True, True, True]
    assert best_cells(4) == [False, True, True, True, True]


def test_a_cell_that_never_opens_is_given_as_the_reason():
    assert gw.Maze.parse("S.E", opens=[[0, math.inf, 0]]).why_unsolvable().endswith("a cell that never opens.")


def test_totals_and_states_past_their_limits_are_refused():
    maze = gw.Maze.parse("S..E", opens=[[0, 2**53, 0, 0]])
    for query in maze.solve, maze.field, lambda: maze.solve(max_states=1):
        with pytest.raises(gw.LimitError):
            query()


def test_the_advice_for_a_total_past_the_limit_works():
    times = [[0.0, 2.0**60]]
    with pytest.raises(gw.LimitError, match="the grid's costs as floats"):
        gw.Maze.parse("SE", opens=times).solve()
    assert gw.Maze(gw.Grid(costs=[[1.0, 1.0]]), (0, 0), (0, 1), opens=times).solve().cost == 2.0**60


@pytest.mark.parametrize(
    ("rules", "named"),
    [
        ({"hazards": np.zeros((1, 1, 3))}, "opens does not work with hazards"),
        ({"slides": (0, 1)}, "opens does not work with slides"),
        ({"moves": "sixteen"}, "sixteen moves do not work with opens"),
        ({"opens": [[0, math.nan, 0]]}, r"opens is NaN at \(0, 1\)"),
        ({"opens": [[True] * 3]}, "opens must hold a number"),
        ({"opens": 3}, "opens must hold a number"),
    ],
)
def test_refusals(rules, named):
    with pytest.raises(gw.ArgumentError, match=named):
        gw.Maze.parse("S.E", **{"opens": [[0, 2, 0]], **rules}).solve()


def test_counts_and_preferences_are_refused():
    maze = gw.Maze.parse("S.E", opens=[[0, 2, 0]])
    for query in maze.count_paths, lambda: maze.solve(prefer="DLRU"):
        with pytest.raises(gw.ArgumentError, match="does not work with opens"):
            query()


def test_no_smoothed_line_crosses_a_late_cell():
    grid, opens = gw.Grid(walls=np.zeros((3, 3))), np.diag([0, 9, 0])
    assert len(grid.smooth(gw.Maze(grid, (0, 0), (2, 2), opens=opens).solve()).points) > 2
    with pytest.raises(gw.ArgumentError, match="open late"):
        grid.smooth(gw.Maze(grid, (0, 0), (2, 2), opens=np.diag([0, 0, 1])).solve())


def test_files_pictures_and_the_page(tmp_path):
    (tmp_path / "maze.txt").write_text("S..E\n....\n")
    maze = gw.load(tmp_path / "maze.txt", opens=[[0, 0, 12, 10**9], [math.inf, 0, 20, 0]])
    path = maze.solve()
    for suffix in "png", "svg", "gif", "html":
        gw.draw(maze, path).save(tmp_path / f"maze.{suffix}")
    svg = (tmp_path / "maze.svg").read_text(encoding="utf-8")
    assert [text for text in ("opens at", "wait", "11") if f">{text}<" not in svg] == []
    contents = page_contents(maze, path, None, None)
    assert contents["opens"] and [event["name"] for event in contents["route"]["events"]] == ["11", "999999987"]
