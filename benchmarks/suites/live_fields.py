"""Fields in a game.

Reading a field's arrays, short ranges, a table of points that lie close together, a flee map beside tcod's
`dijkstra2d`, and fields on unusual grids.
tcod's distances are integers, so a step costs it 1,000 and a diagonal 1,414. It cuts corners, so its answers
are compared on open ground and for 4-way moves.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import tcod.path

import gridway as gw
from benchmarks.race import best_time
from benchmarks.tables import checked, duration, figure, table
from benchmarks.tasks import Options, map_task
from benchmarks.terrain import Walls, open_ground

SIDE = 1000
REPEATS = 100
MIDDLE = (SIDE // 2, SIDE // 2)


def run(options: Options) -> str:
    berlin = map_task(options, "Berlin_0_1024", "octile", 1).walls
    flee_maps = [
        _flee_row(name, walls, moves)
        for name, walls in (("Berlin", berlin), ("open", open_ground(SIDE)))
        for moves in ("orthogonal", "octile")
    ]
    return "\n\n".join(
        [
            table(["reading", "time", "a whole `distance`", "ratio"], list(_readings(berlin))),
            table(["`step` for 1,000 units", "time", "indexing `next`", "ratio"], list(_steps(berlin))),
            table(["range of 6 on open ground", "time", "a whole `distance`", "ratio"], list(_ranges())),
            table(["40×40 `table`", "time", "40 fields limited to its greatest distance", "ratio"], list(_tables())),
            table(["flee map", "tcod", "gridway", "speed-up"], flee_maps),
            table(["4-way field", "time", "costs of 1 to 9", "ratio"], list(_unusual_grids())),
        ]
    )


def _row(name: str, time: float, beside: float) -> list[str]:
    return [name, duration(time), duration(beside), f"{figure(time / beside)}×"]


def _main_region(grid: gw.Grid) -> Any:
    regions = grid.regions()
    return np.argwhere(regions == np.bincount(regions[regions > 0]).argmax())


def _field_time(grid: gw.Grid, source: Any, read: Callable[[gw.Field], object] = lambda field: field.distance) -> float:
    return best_time(lambda: read(grid.field(source)))


def _readings(berlin: Walls) -> Iterator[list[str]]:
    random = np.random.default_rng(0)
    real = gw.Grid(costs=random.uniform(1, 9, (SIDE, SIDE)))
    for name, grid in (
        ("Berlin, 4-way", gw.Grid(walls=berlin)),
        ("Berlin, octile", gw.Grid(walls=berlin, moves="octile")),
        ("real costs", real),
    ):
        source, wall = random.choice(_main_region(grid), 2)
        whole, field = _field_time(grid, source), grid.field(source)
        yield _row(f"{name}: a field and its `next`", _field_time(grid, source, lambda field: field.next), whole)
        yield _row(f"{name}: `layers()`", best_time(field.layers), whole)
        yield _row(f"{name}: an edit and a range of 6", best_time(partial(_range, grid, wall, source)), whole)


def _range(grid: gw.Grid, wall: Any, source: Any) -> object:
    return grid.edit(block=tuple(wall.tolist())).field(tuple(source.tolist()), limit=6).layers()


def _short_time(work: Callable[[], object]) -> float:
    return best_time(lambda: [work() is None for _ in range(REPEATS)]) / REPEATS


def _steps(berlin: Walls) -> Iterator[list[str]]:
    random = np.random.default_rng(0)
    for name, grid in (
        ("Berlin, 4-way", gw.Grid(walls=berlin)),
        ("Berlin, octile", gw.Grid(walls=berlin, moves="octile")),
        ("real costs", gw.Grid(costs=random.uniform(1, 9, (SIDE, SIDE)))),
    ):
        units = random.choice(_main_region(grid), 1000)
        field = grid.field(toward=units[0])
        by_step, by_index = partial(field.step, units), partial(field.next.__getitem__, tuple(units.T))
        yield _row(checked(name, np.array_equal(by_step(), by_index())), _short_time(by_step), _short_time(by_index))


def _ranges() -> Iterator[list[str]]:
    for side in (128, 256, 512, 1024):
        grid, middle = gw.Grid(walls=open_ground(side)), (side // 2, side // 2)
        whole, short = grid.field(middle).distance, partial(grid.field, middle, limit=6)
        right = np.array_equal(short().distance, np.where(whole <= 6, whole, np.inf))
        whole_time = _field_time(grid, middle)
        yield _row(checked(f"{side}², `distance`", right), _short_time(lambda of=short: of().distance), whole_time)
        yield _row(f"{side}², `layers()`", _short_time(lambda of=short: of().layers()), whole_time)


def _tables() -> Iterator[list[str]]:
    random, shape = np.random.default_rng(0), (2000, 2000)
    starts, goals = random.integers(950, 1050, (2, 40, 2))
    costs = random.uniform(1, 9, shape)
    for name, grid in (
        ("open ground", gw.Grid(walls=np.zeros(shape, bool))),
        ("real costs", gw.Grid(costs=costs)),
        ("real costs, octile", gw.Grid(costs=costs, moves="octile")),
        ("real costs and a portal", gw.Grid(costs=costs, portals=[((9, 9), (900, 900), 1)])),
    ):
        by_table = partial(grid.table, starts, goals, workers=1)
        found = by_table()
        fields = [partial(grid.field, start, found.max()) for start in starts]
        right = np.allclose([field().distance[tuple(goals.T)] for field in fields], found, rtol=1e-9)
        by_fields = best_time(lambda fields=fields: [field() is None for field in fields])
        yield _row(checked(name, right), best_time(by_table), by_fields)


def _flee_row(name: str, walls: Walls, moves: Any) -> list[str]:
    grid = gw.Grid(walls=walls, moves=moves)
    cells = _main_region(grid)
    danger = grid.field(cells[len(cells) // 2]).distance
    goals, initial, costs = np.isfinite(danger), -1.2 * danger, (~walls).astype(np.int8)
    seeded = np.where(goals, np.rint(1000 * initial), np.iinfo(np.int32).max).astype(np.int32)
    theirs = np.empty_like(seeded)

    def by_gridway() -> Any:
        return grid.field(toward=goals, initial=initial).distance

    peer = best_time(lambda: tcod.path.dijkstra2d(seeded, costs, 1000, 1414 * (moves == "octile"), out=theirs))
    cuts_corners = moves == "octile" and walls.any()
    right = cuts_corners or np.allclose(by_gridway()[goals], theirs[goals] / 1000, rtol=0, atol=0.25)
    return _row(checked(f"{name}, {moves}", bool(right)), peer, best_time(by_gridway))


def _unusual_grids() -> Iterator[list[str]]:
    random = np.random.default_rng(0)
    costs = random.integers(1, 10, (SIDE, SIDE)).astype(float)
    free, expensive = costs.copy(), costs.copy()
    free[9, 9], expensive[9, 9] = 0, 1e6
    grids: dict[str, dict[str, Any]] = {
        "one cost of 0": {"costs": free},
        "one cost of 1e6": {"costs": expensive},
        "costs of 1 to 1e12": {"costs": random.uniform(1, 1e12, costs.shape)},
        "costs of 1 to 1e12, log-uniform": {"costs": 10 ** random.uniform(0, 12, costs.shape)},
        "hex moves": {"costs": costs, "moves": "hex"},
        "wrap": {"costs": costs, "wrap": True},
        "a portal": {"costs": costs, "portals": [((9, 9), (900, 900), 1)]},
        "`move_costs`": {"costs": costs, "move_costs": random.integers(1, 3, (SIDE, SIDE, 4))},
    }
    usual = _field_time(gw.Grid(costs=costs), MIDDLE)
    for name, arguments in grids.items():
        yield _row(name, _field_time(gw.Grid(**arguments), MIDDLE), usual)
