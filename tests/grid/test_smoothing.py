"""`smooth` avoids every cell that its path had to avoid, or rejects the path and says why."""

import gc
import itertools
import pickle

import line_oracle
import numpy as np
import pytest

import gridway as gw

OPEN = gw.Grid(walls=np.zeros((2, 5)))


def pickled(thing):
    return pickle.loads(pickle.dumps(thing))


def entered(points):
    """The cells whose insides a polyline passes through."""
    stretches = (piece for ends in itertools.pairwise(points) for piece in line_oracle.pieces(*ends))
    return {cell for _, middle, _ in stretches for cell in line_oracle.cells_touching(middle)}


def check_line(grid, path, blocked):
    """Return the number of corners dropped."""
    line = grid.smooth(path)
    points = line.points.tolist()
    assert [points[0], points[-1]] == path.cells[[0, -1]].tolist()
    assert line.length == pytest.approx(np.linalg.norm(np.diff(points, axis=0), axis=1).sum())
    assert not any(blocked[cell] for cell in entered(points))
    assert grid.smooth(pickled(path)) == pickled(grid).smooth(pickled(pickled(path))) == line
    return len(path.corners) - len(points)


def scenes(count=60):
    """A random generator, a grid, two open cells, and a mask of other open cells."""
    for seed in range(count):
        rng = np.random.default_rng(seed)
        shape = (3, 4, 5) if seed % 5 == 0 else (9, 11)
        walls, costs = rng.random(shape) < 0.08, rng.integers(1, 4, shape) if seed % 3 == 0 else None
        marked = ~walls & (rng.random(shape) < 0.15)
        start, goal = map(tuple, rng.permutation(np.argwhere(~walls & ~marked))[:2].tolist())
        grid = gw.Grid(walls=walls, costs=costs, moves=["orthogonal", "octile"][seed % 2])
        yield rng, grid, start, goal, marked


QUERIES = {
    "avoid": lambda grid, start, goal, marked: grid.path(start, goal, avoid=marked),
    "closest": lambda grid, start, goal, marked: grid.path(start, np.argwhere(marked)[0], avoid=marked, closest=True),
    "field": lambda grid, start, goal, marked: grid.field(start, avoid=marked).path_to(goal),
    "field toward": lambda grid, start, goal, marked: grid.field(toward=goal, avoid=marked).path_to(start),
    "edit": lambda grid, start, goal, marked: grid.edit(block=marked).path(start, goal),
    "batch": lambda grid, start, goal, marked: grid.edit(block=marked).paths([start], [goal])[0],
    "prepared": lambda grid, start, goal, marked: grid.prepare().path(start, goal, avoid=marked),
    "door": lambda grid, start, goal, marked: gw.Maze(grid, start, goal, doors={"a": marked}).solve(),
    "maze field": lambda grid, start, goal, marked: (
        gw.Maze(grid, start, goal, doors={"a": marked}).field().path_to(goal)
    ),
    "hazard": lambda grid, start, goal, marked: gw.Maze(grid, start, goal, hazards=[marked]).solve(),
    "fire": lambda grid, start, goal, marked: gw.Maze(grid, start, goal, deadlines=np.where(marked, 0, np.inf)).solve(),
    "turns": lambda grid, start, goal, marked: gw.Maze(grid, start, goal, doors={"a": marked}, turn_cost=2).solve(),
}


@pytest.mark.slow
@pytest.mark.parametrize("query", QUERIES)
def test_a_line_avoids_what_its_path_avoided(query):
    dropped = 0
    for _, grid, start, goal, marked in scenes():
        if path := QUERIES[query](grid, start, goal, marked):
            dropped += check_line(grid, path, grid.walls | marked)
            assert grid.smooth(path) == grid.edit(block=marked).smooth(path)
    assert dropped > 20


def test_a_door_is_closed_until_its_key():
    through = 0
    for rng, grid, start, goal, doors in scenes(200):
        key = tuple(rng.choice(np.argwhere(~grid.walls & ~doors)).tolist())
        if path := gw.Maze(grid, start, goal, via=[key], keys={"a": key}, doors={"a": doors}).solve():
            check_line(grid, path, grid.walls)
            points = grid.smooth(path).points.tolist()
            assert not any(doors[cell] for cell in entered(points[: points.index(list(key)) + 1]))
            through += any(doors[cell] for cell in entered(points) - set(map(tuple, path.cells.tolist())))
    assert through > 10


def test_a_line_enters_cells_that_will_burn_only_as_its_path_does():
    ahead = 0
    for rng, grid, start, goal, marked in scenes(200):
        deadlines = np.where(marked, rng.integers(1, 12, marked.shape), np.inf)
        if path := gw.Maze(grid, start, goal, deadlines=deadlines).solve():
            burnt = deadlines <= path.cost
            ahead += burnt[tuple(path.cells.T)].any()
            burnt[tuple(path.cells.T)] = False
            check_line(grid, path, grid.walls | burnt)
    assert ahead > 10


