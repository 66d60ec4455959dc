"""`Pieces` against a plain search, and its corner cases, errors and limits."""

import _thread
import itertools
import math
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from budget import examples
from hypothesis import given
from hypothesis import strategies as st
from pieces_oracle import Game

import gridway as gw
from gridway.pieces.puzzle import search_of

EAST, WEST = (0, 1), (0, -1)
BOARDS = [
    *[("orthogonal", shape) for shape in [(3, 4), (3, 3), (2, 5), (1, 7), (2, 2, 3), (2, 3)]],
    ("hex", (4, 3)),
    ("hex", (2, 4)),
    ("king", (3, 3)),
    ("knight", (3, 4)),
    (gw.Moves([(0, 1), (1, 0), (0, -2), (-1, 1)]), (3, 4)),
]


def random_grid(random):
    """A grid, and the cell that each allowed move leads to."""
    moves, shape = random.choice(BOARDS)
    offsets = (gw.Moves.named(moves, len(shape)) if isinstance(moves, str) else moves).offsets
    cells = list(np.ndindex(shape))
    walls = random.sample(cells, random.randint(0, len(cells) // 5))
    wrap = [random.random() < 0.35 for _ in shape]
    has_thin_walls = moves in ("orthogonal", "hex") and random.random() < 0.4
    one_way = random.choice([0, 0, 0.1])
    lengths, ahead, thin = np.ones((*shape, len(offsets))), {}, []
    for cell, (move, offset) in itertools.product(cells, enumerate(offsets)):
        to = np.add(cell, offset)
        to[1] += moves == "hex" and cell[0] % 2 and offset[0] != 0
        to = tuple(np.where(wrap, to % shape, to).tolist())
        if has_thin_walls and to in cells and to != cell and random.random() < 0.05:
            thin.append((cell, to))
        if random.random() < one_way:
            lengths[cell][move] = math.inf
        elif to in cells and to not in walls:
            ahead[cell, offset] = to
    ahead = {step: to for step, to in ahead.items() if (step[0], to) not in thin and (to, step[0]) not in thin}
    grid = gw.Grid(walls=np.zeros(shape), moves=moves, wrap=wrap, move_costs=lengths if one_way else None)
    grid = grid.edit(block=walls, block_between=thin or None)
    return grid, [cell for cell in cells if cell not in walls], ahead, offsets


def random_game(random, together, slide, holes, has_fatal, has_boxes):
    grid, floor, ahead, offsets = random_grid(random)
    pieces = random.randint(1, 2 if has_boxes and not together else 3)
    items = random.sample(floor, pieces + has_boxes * random.randint(1, 2))
    goals = random.sample(floor, pieces)
    fatal = [random.sample(floor, has_fatal * random.randint(0, 2)) for _ in goals]
    targets = random.sample(floor, random.randint(0, len(items) - pieces))
    push_cost = random.choice([0, 0, 1, 0.1, 2.5, 1000]) * has_boxes
    flags = together, slide, holes
    game = Game(ahead, offsets, items[:pieces], goals, *flags, fatal, items[pieces:], targets, push_cost)
    if random.random() < 0.7:  # Most random goals cannot be reached, so take those of a random walk.
        position, wander = (game.starts, game.boxes), replace(game, holes=False)
        for _ in range(30):
            mover = None if together else random.randrange(pieces)
            position = wander.play(*position[:2], mover, random.choice(offsets)) or position
        game.goals, game.targets = list(position[0]), list(position[1][random.random() < 0.3 :])
    game.goals = [goal if random.random() < 0.7 else None for goal in game.goals]
    return game, gw.Pieces(grid, game.starts, game.goals, *flags, fatal, game.boxes, game.targets, push_cost)


def check(game, puzzle):
    least, found = game.least_cost(), puzzle.solve()
    assert (found is None) == (least is None)
    if found:
        assert game.walk(found) == found.cost == pytest.approx(least, rel=1e-12)
        assert puzzle.solve(limit=found.cost) == found
        assert not found.cost or puzzle.solve(limit=found.cost - 0.01) is None
    # A large search has no spare memory, and expands states again instead.
    search = search_of(puzzle)
    search.buffer_words = 0
    other = search.solve(math.inf, 10**6, puzzle.grid.moves.offsets)
    assert (other and len(other[1]) + other[0] * game.push_cost) == (found and pytest.approx(found.cost, rel=1e-12))
    return found


@pytest.mark.parametrize("options", list(itertools.product([False, True], repeat=5)))
@examples(25)
@given(random=st.randoms(use_true_random=True))
def test_every_combination_matches_a_plain_search(options, random):
    check(*random_game(random, *options))


def open_grid(*shape, **options):
    return gw.Grid(walls=np.zeros(shape), **options)


def in_row(*columns):
    return [None if column is None else (0, column) for column in columns]


def open_game(shape, starts, goals, boxes=(), targets=(), together=False):
    grid, cells = open_grid(*shape), set(np.ndindex(shape))
    steps = itertools.product(cells, grid.moves.offsets)
    ahead = {(at, step): to for at, step in steps if (to := (at[0] + step[0], at[1] + step[1])) in cells}
    game = Game(ahead, grid.moves.offsets, starts, goals, together, False, False, [()] * len(starts), boxes, targets, 0)
    return game, gw.Pieces(grid, starts, goals, together, boxes=boxes, targets=targets)


def test_sliding_tiles_of_both_parities():
    cells = list(np.ndindex(2, 3))
    orders = list(itertools.permutations(cells, 5))[::37]
    assert {check(*open_game((2, 3), list(order), cells[:5])) is None for order in orders} == {False, True}
    tiles = list(np.ndindex(4, 4))[:15]
    assert gw.Pieces(open_grid(4, 4), [*tiles[:13], tiles[14], tiles[13]], tiles).solve(max_states=1) is None


@pytest.mark.parametrize("pieces", [3, 6, 8, 25])
def test_keys_of_many_words(pieces):
    starts = [(row, row % 3) for row in range(pieces)]
    goals = [(row + 2, col + 3) if row % 2 else None for row, col in starts]
    assert check(*open_game((40, 30), starts, goals, [(0, 2)], [(0, 4)], together=True)).cost == 5


def test_pieces_far_from_their_goals_need_few_states():
    starts, goals = ([(11 * row + shift // 9, shift) for row in range(8)] for shift in (0, 90))
    game, puzzle = open_game((100, 100), starts, goals)
    assert game.walk(puzzle.solve(max_states=200_000)) == 8 * 100


def test_a_slide_that_never_stops_is_forbidden():
    ring = open_grid(1, 5, wrap=(False, True))
    assert gw.Pieces(ring, in_row(0), in_row(3), slide=True).solve() is None
    assert gw.Pieces(ring, in_row(0), in_row(3), slide=True, holes=True).solve().cost == 1
    assert gw.Pieces(ring, in_row(0, 2), in_row(3, None), slide=True).solve().moves == ((0, WEST),)
    assert gw.Pieces(ring, in_row(0, 2), in_row(3, None), together=True, slide=True).solve() is None


def test_a_full_ring_has_no_front_piece_and_stays():
    assert gw.Pieces(open_grid(1, 3, wrap=True), in_row(0, 1, 2), in_row(1, 2, 0), together=True).solve() is None
    assert gw.Pieces(open_grid(1, 4, wrap=True), in_row(0, 1, 2), in_row(1, 2, 3), together=True).solve().cost == 1


def test_a_filled_hole_is_floor_but_a_fatal_cell_stays_fatal():
    tilt = partial(gw.Pieces, open_grid(1, 5), in_row(0, 1), together=True, slide=True, holes=True)
    assert tilt(in_row(3, 2)).solve().cells[:, -1].tolist() == [[0, 3], [0, 2]]
    assert tilt(in_row(2, 3)).solve() is None
    assert tilt(in_row(None, 2), fatal=in_row(2, None)).solve() is None


def test_a_slide_pays_for_each_cell_that_it_pushes():
    found = gw.Pieces(open_grid(1, 6), in_row(0), slide=True, boxes=in_row(2), targets=in_row(5), push_cost=0.5).solve()
    assert (found.cost, found.moves) == (2.5, ((0, EAST),))


def test_boxes_may_outnumber_targets_but_not_the_reverse():
    push = partial(gw.Pieces, open_grid(1, 5), in_row(1))
    assert push(boxes=in_row(0, 2), targets=in_row(3)).solve().boxes[:, -1].tolist() == [[0, 0], [0, 3]]
    assert push(boxes=in_row(2), targets=in_row(2, 3)).solve() is None


def test_the_ways_to_give_cells():
    grid, mask = open_grid(1, 4), np.array([[False, True, False, False]])
    found = gw.Pieces(grid, (0, 0), (0, 2), boxes=mask, targets={(0, 3)}).solve()
    assert found == gw.Pieces(grid, np.array([[0, 0]]), iter([np.array([0, 2])]), boxes=(0, 1)).solve()
    assert type(found.cost) is int and gw.Pieces(grid, (0, 0), (0, 2), fatal=[mask]).solve() is None


@pytest.mark.parametrize(
    ("options", "name"),
    [
        ({"costs": [[1, 2], [1, 1]]}, "costs"),
        ({"costs": [[2, 2], [2, 2]]}, "costs"),
        ({"portals": [((0, 0), (1, 1), 1)]}, "portals"),
        ({"elevation": np.zeros((2, 2))}, "elevation"),
        ({"move_costs": np.full((2, 2, 4), 2)}, "move_costs"),
        ({"spacing": 3}, "spacing"),
        ({"moves": "octile"}, "octile.*king"),
    ],
)
def test_a_grid_with_costs_is_refused_by_name(options, name):
    with pytest.raises(gw.ArgumentError, match=name):
        gw.Pieces(open_grid(2, 2, **options), (0, 0))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"grid": "..."}, "needs a Grid"),
        ({"starts": []}, "at least one"),
        ({"starts": {(0, 0), (0, 1)}}, "order"),
        ({"starts": in_row(0, 0)}, "same cell"),
        ({"boxes": in_row(1)}, "same cell"),
        ({"goals": in_row(2, 2)}, "two goals"),
        ({"goals": (0, 2)}, "1 item for 2 pieces"),
        ({"goals": [in_row(1, 2), None]}, "one cell or None"),
        ({"goals": in_row(None, 3)}, "on a wall"),
        ({"targets": in_row(9)}, "outside"),
        ({"fatal": [None]}, "fatal needs one item"),
        ({"fatal": (0, 2)}, "must be a cell"),
        ({"holes": in_row(2)}, "True or False"),
        ({"push_cost": -1}, "push_cost"),
        ({"push_cost": math.nan}, "push_cost"),
        ({"grid": open_grid(200, 200), "starts": list(np.ndindex(10, 200))}, "past the limit"),
    ],
)
def test_bad_arguments(options, words):
    with pytest.raises(gw.GridwayError, match=words):
        gw.Pieces(**{"grid": gw.Grid(walls=[[0, 0, 0, 1]]), "starts": in_row(0, 1)} | options)


def hard_puzzle():
    boxes = [(row, col) for row in (3, 6, 9) for col in (3, 6, 9)]
    return gw.Pieces(open_grid(30, 30), (0, 0), boxes=boxes, targets=np.add(boxes, 15))


def test_the_state_limit():
    with pytest.raises(gw.LimitError, match=r"50,000 states.*max_states"):
        hard_puzzle().solve(max_states=50_000)
    assert hard_puzzle().solve(limit=6, max_states=50_000) is None
    assert gw.Pieces(open_grid(1, 2), (0, 0), (0, 1)).solve(max_states=10**30).cost == 1


def test_ctrl_c(request):
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(partial(signal.signal, signal.SIGINT, inherited))
    puzzle, timer = hard_puzzle(), threading.Timer(0.05, _thread.interrupt_main)
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        puzzle.solve()
    timer.join()


def test_results_are_immutable_shared_and_pickled():
    puzzle = gw.Pieces(open_grid(5, 5), in_row(0, 1), [(4, 4), None], boxes=[(2, 2)], targets=[(3, 1)], push_cost=0.5)
    found = puzzle.solve()
    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(gw.Pieces.solve, [puzzle] * 8)) == {found}
    copy = pickle.loads(pickle.dumps(found))
    assert copy == found == pickle.loads(pickle.dumps(puzzle)).solve()
    for array in (found.cells, found.boxes, copy.cells):
        with pytest.raises(ValueError, match="WRITEABLE"):
            array.setflags(write=True)
    with pytest.raises(AttributeError):
        found.cost = 0


@pytest.mark.slow
def test_it_loads_on_first_use():
    script = "import sys, gridway; assert not any('pieces' in name for name in sys.modules); gridway.Pieces"
    subprocess.run([sys.executable, "-c", script], check=True)
