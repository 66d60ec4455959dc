"""Traffic.

Each agent gets a new random goal on arrival, the same sequence for every entrant, for 500 ticks. The peers are PIBT in
plain Python, and PIBT on alternating one-way rows and columns that cost 3 against their direction. The second ranks its
moves with or without the step's own cost, whichever reaches more goals. Times are CPU times of `Grid.traffic` and every
`step` on a new grid, so they include the first tick and all new goals. Every tick of every entrant is checked.
The upper bound is the throughput if they could pass through one another.
"""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

import gridway as gw
from benchmarks.plain_pibt import Cells, Pibt, Roads
from benchmarks.process import answer_alone
from benchmarks.tables import MEAN, checked, duration, figure, table
from benchmarks.tasks import Options
from gridway.formats.maps.movingai import read_map

Walls = NDArray[np.bool_]
TICKS = 500
WAREHOUSE = "movingai/warehouse-10-20-10-2-1"
CROWDS = {
    "fleets/random-32-32-20": (200, 400),
    "fleets/room-32-32-4": (200,),
    "fleets/den312d": (500,),
    WAREHOUSE: (1000, 2000),
}


class Entrant(Protocol):
    def step(self, goals: Cells, /) -> Cells: ...


class Run(NamedTuple):
    goals_per_tick: float
    mean_tick: float
    longest_tick: float
    longest_trip: int  # Ticks from getting a goal to reaching it, or to the end of the run.
    longest_stop: int  # Ticks without moving.
    is_legal: bool


def run(options: Options) -> str:
    if options.data is None:
        return "This suite needs the public data."
    ticks = options.count(TICKS)
    maps = {name: read_map((options.data / f"{name}.map").read_text(encoding="utf-8")) for name in CROWDS}
    throughput, times = _throughput(maps, ticks)
    return "\n\n".join([throughput, times, _scale(ticks), _waits(4 * ticks)])


def _throughput(maps: dict[str, Walls], ticks: int) -> tuple[str, str]:
    rows, times, ratios = [], [], []
    for name, walls in maps.items():
        peers = _peers(walls)
        for agents in CROWDS[name]:
            ours = _simulate(partial(_gridway, walls), walls, agents, ticks)
            plain, *lanes = (_simulate(peer, walls, agents, ticks) for peer in peers)
            assert all(peer.is_legal for peer in (plain, *lanes))
            rates = ours.goals_per_tick, plain.goals_per_tick, max(peer.goals_per_tick for peer in lanes)
            ratios.append(rates[0] / max(rates[1:]))
            label = checked(Path(name).name, ours.is_legal), f"{agents:,}"
            rows.append(
                [*label, *map(figure, rates), f"{figure(ratios[-1])}×", figure(_upper_bound(walls, agents, ticks))]
            )
            times.append([*label, duration(ours.mean_tick), duration(ours.longest_tick), str(ours.longest_trip)])
    rows.append([MEAN, "", "", "", "", f"{figure(geometric_mean(ratios))}×", ""])
    return (
        table(
            [
                "goals per tick",
                "agents",
                "gridway",
                "PIBT",
                "PIBT with lanes",
                "ratio to the better peer",
                "upper bound",
            ],
            rows,
        ),
        table(["map", "agents", "mean tick", "longest tick", "longest trip, in ticks"], times),
    )


def _scale(ticks: int) -> str:
    walls = _connected(np.random.default_rng(0).random((224, 224)) < 0.2)
    usage, ours = answer_alone(_large_crowd, walls, ticks)
    row = [checked("20% random walls", ours.is_legal), f"{(~walls).sum():,}", figure(ours.goals_per_tick)]
    row += [duration(ours.mean_tick), duration(ours.longest_tick), f"{usage.peak_bytes / 1e6:.0f} MB"]
    return table(["10,000 agents", "open cells", "goals per tick", "mean tick", "longest tick", "peak memory"], [row])


def _large_crowd(walls: Walls, ticks: int) -> Callable[[], Run]:
    return partial(_simulate, partial(_gridway, walls), walls, 10_000, ticks)


