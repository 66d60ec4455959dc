"""Sight and smoothing among thin walls, against lines in exact fractions."""

import itertools
import math
import pickle
from dataclasses import replace

import line_oracle
import numpy as np
import oracle
import pytest
from hypothesis import given
from worlds import any_shape, any_walls, draws, generator, grid_for, happens, pick, some

import gridway as gw


def walled_world(draw, room):
    """A world, and its grid, whose thin walls may have come by edits."""
    world = oracle.World(
        any_walls(draw, any_shape(draw, room), room), moves=pick(draw, ["orthogonal", "octile", "king"])
    )
    if world.moves != "orthogonal":
        world.corners = pick(draw, ["never", "one", "always"])
    rng, share = generator(draw), pick(draw, [0.05, 0.15, 0.4])
    first, last = ({pair for pair in world.sides() if rng.random() < share} for _ in range(2))
    world.thin_walls = frozenset(map(frozenset, last))
    if happens(draw, 0.5):
        return world, grid_for(world)
    before = grid_for(replace(world, thin_walls=frozenset(map(frozenset, first))))
    return world, before.edit(block_between=last - first, clear_between=first - last)


@given(draws())
def test_sees(draw):
    world, grid = walled_world(draw, pick(draw, [(6, 6), (3, 3, 3)]))
    eye, cells = pick(draw, world.cells()), world.cells()
    assert grid.sees(eye, cells).tolist() == [
        line_oracle.sees(world.walls, eye, cell, world.thin_walls) for cell in cells
    ]


@given(draws())
def test_visible(draw):
    world, grid = walled_world(draw, (5, 5))
    eye, radius = pick(draw, world.cells()), pick(draw, [None, 0, 1.5, 3])
    walls = world.walls.copy()
    walls[eye] = False
    seen = {
        cell for cell in world.cells() if not walls[cell] and line_oracle.is_clear(walls, eye, cell, world.thin_walls)
    }
    # A ray through each corner, and one between each two of those, meet all that any ray does.
    corners = np.argwhere(np.ones(np.add(walls.shape, 1))) * 2 - 1 - np.multiply(eye, 2)
    rays = sorted({tuple((ray // math.gcd(*ray)).tolist()) for ray in corners}, key=lambda ray: math.atan2(*ray))
    for ray in rays + [np.add(one, other).tolist() for one, other in zip(rays, rays[1:] + rays[:1], strict=True)]:
        far = [at + step * -(-6 // max(1, *map(abs, ray))) for at, step in zip(eye, ray, strict=True)]
        seen |= (line_oracle.first_block(walls, eye, far, world.thin_walls) or set()) & set(world.cells())
    expected = {cell for cell in seen if radius is None or math.dist(eye, cell) <= radius}
    assert set(map(tuple, np.argwhere(grid.visible(eye, radius)).tolist())) == expected


@pytest.mark.parametrize("share", [0, 0.02, 0.2])
def test_a_grid_whose_thin_walls_are_cleared_is_seen_as_one_that_had_none(share):
    rng, pair = np.random.default_rng(0), [((0, 0), (0, 1))]
    walls = rng.random((70, 90)) < share
    plain, cleared = gw.Grid(walls=walls), gw.Grid(walls=walls, thin_walls=pair).edit(clear_between=pair)
    for eye, radius in zip(rng.integers(70, size=(20, 2)), itertools.cycle([None, 25]), strict=False):
        assert np.array_equal(cleared.visible(eye, radius), plain.visible(eye, radius))
    start, goal = np.argwhere(~walls)[[400, -400]]
    assert cleared.any_angle(start, goal).length == plain.any_angle(start, goal).length


@given(draws())
def test_a_smoothed_path_crosses_no_thin_wall_of_its_own_grid(draw):
    world, grid = walled_world(draw, pick(draw, [(9, 9), (3, 4, 4)]))
    if (path := grid.path(*some(draw, world.open_cells(), 2, 2))) is None:
        return
    cells, bare = list(map(tuple, path.cells.tolist())), gw.Grid(walls=world.walls)
    line = grid.smooth(path)
    for one, other in itertools.pairwise(map(tuple, line.points.astype(int).tolist())):
        # A move that cuts corners may pass where no line does, and then its run stays.
        run = np.diff(cells[cells.index(one) : cells.index(other) + 1], axis=0)
        assert line_oracle.is_clear(world.walls, one, other, world.thin_walls) or (run == run[0]).all()
    copy = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(path))))
    for smoother, route in (bare, path), (bare, copy), (grid, copy):
        assert np.array_equal(smoother.smooth(route).points, line.points)


def test_smoothing_goes_round_the_end_of_a_thin_wall():
    grid = gw.Grid(walls=np.zeros((4, 4)), thin_walls=[((row, 1), (row, 2)) for row in range(3)])
    line = grid.smooth(grid.path((0, 0), (0, 3)))
    assert math.hypot(2.5, 1.5) * 2 <= line.length < grid.distance((0, 0), (0, 3))


def test_features_that_do_not_support_thin_walls_are_rejected_by_name():
    bare = gw.Grid(walls=np.zeros((2, 3)))
    grid = bare.edit(block_between=[((0, 0), (0, 1))])
    with pytest.raises(gw.ArgumentError, match="crosses a thin wall"):
        grid.smooth(bare.path((0, 0), (0, 2)))
    with pytest.raises(gw.ArgumentError, match="any_angle does not work on a grid with thin_walls"):
        grid.any_angle((0, 0), (0, 2))
