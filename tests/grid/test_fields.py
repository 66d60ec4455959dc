"""Fields with starting totals and cells to avoid, in both their forms: listed cells and whole arrays."""

import copy
import math
import pickle
from unittest import mock

import numpy as np
import oracle
import pytest
from budget import examples
from forcing import grid_kernel
from hypothesis import assume, given
from worlds import any_world, draws, grid_for, happens, pick, some, with_walls

import gridway as gw
from gridway.grid import layers


def expected_totals(world, ends, initial, toward):
    totals = {}
    for end, first in zip(ends, initial, strict=True):
        if not world.is_wall(end):
            for cell, cost in (oracle.distances_to if toward else oracle.distances)(world, [end]).items():
                totals[cell] = min(totals.get(cell, math.inf), first + cost)
    return totals


def close(one, other):
    return math.isclose(one, other, rel_tol=1e-9, abs_tol=1e-9)


def check(world, field, ends, initial, toward, limit, sampled):
    expected, cells = expected_totals(world, ends, initial, toward), world.cells()
    steps = field.step(cells)
    assert (steps == field.next.reshape(steps.shape)).all()
    for cell in cells:
        total = expected.get(cell, math.inf)
        if total <= limit or not close(total, limit):
            assert close(field.distance[cell], total if total <= limit else math.inf)
    reached = field.distance < math.inf
    assert ((field.nearest >= 0) == reached).all() and ((field.next >= 0).all(axis=-1) == reached).all()
    listed = [tuple(cell) for layer in field.layers() for cell in layer.tolist()]
    assert listed == sorted((cell for cell in cells if reached[cell]), key=field.distance.__getitem__)
    for cell in sampled(listed) if listed else []:
        path, place = field.path_to(cell), field.nearest[cell]
        route = list(map(tuple, path.cells.tolist()))[:: 1 if toward else -1]
        assert (route[0], route[-1]) == (cell, ends[place])
        assert [tuple(field.step(at)) for at in route] == [*route[1:], route[-1]]
        assert close(path.cost, oracle.walk(world, path.cells)) and close(path.cost + initial[place], expected[cell])


@pytest.mark.parametrize("kernel", [None, "GeneralAStar"])
@examples(120)
@given(draws())
def test_any_field(kernel, draw):
    world = any_world(draw, side=7)
    assume(world.open_cells())
    ends, toward = some(draw, world.open_cells(), 1, 5), happens(draw, 0.5)
    initial = [pick(draw, [0, 1, -3, 2.5, -7.2, 9000, -1e5, math.inf]) for _ in ends]
    avoid, limit = some(draw, world.cells(), 0, 2), pick(draw, [math.inf, math.inf, 3, 0, -2])
    with grid_kernel(kernel):
        field = grid_for(world).field(
            **{"toward" if toward else "sources": ends}, initial=initial, avoid=avoid, limit=limit
        )
    world = with_walls(world, [cell for cell in avoid if toward or cell not in ends])
    for each in (field, pickle.loads(pickle.dumps(field))):
        check(world, each, ends, initial, toward, limit, lambda cells: some(draw, cells))


