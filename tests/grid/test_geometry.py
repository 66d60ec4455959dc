"""Chokepoints, clearance, the nearest open cell and footprints, against their definitions."""

import itertools
import math

import numpy as np
import oracle
import pytest
from budget import examples
from hypothesis import given
from worlds import any_world, draws, grid_for, noise, some

import gridway as gw
from gridway.search import footprints


@examples(200)
@given(draws())
def test_chokepoints_are_the_cells_that_every_route_passes(draw):
    world = any_world(draw, side=6)
    starts, goals = some(draw, world.open_cells(), 1, 2), some(draw, world.open_cells(), 1, 2)

    def is_joined(without):
        reached = oracle.dijkstra(starts, lambda cell, _: [] if cell == without else world.open_steps(cell))
        return any(goal in reached for goal in goals)

    cuts = {cell for cell in world.open_cells() if cell not in starts + goals and not is_joined(cell)}
    found = grid_for(world).chokepoints(starts, goals)
    assert set(map(tuple, np.argwhere(found).tolist())) == (cuts if is_joined(None) else set())


@given(draws())
def test_clearance_and_the_nearest_open_cell(draw):
    world = any_world(draw, side=6)
    grid, walls = grid_for(world), [cell for cell in world.cells() if world.is_wall(cell)]
    clearance = grid.clearance()
    for cell in some(draw, world.cells(), 4, 4):
        assert math.isclose(clearance[cell], world.clearance(cell))
    asked = some(draw, walls or world.cells(), 3, 3)
    for cell, nearest in zip(asked, map(tuple, grid.nearest_open(asked).tolist()), strict=True):
        assert not world.is_wall(nearest)
        assert math.isclose(world.gap(cell, nearest), min(world.gap(cell, other) for other in world.open_cells()))


@pytest.mark.parametrize("moves", ["orthogonal", "hex"])
def test_the_nearest_open_cell_may_be_far_off_on_a_large_grid(moves):
    rng = np.random.default_rng(0)
    world = oracle.World(rng.random((300, 301)) > 0.001, moves=moves)
    grid, floor = grid_for(world), list(map(tuple, np.argwhere(~world.walls).tolist()))
    for cell in map(tuple, rng.integers(300, size=(12, 2)).tolist()):
        nearest = tuple(grid.nearest_open(cell).tolist())
        assert nearest in floor
        assert math.isclose(world.gap(cell, nearest), min(world.gap(cell, other) for other in floor))


def test_with_no_open_cell_there_is_no_nearest():
    assert gw.Grid(walls=[[1, 1]]).nearest_open([(0, 0)]).tolist() == [[-1, -1]]


@given(draws())
def test_a_footprint_is_open_where_it_fits(draw):
    world = any_world(draw, side=6)
    footprint = noise(draw, tuple(some(draw, [1, 2, 3], world.walls.ndim, world.walls.ndim))) < 200
    footprint.flat[0] = True
    if world.moves == "hex":
        with pytest.raises(gw.ArgumentError, match="hex"):
            grid_for(world).inflate(footprint=footprint)
        return
    grid, parts = grid_for(world).inflate(footprint=footprint), np.argwhere(footprint).tolist()
    joints = [(one, other) for one, other in itertools.combinations(parts, 2) if math.dist(one, other) == 1]

    def covered(cell, offsets=parts):
        return [world.shift(cell, offset) for offset in offsets]

    for cell in world.cells():
        straddles = any(frozenset(covered(cell, joint)) in world.thin_walls for joint in joints)
        assert grid.walls[cell] == (straddles or any(other is None or world.is_wall(other) for other in covered(cell)))
    swept = {
        (one, other)
        for one, other in world.sides()
        if None not in covered(one) + covered(other)
        and not world.thin_walls.isdisjoint(map(frozenset, zip(covered(one), covered(other), strict=True)))
    }
    assert {tuple(map(tuple, pair)) for pair in grid.thin_walls.tolist()} == swept


@pytest.mark.slow
@pytest.mark.parametrize("setting", [{}, {"BAND": 16}, {"ORS_PER_TRANSFORM": 0}], ids=["bits", "bands", "transform"])
@pytest.mark.parametrize("ndim", [2, 3])
def test_large_footprints_of_every_shape(monkeypatch, setting, ndim):
    for name, value in setting.items():
        monkeypatch.setattr(footprints, name, value)
    rng, mixed = np.random.default_rng(ndim), 0
    for trial in range(80):
        shape, wrap = rng.integers(1, 70 if ndim == 2 else 18, ndim), rng.random(ndim) < 0.4
        spans = rng.integers(1, shape * rng.choice([0.5, 0.5, 1, 2.5]) + 2)
        ball = np.square((np.indices(spans).T + 0.5) / spans - 0.5).sum(axis=-1).T <= 0.25
        footprint = [np.ones(spans, bool), ball, rng.random(spans) < 0.5, rng.random(spans) < 0.03][trial % 4]
        footprint.flat[rng.integers(footprint.size)] = True
        walls = rng.random(shape) < 0.5 / footprint.sum()
        expected, cells = np.zeros(shape, bool), np.moveaxis(np.indices(shape), 0, -1)
        for offset in np.argwhere(footprint):
            covered = cells + offset
            expected |= ((covered >= shape) & ~wrap).any(axis=-1) | walls[tuple(np.moveaxis(covered % shape, -1, 0))]
        assert np.array_equal(gw.Grid(walls=walls, wrap=wrap.tolist()).inflate(footprint=footprint).walls, expected)
        mixed += 0 < expected.sum() < expected.size
    assert mixed > 25


@pytest.mark.parametrize(("gap", "cost"), [(2, 6), (1, math.inf)])
def test_a_unit_of_two_by_two_passes_a_gap_of_two_and_not_of_one(gap, cost):
    walls = np.zeros((6, 6), bool)
    walls[2] = True
    walls[2, 1 : 1 + gap] = False
    assert gw.Grid(walls=walls).inflate(footprint=np.ones((2, 2), bool)).distance((0, 0), (4, 0)) == cost


@pytest.mark.parametrize("hidden", [math.nan, -1, -math.inf])
def test_a_cost_under_a_wall_may_be_invalid(hidden):
    grid = gw.Grid(walls=[[0, 1, 0], [0, 0, 0]], costs=[[1, hidden, 1], [1, 2, 1]])
    assert (grid.distance((0, 0), (0, 2)), grid.edit(clear=(0, 1)).distance((0, 0), (0, 2))) == (5, 2)
    with pytest.raises(gw.ArgumentError, match=r"at \(0, 2\)"):
        gw.Grid(walls=[[0, 1, 0]], costs=[[1, hidden, hidden]])