def _waits(ticks: int) -> str:
    comb = np.zeros((7, 31), bool)
    comb[1:, 1::2] = True
    maze = gw.generate.maze("perfect", 21, seed=0).grid.walls
    # Opening a tenth of the walls between rooms makes loops, and leaves most dead ends.
    is_between = np.pad(np.indices((19, 19)).sum(axis=0) % 2 == 1, 1)
    loops = maze & ~(is_between & (np.random.default_rng(0).random(maze.shape) < 0.1))
    rows = []
    for name, walls in ("maze without loops", maze), ("maze with loops", loops), ("comb", comb):
        for agents in 10, 40:
            ours = _simulate(partial(_gridway, walls), walls, agents, ticks)
            peers = (_simulate(peer, walls, agents, ticks) for peer in _peers(walls))
            best = max(peers, key=lambda peer: peer.goals_per_tick)
            label = checked(f"{name}, {(~walls).sum()} cells", ours.is_legal)
            figures = figure(ours.goals_per_tick), ours.longest_trip, ours.longest_stop
            rows.append([label, *map(str, (agents, *figures, figure(best.goals_per_tick), best.longest_trip))])
    ours_header = ["agents", "goals per tick", "longest trip", "longest stop"]
    return table([f"dead ends, {ticks:,} ticks", *ours_header, "best PIBT's goals per tick", "its longest trip"], rows)


def _connected(walls: Walls) -> Walls:
    """Wall off all but the largest region."""
    regions, _ = ndimage.label(~walls)
    return np.asarray(regions != np.bincount(regions[~walls]).argmax())


def _gridway(walls: Walls, starts: Cells) -> Entrant:
    return gw.Grid(walls=walls).traffic(starts)


def _peers(walls: Walls) -> list[Callable[[Cells], Entrant]]:
    lanes = Roads(walls, lanes=True)
    return [partial(Pibt, Roads(walls, lanes=False)), partial(Pibt, lanes), partial(Pibt, lanes, count_step=True)]


def _task(walls: Walls, agents: int, ticks: int) -> tuple[Cells, Cells, NDArray[np.int32]]:
    """The open cells, the starts, and each agent's goals in turn, as positions among the open cells."""
    random, floor = np.random.default_rng(0), np.argwhere(~walls)
    return floor, random.permutation(floor)[:agents], random.integers(len(floor), size=(agents, ticks), dtype=np.int32)


def _upper_bound(walls: Walls, agents: int, ticks: int) -> float:
    """Goals per tick if the agents could pass through one another."""
    floor, cells, orders = _task(walls, agents, ticks)
    grid, clock, reached = gw.Grid(walls=walls), np.zeros(agents), 0
    for goals in floor[orders.T]:
        clock += np.maximum(grid.distances(cells, goals), 1)
        if clock.min() > ticks:
            break
        cells, reached = goals, reached + int((clock <= ticks).sum())
    return reached / ticks


def _simulate(start: Callable[[Cells], Entrant], walls: Walls, agents: int, ticks: int) -> Run:
    (floor, cells, orders), everyone = _task(walls, agents, ticks), np.arange(agents)
    reached, trip, stop = np.zeros((3, agents), int)
    longest_trip, longest_stop, is_legal, seconds = 0, 0, True, np.zeros(ticks)
    began = time.process_time()
    entrant = start(cells)
    seconds[0] = time.process_time() - began
    for tick in range(ticks):
        goals = floor[orders[everyone, reached]]
        began = time.process_time()
        moved = entrant.step(goals)
        seconds[tick] += time.process_time() - began
        after = np.array(moved, np.int64)
        is_legal &= _is_legal(walls, cells, after)
        trip += 1
        stop = np.where((after == cells).all(axis=1), stop + 1, 0)
        longest_trip, longest_stop = max(longest_trip, trip.max()), max(longest_stop, stop.max())
        has_arrived = (after == goals).all(axis=1)
        reached += has_arrived
        trip[has_arrived] = 0
        cells = after
    return Run(reached.sum() / ticks, seconds.mean(), seconds.max(), longest_trip, longest_stop, is_legal)


def _is_legal(walls: Walls, before: Cells, after: Cells) -> bool:
    """Whether everyone waits or steps to an open neighbour, and no two share a cell or swap."""
    if ((after < 0) | (after >= walls.shape)).any() or walls[tuple(after.T)].any():
        return False
    # A swap's two steps have the same midpoint, and no other two steps do.
    cells, midpoints = (points @ (2 * walls.shape[1], 1) for points in (after, before + after))
    return bool(abs(after - before).sum(axis=1).max() <= 1) and all(
        len(np.unique(points)) == len(after) for points in (cells, midpoints)
    )
