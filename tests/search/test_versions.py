"""Any version of any grid, queried in any order, agrees with the oracle and with a grid that has had no queries."""

import math
import pickle
from dataclasses import dataclass, replace

import numpy as np
import oracle
import pytest
from budget import examples
from forcing import GRID_KERNELS, grid_kernel
from hypothesis import note
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test
from worlds import check_path, grid_for, seeds, with_walls

import gridway as gw

# Kernels are chosen by size too: tiles of costs need 48 cells per side.
SHAPES = [(2, 2), (5, 7), (12, 13), (33, 35), (49, 50), (4, 5, 6)]
MOVES = ["octile", "octile", "octile", "orthogonal", "orthogonal", "king", "knight", "hex", "sixteen"]
COSTS = [1, 2, 9, 0, 0.5, 300, 1e6, 2e-16, math.inf]


def lattice(shape):
    """Pillars that leave no open 2×2 block."""
    return (np.indices(shape)[-2:] % 2).all(axis=0)


def maze(rng, shape, width):
    walls = gw.generate.maze("perfect", 51, seed=int(rng.integers(99))).grid.walls[1:, 1:]
    return np.broadcast_to(walls.repeat(width, 0).repeat(width, 1)[: shape[-2], : shape[-1]], shape).copy()


def rooms(rng, shape):
    return (np.indices(shape)[-2:] % 11 == 10).any(axis=0) & (rng.random(shape) < 0.9)


WALLS = [
    lambda rng, shape: np.zeros(shape, bool),
    lambda rng, shape: rng.random(shape) < 0.05,
    lambda rng, shape: rng.random(shape) < 0.3,
    lambda rng, shape: lattice(shape),
    lambda rng, shape: maze(rng, shape, 1),
    lambda rng, shape: maze(rng, shape, 2),
    rooms,
]
GROUNDS = [
    *[lambda rng, shape: None] * 4,
    lambda rng, shape: np.full(shape, 3),
    lambda rng, shape: np.where(rng.random(shape) < 0.01, rng.choice([0.5, 4]), 1),
    lambda rng, shape: rng.integers(1, 10, shape),
    lambda rng, shape: rng.integers(0, 10, shape),
    lambda rng, shape: rng.uniform(1, 10, shape),
]


def seeded_world(rng):
    def pick(options):
        return options[rng.integers(len(options))]

    shape = pick(SHAPES)
    moves = pick(MOVES[: -2 if len(shape) == 3 else None])
    world = oracle.World(pick(WALLS)(rng, shape), pick(GROUNDS)(rng, shape), moves)
    world.walls.flat[0] = False
    if rng.random() < 0.1:
        world.portals = [(*some_cells(rng, world.cells(), 2), pick([0, 1, 2.5])) for _ in range(pick([1, 3, 30]))]
    if rng.random() < 0.1:
        world.wrap = (False,) * (len(shape) - 1) + (True,)
    if rng.random() < 0.1:
        world.move_costs = np.where(rng.random((*shape, len(world.move_list()))) < 0.03, math.inf, 1)
    if rng.random() < 0.1 and moves != "knight":
        world.charge = "crossed"
    if rng.random() < 0.1 and moves != "hex":
        world.spacing = pick([(2, 2, 2), (3, 4, 12)])[: len(shape)]
    if rng.random() < 0.25 and moves in ("octile", "king", "sixteen"):
        world.corners = pick(["never", "one", "always"])
    if rng.random() < 0.15 and moves != "knight":
        world.thin_walls = some_sides(rng, world)
    return world


def some_sides(rng, world):
    sides = world.sides()
    share = rng.choice([2 / len(sides), 0.02, 0.3])
    return frozenset(frozenset(pair) for pair in sides if rng.random() < share)


def some_cells(rng, cells, count):
    return [cells[at] for at in rng.integers(len(cells), size=count)]


