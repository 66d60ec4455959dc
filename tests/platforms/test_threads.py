"""Threads that share grids, paths and fields from their first use on. Without the GIL, they truly run at once."""

import importlib
import math
import pkgutil
import sys
import sysconfig
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import oracle
import pytest
from worlds import check_path, grid_for

from gridway import Path, _kernels
from gridway.grid.grid import engine_of
from gridway.search.batches import run_in_threads
from gridway.search.choice.case import PAIR

THREADS, ROUNDS = 6, 25
ROWS, COLS = np.indices((52, 50))
WALLS = (ROWS * ROWS + 3 * COLS) % 7 == 2
COSTS = 1 + (ROWS // 5 + COLS // 3) % 4
START, GOALS = (0, 0), [(0, 1), (9, 9), (30, 41), (51, 48)]

every_kind = pytest.mark.parametrize(
    "world",
    [
        oracle.World(WALLS),
        oracle.World(WALLS, moves="octile"),
        oracle.World(WALLS, moves="knight"),
        oracle.World(WALLS, COSTS),
        oracle.World(WALLS, COSTS / 3, moves="octile"),
    ],
)


def at_once(work):
    """Each thread's result, from the same moment on."""
    gate = threading.Barrier(THREADS)
    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(lambda number: (gate.wait(), work(number))[1], range(THREADS)))


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="this Python always has the GIL")
def test_no_kernel_turns_the_gil_on():
    for module in pkgutil.walk_packages(_kernels.__path__, "gridway._kernels."):
        importlib.import_module(module.name)
    assert not sys._is_gil_enabled()


@pytest.mark.slow
@every_kind
@pytest.mark.parametrize("is_prepared", [False, True])
def test_first_queries_on_a_grid_and_its_edits(world, is_prepared):
    expected, checked = oracle.distances(world, [START]), set()
    for _ in range(3 if is_prepared else ROUNDS):
        grid = grid_for(world).prepare() if is_prepared else grid_for(world)

        def ask(number, grid=grid):
            mine = grid.edit(block=(20, number)).edit(clear=(20, number)) if number in (3, 4) else grid
            return [mine.path(START, goal) for goal in GOALS * 3], mine.distances(START, GOALS, workers=2)

        assert not WALLS[20, 3] and not WALLS[20, 4]
        for paths, costs in at_once(ask):
            assert all(map(oracle.same, costs, (expected.get(goal, math.inf) for goal in GOALS)))
            for goal, path in zip(GOALS * 3, paths, strict=True):
                if (goal, path) not in checked:
                    check_path(world, path, [START], [goal], expected.get(goal, math.inf))
                    checked.add((goal, path))


@every_kind
def test_first_readings_of_a_field_and_a_path(world):
    grid = grid_for(world)
    alone = grid.field(START)
    readings = [lambda field: field.distance, lambda field: field.next, lambda field: field.nearest]
    for _ in range(ROUNDS):
        field, path = grid.field(START), grid.path(START, GOALS[-1], via=[GOALS[1]])

        def read(number, field=field, path=path):
            return readings[number % 3](field), field.path_to(GOALS[2]), path.events, path.prices.sum()

        for number, (array, route, events, total) in enumerate(at_once(read)):
            assert np.array_equal(array, readings[number % 3](alone)) and route == alone.path_to(GOALS[2])
            assert [event.cell for event in events] == [GOALS[1]] and oracle.same(total, path.cost)


def test_events_that_are_worked_out_while_they_are_read():
    class Raced(Path):
        """As if another thread stored the events just after each look at them."""

        @property
        def _events(self):
            return looks.pop(0) if looks else ()

        @_events.setter
        def _events(self, _):
            pass

    looks = [tuple]
    assert Raced.__new__(Raced).events == ()


def test_every_chunk_of_a_batch_is_run_once():
    engine = engine_of(grid_for(oracle.World(WALLS)))
    for _ in range(4 * ROUNDS):
        taken = []
        run_in_threads(engine, engine.pool(PAIR), lambda _, chunk, taken=taken: taken.append(chunk.start), 192, THREADS)
        assert sorted(taken) == list(range(192))
