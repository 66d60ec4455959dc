"""Puzzles too large for the oracle: contests, long tours, the state limit and Ctrl-C."""

import subprocess
import sys
from collections import deque
from itertools import islice

import numpy as np
import oracle
import pytest
from budget import examples
from forcing import rule_kernel
from hypothesis import assume, given
from puzzle_oracle import Puzzle
from puzzles import maze_for
from worlds import (
    any_corridors,
    draws,
    happens,
    noise,
    pick,
    scatter,
)

import gridway as gw


def test_key_task(data):
    folder = data / "contests" / "cerc2007-keytask"
    legend = gw.Legend(start="*", exit="X", keys="byrg", doors="BYRG")
    words, answers = iter((folder / "k.in").read_text().split()), []
    while height := int(next(words)):
        _, *rows = islice(words, height + 1)
        path = gw.Maze.parse(rows, legend).solve()
        answers.append(f"Escape possible in {path.steps} steps." if path else "The poor student is trapped!")
    assert answers == (folder / "k.out").read_text().splitlines()


def test_fire(data):
    folder = data / "contests" / "bapc2012-fire"
    words, answers = iter((folder / "F.in").read_text().split()), []
    for _ in range(int(next(words))):
        _, height = islice(words, 2)
        maze = gw.Maze.parse(list(islice(words, int(height))), gw.Legend(start="@", fire="*"))
        edge = ~maze.grid.walls
        edge[1:-1, 1:-1] = False
        path = maze.replace(exits=edge).solve()
        answers.append(str(path.steps + 1) if path else "IMPOSSIBLE")
    assert answers == (folder / "F.out").read_text().split()


def any_tour(draw, has_doors, has_loops, has_exit, is_one_way):
    """Ten to fourteen flags, with each door farther from the start than its key."""
    walls = any_corridors(draw, (4, 5))
    if has_loops:
        walls &= ~scatter(draw, walls.shape, 0.15)
    world = oracle.World(walls)
    start = pick(draw, world.open_cells())
    cells = list(oracle.distances(world, [start]))[1:]
    assume(len(cells) >= 20)
    if is_one_way:
        # Mostly on loops, since elsewhere a one-way cell leaves no route.
        world.move_costs = np.ones((*walls.shape, 4))
        for _ in range(12):
            move = (*pick(draw, cells), pick(draw, range(4)))
            world.move_costs[move] = np.inf
            if not happens(draw, 0.03) and len(oracle.distances(world, [move[:2]])) <= len(cells):
                world.move_costs[move] = 1
    places = sorted(np.argsort(noise(draw, (len(cells),)), kind="stable")[: pick(draw, range(10, 15))])
    puzzle = Puzzle(world, [start], [pick(draw, [start, *cells])] if has_exit else None)
    for place in places:
        if has_doors and place + 1 < len(cells) and happens(draw, 0.7):
            puzzle.keys[str(place)], puzzle.doors[str(place)] = [cells[place]], [pick(draw, cells[place + 1 :])]
        if str(place) not in puzzle.keys or not happens(draw, 0.2):
            puzzle.collect.append(cells[place])
    if has_exit and any(puzzle.exits == cells for cells in puzzle.doors.values()):
        puzzle.exits = [start]
    return puzzle


def fewest_steps(puzzle):
    """Breadth-first search over the cell and the set of keys and collected cells, a bit each."""
    things = {*puzzle.collect, *(key for (key,) in puzzle.keys.values())}
    bits = {cell: 1 << place for place, cell in enumerate(things)}
    wanted, needs = sum(bits[cell] for cell in puzzle.collect), dict.fromkeys(puzzle.world.cells(), 0)
    for name, (door,) in puzzle.doors.items():
        needs[door] |= bits[puzzle.keys[name][0]]
    neighbours = {cell: [to for to, _ in puzzle.world.open_steps(cell)] for cell in puzzle.world.open_cells()}
    steps = {(puzzle.start[0], 0): 0}
    queue = deque(steps)
    while queue:
        cell, held = state = queue.popleft()
        if held & wanted == wanted and (puzzle.exits is None or cell in puzzle.exits):
            return steps[state]
        for target in neighbours[cell]:
            after = target, held | bits.get(target, 0)
            if not needs[target] & ~held and after not in steps:
                steps[after] = steps[state] + 1
                queue.append(after)
    return None


