"""Grids that pass between machines: `swap.py save FOLDER` on one, and `swap.py check FOLDER` on the other."""

import math
import pickle
import sys
from pathlib import Path

import numpy as np

import gridway as gw

sys.path.insert(0, str(Path(__file__).parents[1] / "support"))
import oracle

SIDE = 97
ROWS, COLS = np.indices((SIDE, SIDE))
SCATTERED = (ROWS * ROWS + 3 * COLS) % 7 == 2
ROOMS = (ROWS % 12 == 5) & (COLS % 9 > 1) | (COLS % 12 == 7) & (ROWS % 7 > 1)
PATCHES = 1 + (ROWS // 9 * 5 + COLS // 11 * 3) % 4 * 0.75
# One for each kind of index, and one that has none.
WORLDS = {
    "four-way rooms": oracle.World(ROOMS),
    "octile rooms": oracle.World(ROOMS, moves="octile"),
    "octile scatter": oracle.World(SCATTERED, moves="octile"),
    "patches": oracle.World(ROOMS, PATCHES, moves="octile"),
    "knight": oracle.World(SCATTERED, PATCHES, moves="knight"),
}


def mazes():
    made = (gw.generate.maze(kind, (41, 61), seed=seed, keys=2) for kind in gw.generate.KINDS for seed in range(5))
    return "\n".join(map(gw.generate.text, made)).encode()


def save(folder):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "mazes.txt").write_bytes(mazes())
    for name, world in WORLDS.items():
        grid = gw.Grid(walls=world.walls, costs=world.costs, moves=world.moves).prepare()
        grid.save(folder / f"{name}.gridway")
        (folder / f"{name}.pickle").write_bytes(pickle.dumps(grid))


def check(folder):
    assert (folder / "mazes.txt").read_bytes() == mazes()
    for name, world in WORLDS.items():
        expected = oracle.distances(world, [(0, 0)])
        for grid in gw.Grid.load(folder / f"{name}.gridway"), pickle.loads((folder / f"{name}.pickle").read_bytes()):
            assert ("prepared" in repr(grid)) == (name != "knight"), name
            for goal in world.open_cells()[::53]:
                path = grid.path((0, 0), goal)
                assert oracle.same(math.inf if path is None else path.cost, expected.get(goal, math.inf))
                assert path is None or oracle.same(oracle.walk(world, path.cells), path.cost)


if __name__ == "__main__":
    {"save": save, "check": check}[sys.argv[1]](Path(sys.argv[2]))