def patterns(rng, world):
    """A few cells, or enough to change the kind of map."""
    shape = world.walls.shape
    masks = [rng.random(shape) < 2 / math.prod(shape), rng.random(shape) < 0.3, lattice(shape), world.walls]
    return [*masks, maze(rng, shape, 1), np.indices(shape)[-1] < shape[-1] // 3]


def some_pattern(rng, world):
    masks = patterns(rng, world)
    return list(map(tuple, np.argwhere(masks[rng.integers(len(masks))]).tolist()))


@dataclass
class Version:
    world: oracle.World
    grid: gw.Grid
    rebuild: object  # Makes the same grid again, with no query on the way.

    def then(self, change, **world_changes):
        return Version(replace(self.world, **world_changes), change(self.grid), lambda: change(self.rebuild()))


class Versions(RuleBasedStateMachine):
    @initialize(rng=seeds)
    def build(self, rng):
        world = seeded_world(rng)
        note(world)
        self.versions = [Version(world, grid_for(world), lambda: grid_for(world))]

    def any_version(self, rng):
        return self.versions[rng.integers(len(self.versions))]

    @rule(rng=seeds, blocks=st.booleans())
    def edit_walls(self, rng, blocks):
        old = self.any_version(rng)
        cells, walls, costs = some_pattern(rng, old.world), old.world.walls.copy(), old.world.costs
        costs = None if costs is None else costs.astype(float)
        for cell in cells:
            walls[cell] = blocks
            if costs is not None and not blocks:
                costs[cell] = old.world.entry_cost(cell)
        edit = {"block" if blocks else "clear": cells}
        self.versions.append(old.then(lambda grid: grid.edit(**edit), walls=walls, costs=costs))

    @rule(rng=seeds, cost=st.sampled_from(COSTS))
    def edit_costs(self, rng, cost):
        old = self.any_version(rng)
        cells = some_pattern(rng, old.world)
        costs = np.ones(old.world.walls.shape) if old.world.costs is None else old.world.costs.astype(float)
        for cell in cells:
            costs[cell] = cost
        self.versions.append(old.then(lambda grid: grid.edit(cost=(cells, cost)), costs=costs))

    @rule(rng=seeds, blocks=st.booleans())
    def edit_thin_walls(self, rng, blocks):
        old = self.any_version(rng)
        if old.world.moves == "knight":
            return
        before, sides = old.world.thin_walls, some_sides(rng, old.world)
        if not blocks:
            share = rng.choice([0.5, 1])
            sides |= {frozenset(pair) for pair in sorted(map(sorted, before)) if rng.random() < share}
        edit = {"block_between" if blocks else "clear_between": sorted(map(sorted, sides))}
        after = before | sides if blocks else before - sides
        self.versions.append(old.then(lambda grid: grid.edit(**edit), thin_walls=after))

    @rule(rng=seeds)
    def prepare(self, rng):
        self.versions.append(self.any_version(rng).then(lambda grid: grid.prepare()))

    @rule(rng=seeds)
    def pickle(self, rng):
        self.versions.append(self.any_version(rng).then(lambda grid: pickle.loads(pickle.dumps(grid))))

    @rule(rng=seeds, avoids=st.booleans())
    def path(self, rng, avoids):
        version = self.any_version(rng)
        if not (cells := version.world.open_cells()):
            return
        start, *goals = some_cells(rng, cells, 4)
        avoid = [cell for cell in some_pattern(rng, version.world) if cell not in (start, *goals)] if avoids else None
        world = with_walls(version.world, avoid or [])
        expected, fresh = oracle.distances(world, [start]), version.rebuild()
        for goal in goals:
            cost, path = expected.get(goal, math.inf), version.grid.path(start, goal, avoid=avoid)
            check_path(world, path, [start], [goal], cost)
            assert path == fresh.path(start, goal, avoid=avoid)
            assert oracle.same(version.grid.distance(start, goal, avoid=avoid, limit=cost), cost)
        best = min(expected.get(goal, math.inf) for goal in goals)
        check_path(world, version.grid.path(start, goals * 6, avoid=avoid), [start], goals, best)

    @rule(rng=seeds, avoids=st.booleans(), toward=st.booleans(), initial=st.sampled_from([None, 7]))
    def field(self, rng, avoids, toward, initial):
        version = self.any_version(rng)
        if not (cells := version.world.open_cells()):
            return
        ends = some_cells(rng, cells, 2)
        avoid = [cell for cell in some_pattern(rng, version.world) if cell not in ends] if avoids else None
        world = with_walls(version.world, avoid or [])
        expected = (oracle.distances_to if toward else oracle.distances)(world, ends)
        field = version.grid.field(**{"toward" if toward else "sources": ends}, avoid=avoid, initial=initial)
        totals = [expected.get(cell, math.inf) + (initial or 0) for cell in world.cells()]
        assert np.allclose(field.distance.ravel(), totals, rtol=1e-9, atol=0)
        (cell,) = some_cells(rng, list(expected), 1)
        if initial is None:
            check_path(world, field.path_to(cell), *(([cell], ends) if toward else (ends, [cell])), expected[cell])

    @rule(rng=seeds, cost=st.sampled_from(COSTS))
    def ask_an_edit_first(self, rng, cost):
        """Query an edited version first.

        That sets up the shared searchers, which the other rules seldom do from an edit.
        """
        world = self.any_version(rng).world
        if not (cells := world.open_cells()):
            return
        start, *goals = some_cells(rng, cells, 4)
        expected = oracle.distances(world, [start])
        totals = [expected.get(cell, math.inf) for cell in world.cells()]
        for mask in patterns(rng, world):
            for edit in {"block": mask}, {"clear": mask}, {"cost": (mask, cost)}:
                grid = grid_for(world)
                edited = grid.edit(**edit)
                if len(floor := np.argwhere(~edited.walls)):
                    edited.distance(floor[0], floor[-1])
                    edited.field(floor[0])
                for goal in goals:
                    assert oracle.same(grid.distance(start, goal), expected.get(goal, math.inf))
                assert np.allclose(grid.field(start).distance.ravel(), totals, rtol=1e-9, atol=0)

    @rule(rng=seeds)
    def batch(self, rng):
        version = self.any_version(rng)
        if not (cells := version.world.open_cells()):
            return
        start, *goals = some_cells(rng, cells, 20)
        expected = oracle.distances(version.world, [start])
        costs = [expected.get(goal, math.inf) for goal in goals]
        assert np.allclose(version.grid.distances(start, goals, workers=1), costs, rtol=1e-9, atol=0)
        assert np.allclose(version.grid.table([start], goals, workers=1), [costs], rtol=1e-9, atol=0)
        assert version.grid.bottleneck(start, goals[0]) == version.rebuild().bottleneck(start, goals[0])

    @rule(rng=seeds)
    def sight(self, rng):
        version = self.any_version(rng)
        world, cells = version.world, version.world.open_cells()
        is_flat = world.walls.ndim == 2 and world.moves != "hex" and not any(world.wrap) and not world.portals
        if cells and is_flat and world.costs is None and world.move_costs is None:
            (start, goal), alone = some_cells(rng, cells, 2), grid_for(world)
            assert np.array_equal(version.grid.visible(start), alone.visible(start))
            assert np.array_equal(version.grid.sees(start, cells), alone.sees(start, cells))
            if world.thin_walls:
                return
            ours, expected = version.grid.any_angle(start, goal), alone.any_angle(start, goal)
            assert (ours and ours.length) == pytest.approx(expected and expected.length)


@pytest.mark.hypothesis
def test_any_version_in_any_order():
    run_state_machine_as_test(Versions, settings=examples(150, stateful_step_count=16))


@pytest.mark.slow
def test_the_worlds_of_the_state_machine_reach_every_kernel():
    chosen = set()
    for seed in range(400):
        with grid_kernel() as given:
            world = seeded_world(np.random.default_rng(seed))
            grid, corner = grid_for(world), world.cells()[0]
            grid.distance(corner, corner)
            grid.field(corner)
        chosen.update(given.values())
    assert chosen == set(GRID_KERNELS)


@pytest.mark.parametrize("side", [2, 64])
def test_avoiding_every_diagonal_leaves_the_grid_its_own(side):
    grid, far = gw.Grid(walls=np.zeros((side, side)), moves="octile"), (side - 1, side - 1)
    pillars = np.roll(lattice(grid.shape), 1, axis=0)
    assert grid.distance((0, 0), far, avoid=pillars) == 2 * (side - 1)
    assert grid.distance((0, 0), far) == pytest.approx(math.sqrt(2) * (side - 1))
    assert grid.path((0, 0), far, limit=1.5 * (side - 1)).steps == side - 1
