"""One of each kind of public object. Run by a release, with a file's name, it writes that release's pickles."""

import pickle
import sys
import tempfile
from pathlib import Path

import numpy as np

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


if __name__ == "__main__":
    made = objects()
    with open(sys.argv[1], "wb") as file:
        for protocol in PROTOCOLS:
            pickle.dump(made, file, protocol)
