"""Pins the public names and signatures. Changing or removing one needs an entry under "Changed" in CHANGELOG.md."""

import inspect
import re

import pytest
from public_names import PUBLIC, parameters

import gridway as gw
from gridway import problems

SIGNATURES = """
gridway.Event(step, kind, cell, name=None)
gridway.Field
gridway.Field.distance
gridway.Field.next
gridway.Field.nearest
gridway.Field.step(cells)
gridway.Field.path_to(cell)
gridway.Field.layers()
gridway.Frame(transform, crs=None)
gridway.Frame.transform
gridway.Frame.crs
gridway.Frame.to_world(cells_or_points)
gridway.Frame.to_cells(xy)
gridway.Grid(*, walls=None, costs=None, moves='orthogonal', move_costs=None, wrap=False, portals=None, charge=None,
    spacing=None, thin_walls=None, elevation=None, max_slope=None)
gridway.Grid.thin_walls
gridway.Grid.shape
gridway.Grid.walls
gridway.Grid.costs
gridway.Grid.moves
gridway.Grid.move_costs
gridway.Grid.charge
gridway.Grid.spacing
gridway.Grid.elevation
gridway.Grid.max_slope
gridway.Grid.wrap
gridway.Grid.portals
gridway.Grid.path(start, goal, *, via=None, avoid=None, limit=None, closest=False, among=None, prefer=None)
gridway.Grid.count_paths(start, goal, *, via=None, avoid=None, limit=None)
gridway.Grid.fleet(starts, goals, *, improve=1.0, timeout=60, seed=0)
gridway.Plan
gridway.Plan.cells
gridway.Plan.cost
gridway.Plan.makespan
gridway.Plan.lower_bound
gridway.Plan.optimal
gridway.Grid.distance(start, goal, *, via=None, avoid=None, limit=None)
gridway.Grid.distances(starts, goals, workers=None, *, avoid=None, limit=None)
gridway.Grid.paths(starts, goals, workers=None, *, avoid=None, limit=None, closest=False)
gridway.Grid.traffic(starts, seed=0)
gridway.Grid.table(starts, goals, workers=None, *, limit=None)
gridway.Grid.field(sources=None, limit=None, *, toward=None, initial=None, avoid=None)
gridway.Grid.on_best_paths(start, goal)
gridway.Grid.bottleneck(start, goal)
gridway.Grid.any_angle(start, goal)
gridway.Grid.smooth(path)
gridway.Grid.sees(a, b)
gridway.Grid.visible(cell, radius=None)
gridway.Polyline
gridway.Polyline.points
gridway.Polyline.length
gridway.Grid.regions()
gridway.Grid.chokepoints(start, goal)
gridway.Grid.nearest_open(cells)
gridway.Grid.clearance()
gridway.Grid.inflate(radius=None, *, footprint=None)
gridway.Grid.edit(*, block=None, clear=None, cost=None, block_between=None, clear_between=None)
gridway.Grid.prepare(progress=None)
gridway.Grid.save(file)
gridway.Grid.load(file)
gridway.Legend(*, wall='', floor='', start='', exit='', via='', collect='', keys='', doors='', portals='',
    portal_cost=1, arrows='', fire='', costs=None, ice='', fireproof='')
gridway.Maze(grid, start, exits, *, via=None, collect=None, keys=None, doors=None, breaks=0, turn_cost=0,
    facing=None, deadlines=None, rule=None, wait=None, hazards=None, slides=None, slide_cost=1, opens=None)
gridway.Maze.parse(text, legend=None, **rules)
gridway.Maze.replace(**changes)
gridway.Maze.solve(max_states=30000000, *, prefer=None)
gridway.Maze.count_paths(max_states=30000000)
gridway.Maze.why_unsolvable(max_states=30000000)
gridway.Maze.grid
gridway.Maze.frame
gridway.Maze.start
gridway.Maze.exits
gridway.Maze.via
gridway.Maze.collect
gridway.Maze.keys
gridway.Maze.doors
gridway.Maze.breaks
gridway.Maze.turn_cost
gridway.Maze.facing
gridway.Maze.deadlines
gridway.Maze.rule
gridway.Maze.wait
gridway.Maze.hazards
gridway.Maze.slides
gridway.Maze.slide_cost
gridway.Maze.opens
gridway.Maze.field(max_states=30000000)
gridway.Maze.on_best_paths(max_states=30000000)
gridway.Rule(function, start=None, done=None, kinds=None)
gridway.Path.prices
gridway.Path.states
gridway.Moves(offsets, lengths=None, corners='always')
gridway.Moves.corners
gridway.Moves.named(name, ndim=2, *, corners=None)
gridway.Moves.leaper(*spans)
gridway.Moves.ndim
gridway.Moves.cuts_corners
gridway.Moves.row_shift
gridway.Path
gridway.Path.cost
gridway.Path.steps
gridway.Path.cells
gridway.Path.events
gridway.Path.partial
gridway.Path.directions
gridway.Path.corners
gridway.Path.letters(names='URDL')
gridway.Pieces(grid, starts, goals=None, together=False, slide=False, holes=False, fatal=None, boxes=None,
    targets=None, push_cost=0)
gridway.Pieces.grid
gridway.Pieces.solve(limit=None, max_states=30000000)
gridway.Traffic
gridway.Traffic.cells
gridway.Traffic.tick
gridway.Traffic.step(goals)
gridway.Solution
gridway.Solution.cost
gridway.Solution.moves
gridway.Solution.cells
gridway.Solution.boxes
gridway.Picture
gridway.Picture.save(file)
gridway.batch_fields(sources, walls=None, costs=None, moves='orthogonal', workers=None)
gridway.draw(maze_or_grid, path=None, field=None, *, visible=None)
gridway.load(path, *, format=None, legend=None, lines=None, metres=None, meters=None, radius=0, \
unknown_is_free=None, outline=True, threshold=None, reading=None, margin=0, layer=None, property=None, **rules)
gridway.solve_many(mazes_or_files, executor=None, *, max_states=30000000, in_flight=None, **load_options)
gridway.cost_distance(friction, sources, moves='king', spacing=None, limit=None, *, wrap=None, elevation=None,
    max_slope=None)
gridway.CostDistance
gridway.CostDistance.distance
gridway.CostDistance.nearest
gridway.CostDistance.solves
gridway.ArgumentError
gridway.CellError
gridway.FormatError
gridway.GridwayError
gridway.LimitError
gridway.generate.KINDS
gridway.generate.maze(kind='perfect', shape=(21, 41), *, seed=0, lever=False, keys=0, solvable=True, density=None,
    loops=None)
gridway.generate.save(maze, file)
gridway.generate.text(maze)
gridway.problems.runner.solve(rows)
gridway.problems.knight.solve(start, goal, blocked=())
gridway.problems.lever.solve(rows)
"""


def test_names_and_signatures_are_the_expected_ones():
    expected = re.sub(r"\n +", " ", SIGNATURES).strip().splitlines()
    assert sorted(name + parameters(thing) for name, thing in PUBLIC.items()) == sorted(expected)


def test_the_modules_are_the_expected_ones():
    assert [name for name in gw.__all__ if inspect.ismodule(getattr(gw, name))] == ["generate"]
    assert problems.__all__ == ["knight", "lever", "runner"]


def test_completion_offers_only_public_names():
    assert [name for name in dir(gw) if name[0] != "_"] == sorted(gw.__all__)


def test_plain_attributes_are_the_expected_ones():
    moves, error = gw.Moves([(0, 1)]), gw.FormatError("ragged", 3)
    assert (moves.offsets, moves.lengths, moves.name) == (((0, 1),), (1.0,), None)
    assert (error.cause, error.line) == ("ragged", 3)


@pytest.mark.parametrize("error", [gw.ArgumentError, gw.CellError, gw.FormatError, gw.LimitError])
def test_errors_share_one_base(error):
    assert issubclass(error, gw.GridwayError) and issubclass(error, ValueError)


def test_everything_public_has_a_docstring():
    assert [name for name, thing in PUBLIC.items() if not thing.__doc__] == []