@pytest.mark.slow
@pytest.mark.parametrize("moves", ["orthogonal", "octile", "knight", "hex"])
@pytest.mark.parametrize("step_costs", [[1], [0.1], [0, 1, 2, 3], [1, 2, 70, 5000, 1e6, 1e12], [1e-30, 1, 1, 1e30]])
def test_ranges_and_whole_fields_in_turn_on_an_edited_grid(moves, step_costs):
    rng = np.random.default_rng(0)
    world = oracle.World(rng.random((27, 30)) < 0.15, rng.choice(step_costs, (27, 30)), moves)
    grid = grid_for(world)
    for limit, toward, first in [(2, False, None), (math.inf, True, None), (2, True, -0.5), (math.inf, False, 3)]:
        wall, end = (tuple(cell) for cell in rng.choice(world.open_cells(), 2, replace=False).tolist())
        world, grid, limit = with_walls(world, [wall]), grid.edit(block=wall), limit * min(step_costs[-1], 1)
        field = grid.field(**{"toward" if toward else "sources": end}, limit=limit, initial=first)
        check(world, field, [end], [first or 0], toward, limit, lambda cells: cells[:: len(cells) // 4 + 1])


def test_a_flee_map_leads_past_the_danger_to_more_room():
    grid = gw.Grid(walls=np.zeros((1, 30)))
    flee = grid.field(toward=~grid.walls, initial=-1.2 * grid.field((0, 1)).distance)
    assert flee.path_to((0, 0)).cost == 29
    assert flee.step([(0, 0), (0, 29)]).tolist() == [[0, 1], [0, 29]]
    assert (flee.nearest == 29).all()


@pytest.mark.parametrize("wrap", [False, True])
def test_a_source_that_another_ties_with_stays_its_own_nearest(wrap):
    field = gw.Grid(walls=np.zeros((1, 9)), wrap=wrap).field([(0, 0), (0, 2), (0, 3)], initial=[0, 2, 4])
    assert field.nearest[0, :4].tolist() == [0, 0, 1, 1]


@pytest.mark.parametrize("initial", [[1], [[1, 2]], [0, math.nan], [0, -math.inf], [0, 2**60], [0, 1e308], "ab"])
def test_bad_initial_totals_are_refused(initial):
    with pytest.raises(gw.ArgumentError, match="initial"):
        gw.Grid(walls=np.zeros((2, 2))).field([(0, 0), (1, 1)], initial=initial)


@pytest.mark.parametrize("argument", ["sources", "toward"])
def test_a_dict_gives_the_initial_totals(argument):
    grid, ends = gw.Grid(walls=[[0, 0, 0, 0]]), {(0, 3): -1.5, (0, 0): np.int8(1)}
    field = grid.field(**{argument: ends})
    assert field.distance.tolist() == [[1, 0.5, -0.5, -1.5]]
    assert field.nearest.tolist() == [[1, 0, 0, 0]]
    assert grid.field(**{argument: ends}, limit=-1).distance.tolist() == [[math.inf] * 3 + [-1.5]]
    assert grid.field(**{argument: ends}, initial=[0, 0]).distance.tolist() == [[0, 1, 1, 0]]
    assert (grid.field(**{argument: {}}).distance == math.inf).all()
    for value in "orc", None, True:
        with pytest.raises(gw.ArgumentError, match=r"\(0, 0\) has .*list\(the_dict\)"):
            grid.field(**{argument: {(0, 0): value}})


def test_many_layers_behave_as_a_list():
    field = gw.Grid(costs=np.random.default_rng(0).random((4, 5))).field((0, 0))
    plain = [layer.tolist() for layer in field.layers()]
    with mock.patch.object(layers, "MAX_EAGER_LAYERS", 5):
        lazy = field.layers()
        assert len(lazy) == 20 and lazy != [] and lazy[-1].tolist() == plain[-1]
        assert [layer.tolist() for layer in lazy[7:1:-2]] == plain[7:1:-2]
        with pytest.raises(IndexError):
            lazy[20]
        for use in (list, copy.copy, np.array, lambda each: each + [], lambda each: pickle.loads(pickle.dumps(each))):  # noqa: RUF005
            assert [layer.tolist() for layer in use(field.layers())] == plain
        assert lazy.pop().tolist() == plain[-1] and len(lazy) == 19


def test_short_fields_do_not_share_their_arrays_while_any_view_of_them_lives():
    grid, sources = gw.Grid(walls=np.zeros((40, 50), bool)), [(3, 4), (30, 40), (20, 2), (3, 5)]
    rows, cols = np.indices(grid.shape)
    steps = [abs(rows - row) + abs(cols - col) for row, col in sources]
    kept = grid.field(sources[0], 2).distance[1:]
    for source, expected in zip(sources, steps, strict=True):
        assert np.array_equal(grid.field(source, 3).distance, np.where(expected <= 3, expected, math.inf))
    assert np.array_equal(kept, np.where(steps[0] <= 2, steps[0], math.inf)[1:])
    with pytest.raises(ValueError, match="WRITEABLE"):
        kept.setflags(write=True)


@pytest.mark.parametrize("cell", [(-1, 0), (0, 3), (2, 0), (2**40, 0)])
def test_a_step_from_outside_the_grid_is_refused(cell):
    with pytest.raises(gw.CellError, match="outside"):
        gw.Grid(walls=np.zeros((2, 3), bool)).field((0, 0)).step(np.array([(1, 1), cell]))
