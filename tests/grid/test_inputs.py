"""The inputs of Grid: every form of a valid input gives the same answer, and an invalid one gives a clear error."""

import math
import re
from collections import deque
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

import gridway as gw

pytestmark = pytest.mark.filterwarnings("error")

WALLS = np.array([[0, 1, 0, 0], [0, 1, 0, 0], [0, 0, 0, 0]])
COSTS = np.array([[1, 9, 2, 3], [4, 9, 1, 7], [1, 2, 1, 5]])
GRID = gw.Grid(walls=WALLS)
START, GOAL = (0, 0), (0, 3)


def built(**options):
    return gw.Grid(**{"walls": WALLS} | options)


BAD_ARGUMENTS = {
    "needs walls, costs or elevation": lambda: gw.Grid(),
    "walls is empty": lambda: gw.Grid(walls=[]),
    "costs is empty": lambda: gw.Grid(costs=np.ones((3, 0))),
    "walls is ragged": lambda: gw.Grid(walls=[[0, 0], [0]]),
    "2-D or 3-D, not 1-D": lambda: gw.Grid(walls=[0, 0]),
    "2-D or 3-D, not 4-D": lambda: gw.Grid(walls=np.zeros((1, 1, 1, 1))),
    "not text; Maze.parse": lambda: gw.Grid(walls=["S.#", "..E"]),
    "and None is not one": lambda: gw.Grid(costs=[[1, None]]),
    "not of complex128": lambda: gw.Grid(costs=[[1j]]),
    "walls is NaN at (0, 1)": lambda: gw.Grid(walls=[[0, math.nan]]),
    "costs is NaN at (1, 0)": lambda: gw.Grid(costs=[[1], [math.nan]]),
    "costs is negative (-2) at (0, 1)": lambda: gw.Grid(costs=[[1, -2]]),
    "costs is negative (-inf)": lambda: gw.Grid(costs=[[-math.inf]]),
    "a mask belongs in walls": lambda: gw.Grid(costs=WALLS == 0),
    "costs is a masked array": lambda: gw.Grid(costs=np.ma.array(COSTS, mask=WALLS)),
    "walls is 3×4 but costs is 4×3": lambda: built(costs=COSTS.T),
    "one of orthogonal, king, octile, knight, hex, sixteen, not 'queen'": lambda: built(moves="queen"),
    "moves must be a Moves": lambda: built(moves=[(0, 1)]),
    "no hex moves in 3-D": lambda: gw.Grid(walls=[WALLS], moves="hex"),
    "the moves are 3-D but the grid is 2-D": lambda: built(moves=gw.Moves([(0, 0, 1)])),
    "must have the shape (3, 4, 4)": lambda: built(move_costs=COSTS),
    "move_costs is negative (-1) at (0, 0, 0)": lambda: built(move_costs=np.full((3, 4, 4), -1)),
    "one for each of the 2 axes, not [True]": lambda: built(wrap=[True]),
    "axes, not {False, True}": lambda: built(wrap={True, False}),
    "only at an even height, not 3": lambda: built(moves="hex", wrap=True),
    "(from_cell, to_cell, cost) triples": lambda: built(portals=[(START, GOAL)]),
    "a portal's cost must be a number from 0 up, not -1": lambda: built(portals=[(START, GOAL, -1)]),
    "a portal's cost must be finite": lambda: built(portals=[(START, GOAL, np.float32("inf"))]),
    "one or more whole-number pairs": lambda: gw.Moves([(0.5, 1)]),
    "offsets must be a list": lambda: gw.Moves({(0, 1): 2.5}),
    "all zeros is not a valid move": lambda: gw.Moves([(0, 0)]),
    "1 offsets but 2 lengths": lambda: gw.Moves([(0, 1)], [1, 2]),
    "neither can be a set": lambda: gw.Moves({(0, 1), (1, 0)}, [1, 2]),
    "length must be a number from 0 up, not nan": lambda: gw.Moves([(0, 1)], [math.nan]),
    "takes two distances": lambda: gw.Moves.leaper(1),
    "limit must be a number from 0 up, not -1": lambda: GRID.path(START, GOAL, limit=-1),
    "limit must be a number from 0 up, not '5'": lambda: GRID.distance(START, GOAL, limit="5"),
    "closest must be True or False, not 'no'": lambda: GRID.path(START, GOAL, closest="no"),
    "either sources or toward": lambda: GRID.field(START, toward=GOAL),
    "paired, but there are 1 and 2": lambda: GRID.distances([START], [GOAL, GOAL]),
    "workers must be a whole number from 1 up, not 0": lambda: GRID.paths([START], [GOAL], workers=0),
    "radius must be a number from 0 up": lambda: GRID.inflate(-1),
    "(0, 0) is both blocked and cleared": lambda: GRID.edit(block=START, clear=START),
    "a pair of (cells, values)": lambda: GRID.edit(cost=5),
    "one for each of its 2 cells": lambda: GRID.edit(cost=([START, GOAL], [1, 2, 3])),
    "cost is NaN": lambda: GRID.edit(cost=(START, math.nan)),
}
BAD_CELLS = {
    "start (-1, 0) is outside the 3×4 grid; negative indices": lambda: GRID.path((-1, 0), GOAL),
    "goal (3, 0) is outside the 3×4 grid; cells are (row, col), and swapping them to (0, 3)": lambda: GRID.path(
        START, (3, 0)
    ),
    "start (0, 1) is on a wall; Grid.nearest_open finds the nearest open cell": lambda: GRID.path((0, 1), GOAL),
    "goal (1, 1) is on a wall": lambda: GRID.distances(START, [GOAL, (1, 1)]),
    "source (0, 1) is on a wall": lambda: gw.Grid(costs=[[1, math.inf]]).field((0, 1)),
    "stop 2 (1, 1) is on a wall": lambda: GRID.path(START, GOAL, via=[GOAL, (1, 1)]),
    "the cell (1, 1) is on a wall": lambda: GRID.field(START).path_to((1, 1)),
    "goal (0, 3) is in avoid": lambda: GRID.path(START, GOAL, avoid=GOAL),
    "a cell to avoid (9, 9) is outside": lambda: GRID.path(START, GOAL, avoid=(9, 9)),
    "a portal's exit (9, 9) is outside": lambda: built(portals=[(START, (9, 9), 1)]),
    "(18446744073709551616, 0) is outside": lambda: GRID.path((2**64, 0), GOAL),
    "whole numbers, not as (0, 1.5)": lambda: GRID.path([START, (0, 1.5)], GOAL),
    "whole numbers, not as (0.0, 0.0)": lambda: GRID.path(np.zeros(2), GOAL),
    "every cell of start must have 2 whole numbers": lambda: GRID.path((0, 0, 0), GOAL),
    "every cell of goal must have 2 whole numbers": lambda: GRID.path(START, [GOAL, (1,)]),
    "or several, not 'a1'": lambda: GRID.path("a1", GOAL),
    "or several, not {0, 2}": lambda: GRID.path({2, 0}, GOAL),
    "start is a masked array": lambda: GRID.path(np.ma.array(START, mask=[1, 0]), GOAL),
    "a mask must have the dtype bool": lambda: GRID.path(START, WALLS),
    "the mask for goal is 4×3, but the grid is 3×4": lambda: GRID.path(START, WALLS.T == 0),
    "use np.argwhere(mask), the mask itself": lambda: GRID.field(np.nonzero(COSTS == 2)),
    "via is a tuple of arrays": lambda: GRID.path(START, GOAL, via=np.nonzero(COSTS == 2)),
    "via is a list with one item per stop": lambda: GRID.path(START, GOAL, via=(2, 2)),
    "start cannot be a mask here": lambda: GRID.distances(WALLS == 0, GOAL),
    "goal cannot be a set here": lambda: GRID.distances([START, GOAL], {START, GOAL}),
    "must be one cell, not 2": lambda: GRID.field(START).path_to([START, GOAL]),
}
PAST_LIMITS = {
    "100000×100000 is past the limit": lambda: gw.Grid(walls=np.broadcast_to(False, (100_000, 100_000))),
    "past 2**63": lambda: gw.Grid(costs=[[1, 10**30]]),
    "costs at (0, 1) is past 1e+140; use inf": lambda: gw.Grid(costs=[[1, 1e300]]),
    "limit of 4,096 moves": lambda: gw.Moves((0, step) for step in range(1, 10**12)),
    "an offset is longer than the limit": lambda: gw.Moves([(0, 2**40)]),
}