@pytest.mark.slow
@pytest.mark.parametrize("has_doors", [False, True], ids=["open", "doors"])
@pytest.mark.parametrize("has_exit", [False, True], ids=["anywhere", "exit"])
@pytest.mark.parametrize("kind", ["tree", "loops", "one-way"])
@examples(8)
@given(draws())
def test_long_tours(has_doors, has_exit, kind, draw):
    puzzle = any_tour(draw, has_doors, kind != "tree", has_exit, kind == "one-way")
    maze, expected = maze_for(puzzle), fewest_steps(puzzle)
    # With no search cell by cell, the tour's lower bounds decide the answer.
    with rule_kernel("TourAStar") as used:
        toured = maze.solve()
    # Only a maze with no route may be answered without a search.
    assert used == {"TourAStar"} or (not used and expected is None)
    for path in (toured, maze.solve()):
        assert path is None if expected is None else path.cost == puzzle.walk(path.cells) == expected


def cluttered(**rules):
    walls = np.random.default_rng(0).random((200, 200)) < 0.25
    walls[:4] = walls[:, -1] = False
    return gw.Maze(gw.Grid(walls=walls), (0, 0), (199, 199), **rules)


ROW = [(2, 10 * place + 5) for place in range(12)]


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ({"collect": ROW, "breaks": 1}, r"collect \(12 cells in any order\), then breaks \(1\)"),
        ({"keys": dict(zip("abc", ROW, strict=False)), "doors": dict.fromkeys("abc", (3, 3))}, "keys and doors"),
        ({"breaks": 50}, r"breaks \(50\)"),
        ({"turn_cost": 0.5}, "turn_cost"),
        ({"deadlines": np.full((200, 200), 999)}, "deadlines"),
    ],
)
def test_state_limit_names_the_rule(rules, cause):
    maze = cluttered(**rules)
    for call in (maze.solve, maze.why_unsolvable):
        with pytest.raises(gw.LimitError, match=f"more than 100 states: {cause}"):
            call(max_states=100)
    assert maze.solve().cost >= 398


def test_a_plain_reason_is_given_past_the_state_limit():
    maze = cluttered(turn_cost=0.5, doors={"a": (199, 199)})
    assert maze.why_unsolvable(max_states=100).endswith("which has no key.")


def test_too_many_doors_and_cells_to_collect():
    with pytest.raises(gw.LimitError, match=r"65 cells to collect .* more than the 64"):
        cluttered(collect=[(0, col) for col in range(65)]).solve()


INTERRUPTED = """
import signal, threading
from unittest import mock
import numpy as np
import gridway as gw
from gridway.puzzle.solving import strategy as search

signal.signal(signal.SIGINT, signal.default_int_handler)
grid = gw.Grid(walls=np.zeros((40, 40)))
rules = dict(turn_cost=2, collect=np.random.default_rng(0).integers(40, size=(64, 2)))
late = dict(rules, deadlines=np.full(grid.shape, 1e6))
for options in (late, dict(late, turn_cost=0.3), rules):
    if options is rules:  # Straight to the tour, or the signal could come just as the first try gives up.
        search._cell_by_cell = mock.Mock(side_effect=search.TooManyStatesError)
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    try:
        gw.Maze(grid, (0, 0), (0, 0), **options).solve(max_states=10**8)
    except KeyboardInterrupt as error:
        # A search that ignored the signal would reach the limit first, and that error would be the context.
        # The signal may also arrive just as one kernel hands over to the next.
        is_prompt = isinstance(error.__context__, search.SparseLayersError | None)
        print("stopped", is_prompt, grid.distance((0, 0), (9, 9)))
"""


@pytest.mark.slow
def test_ctrl_c_ends_each_kind_of_search():
    done = subprocess.run([sys.executable, "-c", INTERRUPTED], capture_output=True, text=True, timeout=60)
    assert (done.stdout, done.stderr) == ("stopped True 18.0\n" * 3, "")


INTERRUPTED_RULE = """
import signal, threading
import numpy as np
import gridway as gw

signal.signal(signal.SIGINT, signal.default_int_handler)

def count(steps, move, here, there):
    # The rule's last new call comes early, so the signal finds compiled code running.
    if (steps, move) == (499, (0, 1)):
        threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
    return (steps + 1) % 501, 0

for cost in (1, 1.5):
    maze = gw.Maze(gw.Grid(costs=np.full((4, 200_000), cost)), (0, 0), (0, 1), rule=gw.Rule(count, 0, lambda _: False))
    for search in (maze.solve, maze.field):
        try:
            search(max_states=5 * 10**7)
        except KeyboardInterrupt as error:
            print("stopped", error.__context__ is None)
"""


@pytest.mark.slow
def test_ctrl_c_ends_a_search_under_a_rule():
    done = subprocess.run([sys.executable, "-c", INTERRUPTED_RULE], capture_output=True, text=True, timeout=60)
    assert (done.stdout, done.stderr) == ("stopped True\n" * 4, "")
