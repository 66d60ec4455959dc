"""Grid against published answers: the Moving AI lengths and two contests' jury data."""

from itertools import islice

import numpy as np
import oracle
import pytest

import gridway as gw
from gridway.formats.maps.movingai import read_map, read_scenario

pytestmark = pytest.mark.slow

SCENARIOS = {
    "8room_000.map.scen": 1940,
    "AR0602SR.map.scen": 1280,
    "Aftershock.map.scen": 1810,
    "Berlin_0_1024.map.scen": 3850,
    "arena.map.scen": 160,
    "brc202d.map.scen": 2519,
    "maze512-1-0.map.scen": 11960,
    "maze512-32-0.map.scen": 5760,
    "random512-30-0.map.scen": 1920,
    "warehouse-10-20-10-2-1-random-1.scen": 1000,
}


@pytest.mark.parametrize("name", SCENARIOS)
def test_every_moving_ai_length(data, name):
    rows = read_scenario((data / "movingai" / name).read_text())
    walls = read_map((data / "movingai" / rows[0].map_name.split("/")[-1]).read_text())
    grid = gw.Grid(walls=walls, moves="octile")
    costs = grid.distances([row.start for row in rows], [row.goal for row in rows])
    assert len(rows) == SCENARIOS[name]
    assert [row for row, cost in zip(rows, costs, strict=True) if not abs(cost - row.length) <= row.tolerance] == []

    for row in (rows[len(rows) // 2], rows[-1]):
        path = grid.path(row.start, row.goal)
        assert (tuple(path.cells[0]), tuple(path.cells[-1])) == (row.start, row.goal)
        assert oracle.same(oracle.walk(oracle.World(walls, moves="octile"), path.cells), path.cost)
        assert abs(path.cost - row.length) <= row.tolerance
        assert oracle.same(grid.field(row.start).distance[row.goal], path.cost)


def test_obstacle_course(data):
    folder = data / "contests" / "obstacle-course"
    numbers = map(int, (folder / "d.in").read_text().split())
    answers = []
    while side := next(numbers):
        costs = np.reshape(list(islice(numbers, side * side)), (side, side))
        path = gw.Grid(costs=costs).path((0, 0), (side - 1, side - 1))
        assert oracle.walk(oracle.World(np.zeros(costs.shape, bool), costs), path.cells) == path.cost
        answers.append(f"Problem {len(answers) + 1}: {costs[0, 0] + path.cost:.0f}")
    assert answers == (folder / "d.out").read_text().splitlines()


@pytest.mark.parametrize("name", ["B.1", "B.2"])
def test_ocean_currents(data, name):
    folder = data / "contests" / "oceancurrents"
    height, _, *words = (folder / f"{name}.dat").read_text().split()
    rows, (_, *numbers) = words[: int(height)], words[int(height) :]
    currents = np.array([list(map(int, row)) for row in rows])
    starts, goals = np.array(numbers, int).reshape(-1, 2, 2).transpose(1, 0, 2) - 1
    # King moves go clockwise from north, as the currents' digits do.
    move_costs = np.where(currents[..., None] == np.arange(8), 0, 1)
    grid = gw.Grid(walls=np.zeros(currents.shape), moves="king", move_costs=move_costs)
    assert grid.distances(starts, goals).tolist() == list(map(int, (folder / f"{name}.diff").read_text().split()))


def test_every_length_on_a_changing_map(data):
    words = (data / "changing" / "dao_arena2.patch").read_text().split("\npatch ")[1:]
    patches = [np.array([list(row) for row in patch.split("map\n")[1].split()]) != "." for patch in words]
    header, commands = (data / "changing" / "dao_arena2.scen").read_text().split("commands\n")
    sizes = dict(line.split()[:2] for line in header.splitlines())
    grid, queries = gw.Grid(walls=np.zeros((int(sizes["height"]), int(sizes["width"]))), moves="octile"), 0
    for kind, _, *numbers in map(str.split, commands.strip().splitlines()):
        if kind == "P":
            patch, x, y = map(int, numbers)
            walls = patches[patch]
            grid = grid.edit(block=np.argwhere(walls) + np.array([y, x]), clear=np.argwhere(~walls) + np.array([y, x]))
        else:
            x, y, goal_x, goal_y, length = map(float, numbers)
            expected = np.inf if length == -1 else length
            assert grid.distance((int(y), int(x)), (int(goal_y), int(goal_x))) == pytest.approx(expected, abs=1e-6)
            queries += 1
    assert queries == 2000