@pytest.mark.parametrize(
    ("kind", "message", "call"),
    [
        pytest.param(kind, message, call, id=message)
        for kind, calls in [(gw.ArgumentError, BAD_ARGUMENTS), (gw.CellError, BAD_CELLS), (gw.LimitError, PAST_LIMITS)]
        for message, call in calls.items()
    ],
)
def test_bad_input_names_its_cause(kind, message, call):
    with pytest.raises(kind, match=re.escape(message)):
        call()


@pytest.mark.parametrize("cell", [(0, 1), (1, 1), (0, 4), (-1, 0)])
def test_swapping_is_suggested_only_when_it_would_help(cell):
    with pytest.raises(gw.CellError) as raised:
        GRID.path(cell, GOAL)
    assert "swapping" not in str(raised.value)


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


def unaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


LAYOUTS = {
    "lists": np.ndarray.tolist,
    "list of arrays": list,
    "Fortran": np.asfortranarray,
    "strided": lambda array: np.repeat(array, 2, axis=-1)[..., ::2],
    "reversed": lambda array: np.flip(np.flip(array).copy()),
    "read-only": read_only,
    "unaligned": unaligned,
    "masked, with nothing hidden": np.ma.array,
}
INTEGERS = [*np.typecodes["AllInteger"], ">i4", ">u8", "O"]
REALS = [*INTEGERS, *np.typecodes["Float"], ">f8"]


