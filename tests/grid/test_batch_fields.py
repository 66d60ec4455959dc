"""Many grids in one call: each field is that of its own grid, whatever was searched before it."""

import math
import signal
import threading
from dataclasses import replace
from unittest import mock

import numpy as np
import oracle
import pytest
from hypothesis import given
from worlds import COSTS, any_moves, draws, grid_for, happens, pick, seeds

import gridway as gw
from gridway.grid import batch
from gridway.search.stacked_fields import StackSolver

FAR_MOVES = gw.Moves([(row, col) for row in range(-3, 4) for col in range(-3, 4) if row or col])


def one_by_one(sources, walls, costs, moves):
    grids = [
        gw.Grid(walls=walls[at], costs=None if costs is None else costs[at], moves=moves) for at in range(len(walls))
    ]
    return np.array([grid.field(cells).distance for grid, cells in zip(grids, sources, strict=True)])


@given(draws(), seeds)
def test_fields_match_the_oracle(draw, rng):
    sides = [range(1, 4), [1, 2, 6], [1, 3, 9]] if happens(draw, 0.2) else [[1, 2, 5, 6, 9, 11]] * 2
    shape = (pick(draw, range(1, 5)), *(pick(draw, options) for options in sides))
    walls, costs = rng.random(shape) < pick(draw, [0, 0.2, 0.5]), None
    if happens(draw, 0.6):
        kinds = [pick(draw, COSTS)] * shape[0] if happens(draw, 0.6) else [pick(draw, COSTS) for _ in walls]
        costs = np.array([kind(rng.integers(0, 256, shape[1:])) for kind in kinds])
        if happens(draw, 0.3):
            costs = np.where(rng.random(shape) < 0.1, math.inf, costs).astype(pick(draw, [np.float32, np.float64]))
    sources = (rng.random(shape) < pick(draw, [0.03, 0.2])) & ~walls & (costs is None or costs < math.inf)
    world = oracle.World(walls[0], moves=any_moves(draw, len(sides)))
    world.charge = "crossed" if world.moves == "sixteen" else "entered"
    with mock.patch.object(batch, "CHUNK_CELLS", pick(draw, [10_000, 2 * walls[0].size, 1])):
        fields = gw.batch_fields(sources, walls, costs, grid_for(world).moves, workers=pick(draw, [1, 3]))
    expected = np.full(shape, math.inf)
    for at in range(shape[0]):
        own = replace(world, walls=walls[at], costs=None if costs is None else costs[at])
        for cell, total in oracle.distances(own, map(tuple, np.argwhere(sources[at]).tolist())).items():
            expected[at][cell] = total
    np.testing.assert_allclose(fields, expected, rtol=1e-9)


@pytest.mark.parametrize("dtype", [None, np.uint8, np.int64, np.float32, np.float64])
@pytest.mark.parametrize(
    ("shape", "moves"),
    [((150, 32, 32), "orthogonal"), ((3, 300, 230), "octile"), ((4, 11, 9, 12), "king"), ((4, 5, 9, 12), "octile")]
    + [((5, 19, 70), moves) for moves in ("king", "octile", "knight", "hex", "sixteen", FAR_MOVES)],
)
def test_fields_match_those_of_single_grids(shape, moves, dtype):
    rng = np.random.default_rng(0)
    walls, costs = rng.random(shape) < 0.2, dtype and rng.uniform(1, 9, shape).astype(dtype)
    sources = np.array([rng.choice(np.argwhere(~grid)) for grid in walls])
    fields = gw.batch_fields(sources, walls, costs, moves)
    np.testing.assert_allclose(fields, one_by_one(sources, walls, costs, moves), rtol=1e-10)
    assert np.array_equal(fields, gw.batch_fields(sources, walls, costs, moves, workers=1))


@pytest.mark.parametrize("moves", ["orthogonal", "knight", FAR_MOVES])
@pytest.mark.parametrize("costs", [None, np.arange(3 * 64).reshape(3, 8, 8)])
def test_a_grid_with_no_source_is_unreached(moves, costs):
    walls, sources = np.zeros((2, 3, 8, 8), bool)
    walls[0] = sources[1, 2, 3] = True
    fields = gw.batch_fields(sources, walls, costs, moves)
    assert np.isfinite(fields).sum(axis=(1, 2)).tolist() == [0, 64, 0]


@pytest.mark.parametrize("sources", [[], np.zeros((0, 2), int), np.zeros((0, 4, 5), bool)])
def test_an_empty_batch_has_no_fields(sources):
    assert gw.batch_fields(sources, costs=np.ones((0, 4, 5))).shape == (0, 4, 5)


