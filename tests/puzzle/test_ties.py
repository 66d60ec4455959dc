"""`count_paths`, `prefer` and `letters`, on grids and under rules."""

import math
import pickle
import zlib
from functools import partial

import numpy as np
import oracle
import pytest
from budget import examples
from dynamic_oracle import DynamicPuzzle
from hypothesis import assume, given, note
from puzzles import any_puzzle, check_solution, maze_for
from route_oracle import optimal_routes
from worlds import any_world, draws, generator, grid_for, happens, noise, pick, scatter, some, with_surface, with_walls

import gridway as gw

# Few values, so that routes often tie.
COSTS = [[1, 1, 2], [0, 1, 1, 1], [0.1, 0.2, 0.3], [1, 1, 1, math.inf], [0, 0, 1]]


def any_tied_world(draw, side):
    world = any_world(draw, side)
    if happens(draw, 0.6):
        shape = (side, side) if world.walls.ndim == 2 else (2, 2, 3)
        world = oracle.World(
            scatter(draw, shape, 0.1), None, world.moves, None, world.wrap, world.portals, world.charge, world.spacing
        )
        assume(not (world.moves == "hex" and world.wrap[0] and side % 2))
        world.portals = [portal for portal in world.portals if {*portal[:2]} <= set(world.cells())]
    for name in "costs", "move_costs":
        if getattr(world, name) is not None or happens(draw, 0.15):
            values = np.array(pick(draw, COSTS))
            shape = world.walls.shape + (len(world.move_list()),) * (name == "move_costs")
            if name == "costs" or not world.spacing:
                setattr(world, name, values[noise(draw, shape) % len(values)])
    assume(world.open_cells())
    note(world)
    return world


def check_ties(draw, puzzle, count_paths, first_path):
    """Returns the preferred path, unless a cycle rules it out."""
    order = list(dict.fromkeys(offset for offset, _ in puzzle.world.move_list()))
    generator(draw).shuffle(order)
    routes, has_cycle = optimal_routes(puzzle, order)
    if has_cycle:
        with pytest.raises(gw.ArgumentError, match="zero-cost cycle"):
            count_paths()
    else:
        assert count_paths() == len({cells for _, _, cells in routes})
    try:
        path = first_path(prefer=order)
    except gw.ArgumentError as error:
        if "same offset" in str(error):
            assume(False)
        if not (has_cycle and "zero-cost cycle" in str(error)):
            raise
        return None
    assert (path and tuple(map(tuple, path.cells.tolist()))) == (min(routes)[2] if routes else None)
    if path:
        assert oracle.same(path.cost, puzzle.best()) and oracle.same(path.prices.sum(), path.cost)
    return path


@examples(100)
@given(draws())
def test_any_grid(draw):
    world = any_tied_world(draw, 5)
    if world.walls.ndim == 2 and world.moves in ("orthogonal", "octile", "sixteen", "hex") and happens(draw, 0.2):
        world = with_surface(draw, world)
        world.elevation = None if world.elevation is None else world.elevation.round()
    cells, grid = world.open_cells(), grid_for(world)
    starts, goals = some(draw, cells, 1, pick(draw, [1, 3])), some(draw, cells[::-1], 1, pick(draw, [1, 3]))
    via = [some(draw, cells, 1, 2) for _ in range(pick(draw, [0, 0, 1, 2]))]
    avoid = [cell for cell in some(draw, cells, 0, 2) if cell not in starts + goals]
    puzzle = DynamicPuzzle(with_walls(world, avoid), starts, goals, via)
    options = {"via": via, "avoid": avoid or None}
    check_ties(
        draw, puzzle, partial(grid.count_paths, starts, goals, **options), partial(grid.path, starts, goals, **options)
    )