def as_types(dtypes):
    return {dtype: lambda array, dtype=dtype: array.astype(dtype) for dtype in dtypes}


def answers(grid):
    fields = grid.field(START), grid.field(toward=GOAL)
    edited = grid.edit(block=(2, 3), clear=(0, 1), cost=((1, 0), 300))
    return (
        [grid.path(START, GOAL), edited.path(START, GOAL), grid.path(START, GOAL, avoid=(1, 2))],
        [array.tolist() for array in (*(field.distance for field in fields), grid.regions(), grid.inflate(1).walls)],
    )


@pytest.mark.parametrize("form", (forms := LAYOUTS | as_types(REALS)).values(), ids=forms)
def test_arrays_in_any_form(form):
    move_costs = np.arange(48).reshape(3, 4, 4)
    for moves, arrays in [
        ("orthogonal", {"walls": WALLS}),
        ("octile", {"walls": WALLS == 1}),
        ("king", {"costs": COSTS}),
        ("orthogonal", {"walls": WALLS, "costs": COSTS, "move_costs": move_costs}),
    ]:
        given = {name: form(array) for name, array in arrays.items()}
        assert answers(gw.Grid(moves=moves, **given)) == answers(gw.Grid(moves=moves, **arrays))


@pytest.mark.parametrize("wall", [True, -1, 256, 0.25, math.inf, Fraction(1, 3)])
def test_any_nonzero_value_is_a_wall(wall):
    assert gw.Grid(walls=[[0, wall]]).walls.tolist() == [[False, True]]


def test_a_mask_made_from_raw_bytes():
    assert answers(gw.Grid(walls=(WALLS * 254).astype(np.uint8).view(bool))) == answers(GRID)


@pytest.mark.parametrize("form", (forms := LAYOUTS | as_types(INTEGERS)).values(), ids=forms)
def test_arrays_of_cells_in_any_form(form):
    grid, cells = gw.Grid(walls=np.zeros((128, 300))), np.array([[127, 127], [100, 3]])
    assert grid.distances(form(cells), START).tolist() == [254, 103]
    assert grid.distance(START, form(cells)) == grid.distance(START, form(cells[1])) == 103


@pytest.mark.parametrize(
    "goal",
    [[0, 3], (np.int8(0), np.int64(3)), (0, np.uint64(3)), deque(GOAL), [GOAL], {GOAL}, {GOAL: "exit"}, COSTS == 3],
    ids=lambda goal: " ".join(repr(goal).split()),
)
def test_a_cell_in_any_form(goal):
    assert GRID.path(START, goal) == GRID.path(START, GOAL)