def test_the_locked_door():
    maze = gw.Maze.parse(["S.A.E", "....."], legend=gw.Legend(keys="a", doors="A"))
    assert (0, 2) not in entered(maze.grid.smooth(maze.solve()).points.tolist())


@pytest.mark.parametrize("rule", ["slides", "hazards"])
def test_a_line_avoids_ice_and_cells_that_are_ever_hazardous(rule):
    grid, middle = gw.Grid(walls=np.zeros((5, 5))), np.pad(np.ones((3, 3), bool), 1)
    rules = {"slides": middle} if rule == "slides" else {"hazards": [middle, middle & False]}
    path = gw.Maze(grid, (0, 0), (4, 4), turn_cost=1, **rules).solve()
    assert len(path.corners) == 3
    check_line(grid, path, middle)


def test_a_line_keeps_under_a_bottleneck():
    grid = gw.Grid(costs=[[2, 2, 3, 2, 2], [2, 2, 2, 2, 2]])
    check_line(grid, grid.bottleneck((0, 0), (0, 4)), grid.costs > 2)


@pytest.mark.parametrize("side", [12, 200])
def test_a_line_avoids_the_walls_of_a_grid_that_was_freed(side):
    walls = np.zeros((side, side), bool)
    walls[side // 2, side // 2] = True
    grid, wide = gw.Grid(walls=walls), gw.Grid(walls=walls).inflate(side / 3).walls.copy()
    ends = (side // 2, 0), (side // 2, side - 1)
    inflated, avoiding = grid.inflate(side / 3).path(*ends), grid.path(*ends, avoid=wide)
    paths = [inflated, avoiding, grid.edit(block=wide).path(*ends), grid.field(ends[0], avoid=wide).path_to(ends[1])]
    gc.collect()
    for path in [*paths, pickled(avoiding)]:
        points = grid.smooth(path).points.tolist()
        assert not any(wide[cell] for cell in entered(points))
    with pytest.raises(gw.ArgumentError, match="pickled path from a grid with other walls"):
        grid.smooth(pickled(inflated))


def test_a_line_avoids_walls_added_since():
    grid = gw.Grid(walls=np.zeros((5, 5)))
    path = gw.Maze(grid, (0, 0), (4, 4), turn_cost=1).solve()
    for each in (path, pickled(path)):
        assert (2, 2) not in entered(grid.edit(block=(2, 2)).smooth(each).points.tolist())


@pytest.mark.parametrize(
    ("find", "named"),
    [
        (lambda: OPEN.path((0, 0), (0, 4), among=[[(0, 2)]]), "among"),
        (lambda: gw.Maze(OPEN, (0, 0), (0, 1), hazards=[np.eye(2, 5, 1), np.zeros((2, 5))]).solve(), "hazards"),
        (lambda: gw.Maze(OPEN, (0, 0), (0, 4), slides=np.ones((2, 5), bool)).solve(), "slide"),
        (lambda: gw.Maze(OPEN.edit(block=[(0, 2), (1, 2)]), (0, 0), (0, 4), breaks=1).solve(), "break"),
        (lambda: gw.Grid(walls=OPEN.walls, wrap=True).path((0, 0), (0, 4)), "wrap"),
        (lambda: gw.Grid(walls=OPEN.walls, moves="knight").path((0, 0), (1, 2)), "moves that jump"),
        (lambda: gw.Grid(walls=OPEN.walls, moves="hex").path((0, 0), (1, 2)), "hex"),
        (lambda: gw.Grid(walls=OPEN.walls, move_costs=np.ones((2, 5, 4))).path((0, 0), (1, 2)), "move_costs"),
    ],
)
def test_a_path_that_no_line_can_replace_is_refused_by_name(find, named):
    for path in (find(), pickled(find())):
        with pytest.raises(gw.ArgumentError, match=named):
            OPEN.smooth(path)


def test_a_path_from_an_earlier_release_loads_and_is_refused():
    path = OPEN.path((0, 0), (0, 4), avoid=(0, 2))
    kind, arguments = path.__reduce__()
    old = kind(*arguments[:8])
    assert old == path
    with pytest.raises(gw.ArgumentError, match="earlier release"):
        OPEN.smooth(old)


def test_smoothing_a_missing_path_says_that_none_was_found():
    grid = gw.Grid(walls=[[0, 1, 0]])
    with pytest.raises(gw.ArgumentError, match="no path was found"):
        grid.smooth(grid.path((0, 0), (0, 2)))
