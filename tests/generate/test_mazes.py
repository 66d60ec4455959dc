"""Generated mazes, checked by the plain searches of the oracles."""

import hashlib
import math
import subprocess
import sys
from collections import Counter

import numpy as np
import oracle
import pytest
from budget import examples
from hypothesis import assume, given
from hypothesis import strategies as st
from puzzle_oracle import Puzzle

import gridway as gw
from gridway._kernels.carving import RandomStream
from gridway.generate import KINDS, maze, text
from gridway.generate._maze import GENERATORS

sides = st.integers(3, 26)
shapes = st.tuples(sides, sides).filter(lambda shape: max(shape) >= 5)
seeds = st.integers(0, 2**64 - 1)
every_kind = pytest.mark.parametrize("kind", KINDS)


def cells(array):
    return list(map(tuple, array.tolist()))


def puzzle_of(made, without=None):
    keys = {name: cells(places) for name, places in made.keys.items() if name != without}
    doors = {name: cells(places) for name, places in made.doors.items()}
    world = oracle.World(made.grid.walls)
    return Puzzle(world, cells(made.start), cells(made.exits), list(map(cells, made.via)), keys=keys, doors=doors)


def degrees(made):
    world = oracle.World(made.grid.walls)
    return [len(world.open_steps(cell)) for cell in world.open_cells()]


@every_kind
@examples(25)
@given(shapes, seeds, st.sampled_from([None, 0, 0.6, 1]))
def test_a_maze_has_an_outer_wall_and_a_route(kind, shape, seed, density):
    made = maze(kind, shape, seed=seed, density=density if kind in ("noise", "caves") else None)
    walls = made.grid.walls
    assert walls.shape == shape and walls[[0, -1]].all() and walls[:, [0, -1]].all()
    reached = oracle.distances(oracle.World(walls), cells(made.start))
    assert reached[cells(made.exits)[0]] == made.solve().steps > 0
    assert kind == "noise" or len(reached) == np.count_nonzero(~walls)


@pytest.mark.parametrize("kind", ["perfect", "wilson"])
@examples(25)
@given(shapes, seeds)
def test_a_perfect_maze_is_a_tree_of_all_the_rooms(kind, shape, seed):
    made = maze(kind, shape, seed=seed)
    assert not made.grid.walls[1:-1:2, 1:-1:2].any()
    assert sum(degrees(made)) == 2 * (len(degrees(made)) - 1)


@examples(25)
@given(shapes)
def test_a_serpentine_is_one_corridor_from_end_to_end(shape):
    made = maze("serpentine", shape)
    assert made.solve().steps == np.count_nonzero(~made.grid.walls) - 1
    assert not made.grid.walls[1:-1:2, 1:-1].any()


def test_braiding_opens_dead_ends():
    none, half, full = (degrees(maze("braided", (31, 40), loops=loops)).count(1) for loops in (0, 0.5, None))
    assert none == degrees(maze("perfect", (31, 40))).count(1) > half > full == 0


def test_noise_has_its_density():
    assert maze("noise", 302, density=0.2).grid.walls[1:-1, 1:-1].mean() == pytest.approx(0.2, abs=0.005)


@pytest.mark.slow
def test_wilson_is_uniform_and_depth_first_is_not():
    """A lattice of 3×3 rooms has 192 spanning trees. Chi-squared on 191 degrees passes 257 once in a thousand."""

    def unevenness(kind):
        counts = Counter(GENERATORS[kind]((7, 7), RandomStream(seed)).walls.tobytes() for seed in range(192 * 30))
        assert len(counts) <= 192
        return sum((count - 30) ** 2 / 30 for count in counts.values()) + 30 * (192 - len(counts))

    assert unevenness("wilson") < 257 < unevenness("perfect")


@pytest.mark.slow
@every_kind
@examples(12)
@given(shapes, seeds, st.booleans(), st.integers(0, 3), st.booleans())
def test_keys_and_levers_are_solvable_as_requested(kind, shape, seed, lever, keys, solvable):
    plain = maze(kind, shape, seed=seed)
    assume(plain.solve().steps > 2 * keys + 3)
    made = maze(kind, shape, seed=seed, lever=lever, keys=keys, solvable=solvable)
    assert (len(made.via), len(made.keys), len(made.doors)) == (lever, keys, keys)
    assert [text(made).count(mark) for mark in "SEL" + "".join(made.keys)] == [1, 1, lever, *[1] * keys]
    best, path = puzzle_of(made).best(), made.solve()
    if not solvable:
        assert best == math.inf and path is None
        return
    assert np.array_equal(made.grid.walls, plain.grid.walls)
    assert best == path.cost == puzzle_of(made).walk(path.cells)
    for name, later in zip(made.keys, [*made.keys.values(), made.exits][1:], strict=True):
        lacking = puzzle_of(made, without=name)
        lacking.via, lacking.exits = [], cells(later)
        assert lacking.best() == math.inf


def test_all_the_keys_fit():
    made = maze("perfect", 41, keys=21, lever=True)
    assert "".join(event.name for event in made.solve().events if event.kind == "key") == "abcdfghijkmnpqrtuvwyz"


def test_the_random_numbers_are_splitmix64():
    """Its first outputs from the seed 1234567."""
    random = RandomStream(1234567)
    expected = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    assert [random.below(2**32) for _ in expected] == [word >> 32 for word in expected]


PINNED = {
    "perfect": "368bfe6253e0",
    "wilson": "7037442e42d4",
    "braided": "83c4aa4ba2fc",
    "rooms": "23f4f8a82698",
    "caves": "686c2e9dc4a0",
    "noise": "8473aced4280",
    "serpentine": "77955fc38e47",
}


@every_kind
def test_a_seed_keeps_its_maze(kind):
    first, other = (text(maze(kind, (30, 45), seed=seed, lever=True, keys=2)) for seed in (1, 2))
    assert hashlib.sha256(first.encode()).hexdigest()[:12] == PINNED[kind]
    assert first != other


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"kind": "labyrinth"}, "choose from perfect"),
        ({"kind": ["perfect"]}, "choose from perfect"),
        ({"shape": 4}, "at least 3×5"),
        ({"shape": (2, 50)}, "at least 3×5"),
        ({"shape": (5, 5, 5)}, "rows, columns"),
        ({"shape": 9.0}, "rows, columns"),
        ({"shape": 10**6}, "past the limit"),
        ({"shape": 10**5000}, "past the limit"),
        ({"kind": "wilson", "shape": (5, 10**6)}, "at most 50,001"),
        ({"seed": -1}, "from 0 up"),
        ({"seed": 2**64}, "below 2"),
        ({"keys": 22}, "at most 21"),
        ({"solvable": "no"}, "True or False"),
        ({"density": 0.5}, "noise and caves"),
        ({"kind": "noise", "density": 30}, "from 0 to 1"),
        ({"kind": "braided", "loops": math.nan}, "from 0 up"),
        ({"shape": (3, 5), "keys": 1}, "too short"),
        ({"shape": (3, 5), "lever": True, "solvable": False}, "too short"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    with pytest.raises(gw.GridwayError, match=message):
        maze(**arguments)


@pytest.mark.slow
def test_the_module_loads_on_first_use():
    script = (
        "import sys, gridway.cli.app, gridway; assert 'gridway.generate' not in sys.modules;"
        "gridway.generate.maze(); assert 'PIL' not in sys.modules and not hasattr(gridway, 'generated')"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
