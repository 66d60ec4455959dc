"""Pickles from every release load completely, and new pickles name nothing private."""

import io
import os
import pickle
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import gridway as gw
from gridway.render.output.terminal import text_lines

STORED = Path(__file__).parent / "support" / "stored"
SAMPLES = runpy.run_path(str(STORED / "pickled_objects.py"))
RELEASES = sorted(STORED.glob("*.pickles"))


def facts(thing):
    """Return everything that is publicly visible about an object."""
    match thing:
        case list() | tuple():
            return [facts(item) for item in thing]
        case dict():
            return {name: (answers if name.startswith("thin walls") else facts)(item) for name, item in thing.items()}
        case np.ndarray():
            return thing.tolist()
        case gw.Grid():
            start, goal = np.argwhere(~thing.walls)[[0, -1]]
            parts = [thing.walls, thing.costs, thing.moves, thing.move_costs, thing.wrap, thing.portals]
            parts += [thing.thin_walls, thing.charge, thing.spacing, thing.field(start).distance.round(9)]
            return facts([repr(thing), *parts, thing.walls.flags.writeable, thing.distance(start, goal)])
        case gw.Maze():
            names = "grid start exits via collect keys doors breaks turn_cost facing deadlines"
            names += " wait hazards slides slide_cost"
            found = [thing.solve(), thing.why_unsolvable(), thing.replace(wrap=True).solve(), thing._repr_png_()]
            return facts([*(getattr(thing, name) for name in names.split()), *found])
        case gw.Path():
            return facts([thing.cost, thing.cells, thing.events, thing.partial, thing.directions, thing.corners])
        case gw.Field():
            return facts([thing.distance, thing.distance.flags.writeable, thing.next, thing.nearest, thing.layers()])
        case gw.Plan():
            return facts([thing.cells[:, [0, -1]], thing.cells.shape[1] == thing.makespan + 1])
        case gw.CostDistance():
            return facts([thing.distance, thing.nearest, thing.solves])
        case gw.Polyline():
            return facts([thing.points, thing.length])
        case gw.Picture():
            return thing._repr_png_()
        case Exception():
            return type(thing), str(thing), getattr(thing, "line", None)
    return thing


def answers(maze):
    """Up to 0.2.0, a drawing's walls were `move_costs`. Its pickle keeps them so, and must give the same answers."""
    cells, lines = np.argwhere(~maze.grid.walls), list(text_lines(maze, None))
    mazes = [maze, maze.replace(wrap=True), maze.replace(grid=maze.grid.edit(cost=([(0, 0)], 2)))]
    return facts(
        [
            lines,
            maze.start,
            maze.exits,
            *(
                [each.grid.table(cells, cells).round(9), each.deadlines, each.field().distance.round(9)]
                for each in mazes
            ),
        ]
    )


LOAD_BEFORE_IMPORT = """
import pickle, sys
assert "gridway" not in sys.modules
with open(sys.argv[1], "rb") as file:
    loaded = [pickle.loads(file.read())]  # This reads only the first pickle.
    file.seek(0)
    while file.peek(1):
        loaded.append(pickle.load(file))
pickle.dump(loaded, sys.stdout.buffer)
"""


@pytest.mark.slow
@pytest.mark.parametrize("file", RELEASES, ids=lambda file: file.stem)
def test_the_pickles_of_a_release_load_completely(file):
    expected = facts(SAMPLES["objects_of"](file.stem.removeprefix("release-")))
    with file.open("rb") as stream:
        for _ in SAMPLES["PROTOCOLS"]:
            assert facts(pickle.load(stream)) == expected


def run_python(script, *arguments):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}  # For `stored_rule`.
    done = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, env=environment)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout


@pytest.mark.slow
@pytest.mark.parametrize("file", RELEASES, ids=lambda file: file.stem)
def test_the_pickles_of_a_release_load_before_gridway_is_imported(file):
    loaded = pickle.loads(run_python(LOAD_BEFORE_IMPORT, file))
    expected = facts(SAMPLES["objects_of"](file.stem.removeprefix("release-")))
    assert facts(loaded) == [expected] * (1 + len(SAMPLES["PROTOCOLS"]))


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "name"), [("maze", "thin walls"), ("field", "field"), ("picture", "picture")])
def test_an_object_that_0_1_0_pickled_alone_starts_the_migration_itself(kind, name):
    loaded, _ = pickle.loads(run_python(LOAD_BEFORE_IMPORT, STORED / f"lone-{kind}-0.1.0.pickle"))
    assert facts({name: loaded}) == facts({name: SAMPLES["objects"]()[name]})


def test_importing_gridway_creates_no_fake_module_and_patches_no_class():
    run_python("""
import pickle, sys, gridway as gw
modules = {name: module for name, module in sys.modules.items() if name.startswith("gridway")}
assert all(module.__spec__ for module in modules.values())
assert not {"gridway._old_pickles", "gridway.core", "gridway.puzzle.legend"} & modules.keys()
assert not hasattr(gw.puzzle.maze, "Source") and not hasattr(gw.puzzle.text, "Fences")
for kind in gw.Field, gw.Maze:
    assert kind.__setstate__.__qualname__ == f"{kind.__name__}.__setstate__"
# A legend pickled on its own by 0.1.0 names nothing in gridway.core.
assert pickle.loads(b"cgridway.puzzle.legend\\nLegend\\n.") is gw.Legend
""")


class PublicOnly(pickle.Unpickler):
    def find_class(self, module, name):
        assert not module.startswith("gridway") or (module == "gridway" and name in gw.__all__), (module, name)
        return super().find_class(module, name)


@pytest.mark.parametrize("protocol", SAMPLES["PROTOCOLS"])
def test_pickles_hold_public_names_and_plain_data(protocol):
    made = SAMPLES["objects_of"]("0.3.0")
    assert facts(PublicOnly(io.BytesIO(pickle.dumps(made, protocol))).load()) == facts(made)


def test_the_samples_name_every_public_class():
    named = {name for name in gw.__all__ if isinstance(getattr(gw, name), type)} - {"GridwayError", "Traffic"}

    class Watching(pickle.Unpickler):
        def find_class(self, module, name):
            named.discard(name)
            return super().find_class(module, name)

    Watching(io.BytesIO(pickle.dumps(SAMPLES["objects_of"]("0.3.0")))).load()
    assert not named


def test_classes_show_their_public_names():
    assert repr(gw.LimitError) == "<class 'gridway.LimitError'>"
    assert repr(gw.Grid) == "<class 'gridway.Grid'>"


@pytest.mark.parametrize("options", [{}, {"wrap": True}, {"portals": [((0, 1100), (2, 1300), 1)]}, {"moves": "octile"}])
@pytest.mark.parametrize("cost", [None, 2.5])
def test_a_long_path_survives_pickling(options, cost):
    grid = gw.Grid(walls=np.zeros((3, 2501)), costs=cost and np.full((3, 2501), cost), **options)
    path = pickle.loads(pickle.dumps(grid)).path((2, 3), (0, 1400), via=[(0, 700)])
    copy = PublicOnly(io.BytesIO(pickle.dumps(path))).load()
    assert copy == path and copy.cells.dtype == np.int64 and not copy.cells.flags.writeable
    assert np.array_equal(copy.prices, path.prices) and np.array_equal(copy.directions, path.directions)
    assert options or cost or len(pickle.dumps(path)) < 3 * path.steps