@pytest.mark.parametrize("kind", [int, Fraction, np.uint8, np.float16, np.float32, np.longdouble])
def test_a_number_of_any_type(kind):
    assert [GRID.distance(START, GOAL, limit=kind(limit)) for limit in (6, 7)] == [math.inf, 7]
    assert built(portals=[(START, GOAL, kind(2))]).distance(START, GOAL) == 2
    assert GRID.inflate(kind(1)).walls.sum() == 7


def unusual_values():
    yield from (None, True, -1, 0, 1.5, math.nan, math.inf, 1j, 10**400, -(10**5000), Fraction(10**400), Decimal(1))
    yield from (
        "",
        "ab",
        b"\0\1",
        bytearray(2),
        object(),
        list,
        np.ndarray,
        ...,
        slice(1),
        range(10**30),
        iter([START]),
    )
    yield from ((), [[]], [[], []], {}, {0: 1, 1: 0}, {START, "a"}, (0, None), (True, False), [[START]], [START, (1,)])
    yield from ((2**63, -1), (10**5000, 0), [[Fraction(10**400)]], [np.zeros((2, 2)), np.zeros((2, 3))])
    yield from (np.array(1), np.array(True), np.array(None), np.timedelta64(1, "s"), np.float16("inf"), np.int8(-128))
    yield from (np.zeros(shape) for shape in [0, (0, 5), (3, 0), (3, 4), (1,) * 40])
    yield from (np.zeros(2, dtype) for dtype in ["i4,i4", "m8[s]", "M8[s]", "U1", "?", "O"])
    yield from (np.uint64(2**64 - 1), np.ones((3, 4), bool), np.zeros((0, 0), bool), np.ones((3, 4), object))


ARGUMENT_USES = {
    **{
        name: lambda value, name=name: built(**{name: value}).regions()
        for name in ("walls", "costs", "moves", "move_costs", "wrap", "portals")
    },
    **{
        name: lambda value, name=name: GRID.path(**{"start": START, "goal": GOAL, name: value})
        for name in ("start", "goal", "via", "avoid", "limit", "closest")
    },
    **{name: lambda value, name=name: GRID.edit(**{name: value}).regions() for name in ("block", "clear", "cost")},
    "portal": lambda value: built(portals=[value]).path(START, GOAL),
    "portal's end": lambda value: built(portals=[(START, value, 1)]).path(START, GOAL),
    "portal's cost": lambda value: built(portals=[(START, GOAL, value)]).path(START, GOAL),
    "offsets": lambda value: built(moves=gw.Moves(value)).path(START, GOAL),
    "offset": lambda value: built(moves=gw.Moves([value])).path(START, GOAL),
    "lengths": lambda value: gw.Moves([(0, 1)], value),
    "length": lambda value: built(moves=gw.Moves([(1, 0)], [value])).field(START),
    "ndim": lambda value: gw.Moves.named("king", value),
    "span": lambda value: gw.Moves.leaper(value, 1),
    "stop": lambda value: GRID.path(START, GOAL, via=[value], closest=True),
    "starts": lambda value: GRID.distances(value, GOAL),
    "goals": lambda value: GRID.paths([START], value),
    "workers": lambda value: GRID.distances([START], [GOAL], value),
    "sources": lambda value: GRID.field(value).nearest,
    "toward": lambda value: GRID.field(toward=value).next,
    "field's limit": lambda value: GRID.field(START, value).layers(),
    "path_to": lambda value: GRID.field(START).path_to(value),
    "on_best_paths": lambda value: GRID.on_best_paths(value, GOAL),
    "radius": lambda value: built(wrap=True).inflate(value),
    "new cost": lambda value: GRID.edit(cost=(GOAL, value)).field(START),
}


@pytest.mark.parametrize("call", ARGUMENT_USES.values(), ids=ARGUMENT_USES)
def test_an_unusual_argument_works_or_raises_a_gridway_error(call):
    escaped = []
    for position, value in enumerate(unusual_values()):
        try:
            with suppress(gw.GridwayError):
                call(value)
        except Exception as error:
            escaped.append((position, error))
    assert escaped == []