@examples(100)
@given(draws())
def test_any_rules(draw):
    world = any_tied_world(draw, 4)
    puzzle, shape = DynamicPuzzle(**vars(any_puzzle(draw, world, busy=0.3))), world.walls.shape
    if happens(draw, 0.25):
        salt, done = pick(draw, range(100)), pick(draw, [None, bool])

        def function(*arguments):
            hashed = zlib.crc32(repr((salt, arguments)).encode())
            return None if hashed % 7 == 0 else (hashed // 7 % 2, hashed // 64 % 3 // 2)

        puzzle.rule = gw.Rule(function, 0, done, noise(draw, shape) % 2)
    if world.moves != "sixteen" and happens(draw, 0.2):
        puzzle.hazards = scatter(draw, (2, *shape), 0.2)
    if world.moves != "sixteen" and happens(draw, 0.25):
        puzzle.slides = list(map(tuple, np.argwhere(scatter(draw, shape, 0.6)).tolist()))
        puzzle.slide_cost = pick(draw, [1, 0])
    puzzle.wait = pick(draw, [None, None, 1, 1, 0])
    maze = maze_for(puzzle)
    path = check_ties(draw, puzzle, maze.count_paths, maze.solve)
    if path and puzzle.rule is None and puzzle.hazards is None and not puzzle.slides:
        check_solution(puzzle, path, puzzle.best())


def field(rows, cols, **options):
    return gw.Grid(walls=np.zeros((rows, cols), bool), **options)


def test_large_counts_are_exact():
    assert field(300, 400).count_paths((0, 0), (299, 399)) == math.comb(698, 299)
    assert field(90, 90).count_paths((0, 0), (89, 89), via=[(40, 40)]) == math.comb(80, 40) * math.comb(98, 49)
    assert gw.Maze(field(90, 90), (0, 0), (89, 89), breaks=1).count_paths() == math.comb(178, 89)


@pytest.mark.parametrize("cost", [1, 0.1, 1e-30, 1e30])
def test_real_totals_tie_in_any_order(cost):
    grid = gw.Grid(costs=np.full((40, 3000), cost), moves="octile")
    assert grid.count_paths((0, 0), (39, 2999)) == math.comb(2999, 39)
    maze = gw.Maze(grid, (0, 0), (39, 299), deadlines=np.full(grid.shape, math.inf))
    assert maze.count_paths() == math.comb(299, 39)


@pytest.mark.parametrize(("low", "high"), [(2**50, 2**50 + 1), (1, 1 + 1e-10)])
def test_totals_that_nearly_tie_do_not(low, high):
    grid = gw.Grid(costs=[[1, low], [high, 1]])
    assert grid.count_paths((0, 0), (1, 1)) == gw.Maze(grid, (0, 0), (1, 1), turn_cost=1).count_paths() == 1
    assert grid.path((0, 0), (1, 1), prefer="DLRU").letters() == "RD"


def test_limits_edits_and_prepared_grids():
    grid = field(3, 3)
    assert [grid.count_paths((0, 0), (2, 2), limit=limit) for limit in (3, 4)] == [0, 6]
    assert grid.path((0, 0), (2, 2), limit=3, prefer="DLRU") is None
    assert grid.prepare().count_paths((0, 0), (2, 2)) == 6
    for edited in grid.edit(block=(1, 0)), grid.prepare().edit(block=(1, 0)):
        assert edited.count_paths((0, 0), (2, 2)) == 3
        assert edited.path((0, 0), (2, 2), prefer="dlru").letters() == "RDDR"


def test_a_route_that_two_moves_describe_counts_once():
    assert field(1, 2, wrap=True).count_paths((0, 0), (0, 1)) == 1
    grid = field(1, 4, portals=[((0, 1), (0, 2), 1)])
    assert grid.count_paths((0, 0), (0, 3)) == 1
    assert gw.Maze(field(2, 2, wrap=True), (0, 0), (1, 1), turn_cost=1).count_paths() == 2


def test_a_zero_cost_cycle_is_an_error_only_on_an_optimal_route():
    grid = gw.Grid(costs=[[1, 1, 1, 1], [9, 9, 9, 9], [1, 0, 0, 1]])
    assert grid.count_paths((0, 0), (0, 3)) == grid.count_paths((2, 1), (2, 1)) == 1
    with pytest.raises(gw.ArgumentError, match=r"zero-cost cycle through \(2, [12]\)"):
        grid.count_paths((2, 0), (2, 3))
    with pytest.raises(gw.ArgumentError, match="zero-cost cycle"):
        grid.path((2, 0), (2, 3), prefer="DLRU")
    assert grid.path((2, 0), (2, 3), prefer="RDLU").letters() == "RRR"


@pytest.mark.parametrize(
    ("moves", "options", "message"),
    [
        ("orthogonal", {"prefer": "DLR"}, r"leaves out the move \(-1, 0\), which is U"),
        ("orthogonal", {"prefer": "DLRUD"}, "has 'D' twice"),
        ("orthogonal", {"prefer": "DLRX"}, "has the letter 'X'"),
        ("orthogonal", {"prefer": [(1, 1)]}, "not one of the grid's moves"),
        ("orthogonal", {"prefer": {(1, 0), (0, 1), (-1, 0), (0, -1)}}, "must be letters"),
        ("orthogonal", {"prefer": 3}, "must be letters"),
        ("king", {"prefer": "DLRU"}, "list their offsets"),
        ("orthogonal", {"prefer": "DLRU", "closest": True}, "combined with closest"),
        ("orthogonal", {"prefer": "DLRU", "among": []}, "combined with among"),
    ],
)
def test_a_bad_order_is_refused(moves, options, message):
    with pytest.raises(gw.ArgumentError, match=f"prefer .*{message}"):
        field(2, 2, moves=moves).path((0, 0), (0, 0), **options)


def test_letters():
    path = field(3, 3).path((0, 0), (0, 0), via=[(1, 1)], prefer="ENSW")
    assert (path.letters(), path.letters("^>v<")) == ("RDUL", ">v^<")
    assert field(1, 5, wrap=True).path((0, 0), (0, 4)).letters() == "L"
    assert field(1, 1).path((0, 0), (0, 0)).letters() == ""
    for names in "URD", "UUDL", None:
        with pytest.raises(gw.ArgumentError, match="four different characters"):
            path.letters(names)


@pytest.mark.parametrize(
    ("path", "message"),
    [
        (field(2, 2, moves="king").path((0, 0), (1, 1)), r"step 1 is the move \(1, 1\)"),
        (field(2, 2, moves="hex", wrap=True).path((0, 0), (1, 0)), "hex moves"),
        (field(1, 2, portals=[((0, 0), (0, 1), 0)]).path((0, 0), (0, 1)), "through a portal"),
        (gw.Maze.parse("SE", wait=1, hazards=[[[0, 0]], [[0, 1]]]).solve(), "is a wait"),
        (gw.Grid(walls=np.zeros((1, 1, 2))).path((0, 0, 0), (0, 0, 1)), "3-D"),
    ],
)
def test_letters_refuses_other_steps(path, message):
    for each in path, pickle.loads(pickle.dumps(path)):
        with pytest.raises(gw.ArgumentError, match=f"letters .*{message}"):
            each.letters()
