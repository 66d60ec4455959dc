"""One of each kind of public object. Run by a release, with a file's name, it writes that release's pickles.

tests/support must be on the path.
"""

import pickle
import sys
import tempfile
from pathlib import Path

import numpy as np
from stored_rule import turning_toll

import gridway as gw

HERE = Path(__file__).parent
PROTOCOLS = (0, 2, 5)


def loaded(name, text, **options):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "map.pgm").write_text("P2 3 2 255\n254 0 254\n254 254 254\n")
        Path(folder, name).write_text(text)
        return gw.load(Path(folder, name), **options)


def objects():
    legend = gw.Legend(keys="a", doors="A", fire="*", portals="p", costs={"~": 3})
    puzzle = gw.Maze.parse("pa.S~A.LE\n#########\n*#.....#p", legend, breaks=1, turn_cost=0.5, facing=(0, 1))
    terrain = gw.Grid(
        costs=[[1, 9, 2.5], [1, np.inf, 1]], moves="octile", wrap=(False, True), portals=[((0, 0), (1, 2), 1)]
    )
    walls = gw.Grid(walls=[[0, 1, 0], [0, 0, 0]])
    read_field = walls.field([(0, 0), (0, 2)])
    _ = read_field.next, read_field.nearest
    ros = "image: map.pgm\nresolution: 0.5\norigin: [1, 2, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.2\n"
    return {
        "walls": walls,
        "terrain": terrain,
        "one-way": gw.Grid(walls=[[0, 0]], moves=gw.Moves([(0, 1), (0, -1)]), move_costs=[[[2, 1], [1, np.inf]]]),
        "hierarchy": gw.Grid(walls=np.pad([[1]], 8), moves="octile").prepare(),
        "landmarks": gw.Grid.load(HERE / "landmarks-1.gridway"),
        "moves": [gw.Moves.named("hex"), gw.Moves([(0, 1), (1, 0)], [1, 2.5])],
        "legend": legend,
        "puzzle": puzzle,
        "fire": gw.Maze.parse("S..E\n##*#", legend),
        "bare maze": gw.Maze(walls, (0, 0), None, collect=[(0, 2)], deadlines=np.full((2, 3), 9)),
        "thin walls": loaded("thin.txt", "+--+--+\n|S |E |\n+  +  +\n|     |\n+--+--+\n"),
        "ros": loaded("map.yaml", ros, start=(0, 0), exits=(0, 2)),
        "paths": [puzzle.solve(), terrain.path((0, 0), (1, 2)), walls.path((0, 0), (0, 2), limit=1, closest=True)],
        "field": terrain.field(toward=(0, 2), limit=4),
        "unread field": walls.field((0, 0)),
        "read field": read_field,
        "picture": gw.draw(puzzle, puzzle.solve()),
        "errors": [gw.FormatError("ragged", 3), gw.LimitError("large"), gw.CellError("off"), gw.ArgumentError("odd")],
    }


def raster_grids():
    """The kinds that need version 2 of the saved file. Those in this folder were saved by 0.2.0."""
    rows, cols = np.indices((49, 50))
    costs = np.where((rows * rows + 3 * cols) % 7 == 2, np.inf, 1 + (rows // 9 + cols // 7) % 3)
    return {
        "overlay": gw.Grid(costs=costs, moves="octile").prepare(),
        "sixteen": gw.Grid(costs=costs[:12, :13], moves="sixteen", charge="entered"),
        "spacing": gw.Grid(costs=costs[:12, :13], moves="king", charge="crossed", spacing=(20, 30)),
    }


def objects_since_0_2():
    floor = gw.Grid(walls=[[0, 1, 0, 0], [0, 0, 0, 0]])
    ice = gw.Maze.parse("S~~.\n.#.E", gw.Legend(ice="~"), slide_cost=0.5)
    hazards = gw.Maze(floor, (0, 0), (0, 3), wait=1, hazards=np.arange(24).reshape(3, 2, 4) % 7 == 5)
    ruled = gw.Maze(floor, (0, 0), (0, 3), rule=gw.Rule(turning_toll, None))
    plan = floor.fleet([(0, 0), (0, 3)], [(0, 3), (0, 0)], improve=0)
    drawing = "+-+-+-+-+\n|S  |  E|\n+-+ + + +\n|*|>    |\n+ +-+-+ +\n|       |\n+-+-+-+-+\n"
    legend = gw.Legend(fire="*", arrows="^>v<")
    return raster_grids() | {
        "sixteen moves": gw.Moves.named("sixteen"),
        "spaced moves": raster_grids()["spacing"].moves,
        "edited": floor.edit(block=(1, 3), cost=([(0, 2)], 2.5)),
        "dynamic mazes": [ice, hazards, ruled],
        "dynamic paths": [ice.solve(), hazards.solve(), ruled.solve()],
        "ruled field": ruled.field(),
        "seeded field": floor.field([(0, 0), (0, 3)], initial=[-1, 0.5]),
        "plan": plan,
        "polyline": floor.any_angle((0, 0), (0, 2)),
        "frame": gw.Frame((30, 0, 500, 0, -20, 100)),
        "thin walls, king": loaded("thin.txt", drawing, legend=legend, moves="king"),
        "thin walls, octile": loaded("thin.txt", drawing, legend=legend, moves="octile", wrap=True),
    }


def objects_since_0_3():
    moves = gw.Moves.named("octile", corners="one")
    grid = gw.Grid(walls=[[0, 0, 0], [0, 1, 0]], moves=moves, thin_walls=[((0, 0), (0, 1))])
    grid = grid.edit(block_between=[((0, 2), (1, 2))])
    return {
        "corners": [moves, gw.Moves([(1, 1), (0, 1)], corners="never")],
        "barriers": [grid, gw.Maze(grid, (0, 0), (1, 2)), grid.path((0, 0), (1, 2)), grid.field((0, 0))],
        "slopes": gw.Grid(elevation=[[0, 1, 9], [0, 2, 3]], spacing=(10, [10, 8]), max_slope=0.5),
        "pieces": gw.Pieces(gw.Grid(walls=[[0, 0, 0]]), (0, 0), (0, 1), fatal=[(0, 2)], boxes=(0, 1)).solve(),
        "cost distance": gw.cost_distance([[1, 2, np.nan], [3, 1, 1]], [(0, 0), (1, 2)]),
    }


def objects_of(release):
    groups = {(0, 1): objects, (0, 2): objects_since_0_2, (0, 3): objects_since_0_3}
    version = tuple(map(int, release.split(".")[:2]))
    return {name: thing for first, group in groups.items() if first <= version for name, thing in group().items()}


if __name__ == "__main__":
    made = objects_of(gw.__version__)
    with open(sys.argv[1], "wb") as file:
        for protocol in PROTOCOLS:
            pickle.dump(made, file, protocol)