def test_any_layout_of_arrays_is_read_and_left_alone():
    costs = np.random.default_rng(0).uniform(1, 9, (9, 8, 6))
    before, sources = costs.copy(), [(1, 2), (7, 0), (3, 3)]
    for view in (costs.T[::2], np.broadcast_to(costs[:, :, 0], (3, 9, 8)), costs[:3].astype(">f4"), costs[:3].tolist()):
        expected = one_by_one(sources, np.zeros(np.shape(view)), view, "orthogonal")
        assert np.array_equal(gw.batch_fields(sources, costs=view), expected)
    assert np.array_equal(costs, before)


@pytest.mark.parametrize("workers", [1, 4])
@pytest.mark.parametrize(
    ("name", "value"),
    [("costs", -1), ("costs", math.nan), ("costs", 1e200), ("walls", math.nan), ("walls", 1), ("costs", math.inf),
     ("sources", (4, 0)), ("sources", (0, -1))],
)  # fmt: skip
def test_an_error_is_that_of_the_first_bad_grid(name, value, workers, monkeypatch):
    monkeypatch.setattr(batch, "CHUNK_CELLS", 60)
    given = {"sources": np.tile([2, 3], (20, 1)), "walls": np.zeros((20, 4, 5)), "costs": np.ones((20, 4, 5))}
    given[name][np.s_[7:] if name == "sources" else np.s_[7:, 2, 3]] = value
    with pytest.raises(gw.GridwayError) as alone:
        gw.Grid(walls=given["walls"][7], costs=given["costs"][7]).field(given["sources"][7])
    with pytest.raises(type(alone.value)) as together:
        gw.batch_fields(**given, workers=workers)
    assert str(together.value) == f"grid 7: {alone.value}"


@pytest.mark.parametrize("workers", [1, 3])
def test_ctrl_c_ends_a_batch_and_its_threads(workers, monkeypatch):
    solve, chunks, threads = StackSolver.solve, [], threading.active_count()

    def interrupted(solver, *arguments):
        chunks.append(None)
        if threading.current_thread() is threading.main_thread():
            signal.default_int_handler(signal.SIGINT, None)
        solve(solver, *arguments)

    monkeypatch.setattr(StackSolver, "solve", interrupted)
    costs = np.broadcast_to(np.random.default_rng(0).random((300, 300)), (200, 300, 300))
    with pytest.raises(KeyboardInterrupt):
        gw.batch_fields([(0, 0)] * 200, costs=costs, moves="sixteen", workers=workers)
    assert len(chunks) < 200
    assert threading.active_count() == threads


def test_integer_totals_must_stay_exact():
    costs = np.ones((3, 1, 9), np.int64)
    costs[1] = 2**51 + np.arange(9)
    with pytest.raises(gw.LimitError, match=r"^grid 1: a total cost .* past 2\*\*53"):
        gw.batch_fields([(0, 0)] * 3, costs=costs)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"walls": None}, "needs walls, costs or both"),
        ({"walls": np.zeros((4, 5))}, "for one grid use Grid.field"),
        ({"walls": np.zeros((2, 0, 5))}, "at least one cell"),
        ({"walls": np.broadcast_to(False, (2, 2**15, 2**15))}, "past the limit"),
        ({"costs": np.ones((2, 5, 4))}, "walls is 2×4×5 but costs is 2×5×4"),
        ({"costs": np.ones((2, 4, 5), bool)}, "a mask belongs in walls"),
        ({"sources": (0, 1)}, r"a cell for each grid, of shape \(2, 2\)"),
        ({"sources": [(0, 0)] * 3}, "a cell for each grid"),
        ({"sources": {(0, 0), (1, 1)}}, "its position"),
        ({"sources": np.zeros((4, 5), bool)}, r"a mask of shape \(2, 4, 5\)"),
        ({"sources": np.zeros((2, 4, 5), int)}, "dtype bool"),
        ({"sources": [(0, 0), (0.5, 1)]}, "grid 1: source must be given in whole numbers"),
        ({"moves": gw.Moves.named("king", 3)}, "the moves are 3-D"),
        ({"workers": 0}, "workers must be"),
    ],
)
def test_invalid_arguments_are_rejected(change, words):
    with pytest.raises(gw.GridwayError, match=words):
        gw.batch_fields(**{"sources": [(0, 0), (1, 1)], "walls": np.zeros((2, 4, 5))} | change)
