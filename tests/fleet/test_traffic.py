import itertools
import math
import pickle
import sys
from functools import cache, partial

import numpy as np
import pytest
from budget import examples
from fleet_oracle import as_tuples, collide, least_cost, steps_from
from fleet_worlds import KINDS, fleet_ends, fleet_grid
from hypothesis import given
from hypothesis import strategies as st

import gridway as gw

OPEN = gw.Grid(walls=np.zeros((3, 3)))
MAX_TICKS = 2000  # Ticks after which an agent on these small maps counts as stuck.
REST = 30  # Ticks without a move that count as standing still.
TWO_WAY_KINDS = [kind for kind in KINDS if "lanes" not in kind]
seeds = st.integers(0, 2**32)


def grid_of(*rows):
    return gw.Grid(walls=[[mark == "#" for mark in row] for row in rows])


DEAD_ENDS = {
    "tee": grid_of(".....", "##.##", "##.##"),
    "bay": grid_of(".......", "###.###"),
    "comb": grid_of(".......", ".#.#.#.", ".#.#.#."),
    "loop with a tail": grid_of("...###", ".#....", "...###"),
    "two rooms": grid_of("..###..", "......."),
    "cross": grid_of("##.##", "##.##", ".....", "##.##", "##.##"),
}


class CheckedTraffic:
    """Traffic whose every tick is checked by the oracle."""

    def __init__(self, grid, starts, seed=0):
        self.grid, self.cells = grid, as_tuples(starts)
        self.traffic = grid.traffic(starts, seed=seed)
        self.steps_from = cache(partial(steps_from, grid))

    def step(self, goals):
        tick, before = self.traffic.tick, self.cells
        moved = self.traffic.step(goals)
        self.cells = as_tuples(moved)
        assert all(there in self.steps_from(here) for here, there in zip(before, self.cells, strict=True))
        assert not collide(self.grid, before, self.cells), f"a collision at tick {tick + 1}"
        assert self.traffic.tick == tick + 1 and as_tuples(self.traffic.cells) == self.cells
        return self.cells

    def settle(self, goals):
        """The cells on which everyone comes to rest."""
        still = 0
        for _ in range(MAX_TICKS):
            before = self.cells
            still = still + 1 if self.step(goals) == before else 0
            if still == REST:
                return self.cells
        raise AssertionError(f"still moving after {MAX_TICKS} ticks, at {self.cells}")

    def assert_ends_on(self, goals):
        goals = as_tuples(goals)
        assert any(self.step(goals) == goals for _ in range(MAX_TICKS)), f"stuck at {self.cells}"
        assert all(self.step(goals) == goals for _ in range(REST))

    def assert_nobody_starves(self, new_goal, goals_each=3):
        agents = range(len(self.cells))
        goals, reached, since = [new_goal(agent) for agent in agents], [0 for _ in agents], [0 for _ in agents]
        while min(reached) < goals_each:
            for agent, cell in enumerate(self.step(goals)):
                if cell == goals[agent]:
                    goals[agent], since[agent] = new_goal(agent), self.traffic.tick
                    reached[agent] += 1
            assert self.traffic.tick - min(since) < MAX_TICKS, (
                f"agent {np.argmin(since)} starves: {self.cells} to {goals}"
            )


def open_cells(grid):
    return as_tuples(np.argwhere(~grid.walls))


def distances_from(grid, cell):
    found, queue = {cell: 0}, [cell]
    for here in queue:
        fresh = [there for there in steps_from(grid, here) if there not in found]
        found |= dict.fromkeys(fresh, found[here] + 1)
        queue += fresh
    return found


def wander(grid, starts, random, moves=400):
    """Arrangements that the agents can reach, by moving one at a time."""
    options, history = cache(partial(steps_from, grid)), [as_tuples(starts)]
    for agent, choice in zip(random.integers(len(starts), size=moves), random.random(moves), strict=True):
        cells = list(history[-1])
        cells[agent] = options(cells[agent])[int(choice * len(options(cells[agent])))]
        if len(set(cells)) == len(cells):
            history.append(cells)
    return history


def has_plan(grid, starts, goals):
    try:
        return grid.fleet(starts, goals, improve=0, timeout=0.1) is not None
    except gw.LimitError:
        return False


@pytest.mark.parametrize("kind", KINDS)
@examples(10)
@given(seeds, st.sampled_from([2, 3, 7]), st.sampled_from([0.2, 0.6, 0.9, 1]), st.sampled_from([0, 0.1, 1]))
def test_nobody_collides_however_often_goals_change(kind, seed, side, density, change):
    random = np.random.default_rng(seed)
    grid = fleet_grid(kind, random, side)
    floor = np.argwhere(~grid.walls)
    starts = random.permutation(floor)[: math.ceil(density * len(floor))]
    traffic, twin, goals = (
        CheckedTraffic(grid, starts, seed),
        grid.traffic(starts, seed=seed),
        random.choice(floor, len(starts)),
    )
    for _ in range(25):
        assert traffic.step(goals) == as_tuples(twin.step(goals))
        goals = np.where(random.random((len(goals), 1)) < change, random.choice(floor, len(goals)), goals)


@pytest.mark.parametrize("moves", ["orthogonal", "king", "knight"])
@pytest.mark.parametrize("shape", [(1, 1), (1, 2), (2, 1), (2, 2), (1, 3), (2, 3), (3, 3)])
def test_tiny_wrapped_grids(shape, moves):
    grid, random = gw.Grid(walls=np.zeros(shape), moves=moves, wrap=True), np.random.default_rng(0)
    for agents in range(1, math.prod(shape) + 1):
        traffic = CheckedTraffic(grid, fleet_ends(grid, random, agents)[0])
        for _ in range(20):
            traffic.step(fleet_ends(grid, random, agents)[1])


def test_the_seed_and_the_goals_alone_decide_the_moves():
    grid = gw.Grid(walls=np.zeros((10, 10)))
    starts, goals = fleet_ends(grid, np.random.default_rng(0), 60)

    def moves(grid, seed):
        traffic = grid.traffic(starts, seed=seed)
        return [traffic.step(goals).tolist() for _ in range(20)]

    first, other = moves(grid, 0), moves(grid, 2**70 + 1)
    grid.fleet(starts, goals, improve=0)
    assert first == moves(grid, 0) == moves(gw.Grid(walls=grid.walls), 0) != other


@pytest.mark.parametrize("kind", KINDS)
@examples(8)
@given(seeds)
def test_two_agents_arrive_where_brute_force_can(kind, seed):
    random = np.random.default_rng(seed)
    grid = fleet_grid(kind, random)
    starts, goals = fleet_ends(grid, random, 2)
    traffic = CheckedTraffic(grid, starts, seed)
    if least_cost(grid, starts, goals) is None:
        assert all(traffic.step(goals) != as_tuples(goals) for _ in range(REST))
    else:
        traffic.assert_ends_on(goals)


@pytest.mark.parametrize("kind", KINDS)
@examples(8)
@given(seeds, st.integers(3, 8))
def test_a_crowd_arrives_where_fleet_can(kind, seed, agents):
    random = np.random.default_rng(seed)
    grid = fleet_grid(kind, random, side=4)
    starts, goals = fleet_ends(grid, random, agents)
    if not has_plan(grid, starts, goals):
        goals = wander(grid, starts, random)[-1]
    CheckedTraffic(grid, starts, seed).assert_ends_on(goals)


def test_a_crowd_arrives_on_one_way_lanes():
    seed = 2821583263
    grid = fleet_grid("lanes", np.random.default_rng(seed), side=4)
    starts, goals = [(2, 4), (1, 4), (2, 2), (1, 1)], [(2, 0), (1, 2), (1, 4), (1, 0)]
    assert grid.fleet(starts, goals, improve=0) is not None
    CheckedTraffic(grid, starts, seed).assert_ends_on(goals)


@pytest.mark.parametrize("name", DEAD_ENDS)
@examples(15)
@given(seeds, st.integers(2, 6))
def test_puzzles_with_dead_ends_are_solved(name, seed, agents):
    grid, random = DEAD_ENDS[name], np.random.default_rng(seed)
    starts, goals = fleet_ends(grid, random, agents)
    if not has_plan(grid, starts, goals):
        goals = wander(grid, starts, random, moves=2000)[-1]
    CheckedTraffic(grid, starts, seed).assert_ends_on(goals)


@examples(10)
@given(seeds, st.integers(2, 10))
def test_agents_arrive_in_a_maze(seed, agents):
    grid, random = gw.generate.maze("perfect", 11, seed=seed).grid, np.random.default_rng(seed)
    starts, goals = fleet_ends(grid, random, agents)
    if not has_plan(grid, starts, goals):
        goals = wander(grid, starts, random, moves=2000)[-1]
    CheckedTraffic(grid, starts, seed).assert_ends_on(goals)


@pytest.mark.parametrize("kind", [*TWO_WAY_KINDS, *DEAD_ENDS])
@examples(5)
@given(seeds, st.integers(2, 6))
def test_nobody_starves(kind, seed, agents):
    random = np.random.default_rng(seed)
    grid = DEAD_ENDS[kind] if kind in DEAD_ENDS else fleet_grid(kind, random, side=5)
    starts, _ = fleet_ends(grid, random, agents)
    # Every move can be undone, so a cell that an agent could reach once stays within its reach.
    within_reach = [sorted(set(route)) for route in zip(*wander(grid, starts, random), strict=True)]
    CheckedTraffic(grid, starts, seed).assert_nobody_starves(
        lambda agent: within_reach[agent][random.integers(len(within_reach[agent]))]
    )


@examples(4)
@given(seeds)
def test_nobody_starves_in_a_busy_comb(seed):
    grid, random = grid_of("." * 15, *[".#" * 7 + "."] * 4), np.random.default_rng(seed)
    floor = open_cells(grid)
    traffic = CheckedTraffic(grid, fleet_ends(grid, random, 14)[0], seed)
    traffic.assert_nobody_starves(lambda agent: floor[random.integers(len(floor))])


def assert_gathered(traffic, cells, group, goal, slack):
    """One of the group is on its goal, none could step nearer, and its radius is within `slack` of the minimum."""
    distance = distances_from(traffic.grid, goal)
    assert goal in group
    for here in group:
        assert all(there in cells or distance[there] >= distance[here] for there in traffic.steps_from(here)), here
    assert max(map(distance.get, group)) <= sorted(distance.values())[len(group) - 1] + slack


@pytest.mark.parametrize("kind", TWO_WAY_KINDS)
@examples(5)
@given(seeds, st.integers(2, 12))
def test_agents_gather_around_a_shared_goal(kind, seed, agents):
    random = np.random.default_rng(seed)
    grid = fleet_grid(kind, random, side=7)
    goal = as_tuples(fleet_ends(grid, random, 1)[1])[0]
    traffic = CheckedTraffic(grid, random.permutation(list(distances_from(grid, goal)))[:agents], seed)
    cells = traffic.settle(goal)
    assert_gathered(traffic, cells, cells, goal, slack=math.inf)


@pytest.mark.parametrize("beside", [(0, 1), (1, 0), (1, 2), (2, 1)])
def test_an_agent_beside_a_shared_goal_does_not_move_to_another_side(beside):
    traffic = CheckedTraffic(OPEN, [(1, 1), beside])
    assert all(traffic.step((1, 1)) == [(1, 1), beside] for _ in range(REST))


def test_a_group_leaves_no_gap_in_a_narrow_place():
    starts = [(4, 0), (0, 0), (5, 2), (0, 1), (5, 1), (4, 1), (1, 0), (4, 2), (2, 1), (2, 2), (2, 0)]
    traffic = CheckedTraffic(grid_of("..#", "...", "...", "##.", "...", "#.."), starts, seed=2425056578)
    cells = traffic.settle((3, 2))
    assert_gathered(traffic, cells, cells, (3, 2), slack=2)


def test_a_group_of_kings_leaves_no_gap():
    grid = gw.Grid(walls=grid_of(".....#..", "........").walls, moves="king")
    traffic = CheckedTraffic(grid, [(1, 1), (0, 6), (1, 3), (1, 5), (1, 2), (1, 0)], seed=930467135)
    cells = traffic.settle((1, 5))
    assert_gathered(traffic, cells, cells, (1, 5), slack=2)


@pytest.mark.parametrize("moves", ["orthogonal", "king", "hex"])
def test_a_crowd_from_one_side_surrounds_its_goal(moves):
    grid = gw.Grid(walls=np.zeros((15, 30)), moves=moves)
    traffic = CheckedTraffic(grid, list(itertools.product(range(5, 10), range(8))))
    cells = traffic.settle((7, 22))
    assert_gathered(traffic, cells, cells, (7, 22), slack=2)


@examples(10)
@given(seeds)
def test_several_groups_gather(seed):
    grid, places = gw.Grid(walls=np.zeros((16, 16))), [(3, 3), (3, 12), (12, 8)]
    traffic = CheckedTraffic(grid, fleet_ends(grid, np.random.default_rng(seed), 30)[0], seed)
    cells = traffic.settle(places * 10)
    for first, goal in enumerate(places):
        assert_gathered(traffic, cells, cells[first::3], goal, slack=2)


def with_busy_agent(grid, starts, goals):
    """A function that steps these agents, and one more on an island, whose goal changes at every tick."""
    walls = np.pad(grid.walls, [(0, 2), (0, 0)], constant_values=True)
    walls[-1, :3], row = False, len(walls) - 1
    traffic = CheckedTraffic(gw.Grid(walls=walls), [*as_tuples(starts), (row, 0)])
    return lambda: traffic.step([*as_tuples(goals), (row, traffic.traffic.tick % 2 * 2)])[:-1]


@pytest.mark.parametrize(("groups", "size", "spacing"), [(4, 12, 2), (16, 2, 1)])
def test_groups_side_by_side_stand_still_while_another_goal_keeps_changing(groups, size, spacing):
    grid = gw.Grid(walls=np.zeros((12, 12)))
    places = list(itertools.product(range(4, 4 + math.isqrt(groups) * spacing, spacing), repeat=2))
    step = with_busy_agent(grid, fleet_ends(grid, np.random.default_rng(0), groups * size)[0], places * size)
    history = [step() for _ in range(400)]
    assert all(cells == history[-1] for cells in history[-REST:])
    assert all(goal in history[-1][first::groups] for first, goal in enumerate(places))


def test_a_livelock_ends_while_another_goal_keeps_changing():
    grid, random = gw.generate.maze("perfect", 11, seed=7).grid, np.random.default_rng(7)
    starts, goals = (random.permutation(open_cells(grid))[:8] for _ in range(2))
    step = with_busy_agent(grid, starts, goals)
    assert any(step() == as_tuples(goals) for _ in range(MAX_TICKS))


def test_parked_agents_give_way_in_aisles():
    walls = np.zeros((13, 67), bool)
    walls[1::2] = np.arange(67) % 11 > 0
    grid, random = gw.Grid(walls=walls), np.random.default_rng(0)
    floor = as_tuples(random.permutation(open_cells(grid)))
    traffic, goals, reached = grid.traffic(floor[:140]), floor[:70] + floor[140:210], 0
    for _ in range(300):
        for agent, cell in enumerate(as_tuples(traffic.step(goals))):
            if agent >= 70 and cell == goals[agent]:
                goals[agent], reached = floor[random.integers(70, len(floor))], reached + 1
    assert reached > 250  # It is about 100 if they push back.


def test_a_group_queues_in_a_corridor():
    traffic = CheckedTraffic(grid_of("." * 12), [(0, 0), (0, 2), (0, 3), (0, 7)])
    assert traffic.settle((0, 11)) == [(0, 8), (0, 9), (0, 10), (0, 11)]


@examples(10)
@given(seeds)
def test_two_groups_change_rooms_through_a_corridor(seed):
    grid, places = grid_of("...#####...", "...........", "...#####..."), [(1, 10), (1, 0)]
    traffic = CheckedTraffic(grid, [(row, col) for row in range(3) for col in (1, 9)], seed)
    cells = traffic.settle(places * 3)
    for first, goal in enumerate(places):
        assert_gathered(traffic, cells, cells[first::2], goal, slack=2)


@examples(10)
@given(seeds)
def test_a_gathered_group_lets_another_agent_through(seed):
    grid = grid_of("...###...", ".........", "...###...")
    traffic = CheckedTraffic(grid, [(1, 0), (1, 3), (1, 4), (1, 5)], seed)
    traffic.settle([(1, 0), *[(1, 4)] * 3])
    cells = traffic.settle([(1, 8), *[(1, 4)] * 3])
    assert cells[0] == (1, 8) and (1, 4) in cells


def test_an_agent_with_an_unreachable_goal_stands_still():
    traffic = CheckedTraffic(grid_of("...#.", "...#."), [(0, 1)])
    assert all(traffic.step((0, 4)) == [(0, 1)] for _ in range(REST))
    traffic.assert_ends_on([(1, 0)])


def test_a_goal_behind_a_one_way_lane_is_unreachable():
    eastward = np.broadcast_to([np.inf, 1, np.inf, np.inf], (1, 4, 4))
    traffic = CheckedTraffic(gw.Grid(walls=np.zeros((1, 4)), move_costs=eastward), [(0, 0), (0, 2)])
    assert traffic.settle([(0, 2), (0, 0)]) == [(0, 2), (0, 3)]


@pytest.mark.parametrize("idle", [[(1, 4)], [(1, 6)], [(1, 5), (1, 6)], [(1, 3), (1, 4), (1, 5), (1, 6)]])
@examples(5)
@given(seeds)
def test_agents_with_unreachable_goals_leave_a_dead_end_to_its_owner(idle, seed):
    traffic = CheckedTraffic(grid_of("...#####.", ".......#.", "...#####."), [(1, 0), *idle], seed)
    assert traffic.settle([(1, 6), *[(0, 8)] * len(idle)])[0] == (1, 6)


def test_no_agents():
    traffic = OPEN.traffic([])
    assert traffic.step([]).shape == traffic.step((1, 1)).shape == traffic.cells.shape == (0, 2)
    assert traffic.tick == 2


def test_a_full_grid_can_only_rotate():
    ring = [(0, 0), (0, 1), (1, 1), (1, 0)]
    CheckedTraffic(grid_of("..", ".."), ring).assert_ends_on(ring[2:] + ring[:2])
    line = [(0, 0), (0, 1), (0, 2)]
    assert CheckedTraffic(grid_of("..."), line).settle(line[::-1]) == line


def test_arrays_are_not_shared_with_the_caller():
    starts, goals = np.array([(0, 0)]), np.array([(0, 2)])
    traffic = OPEN.traffic(starts)
    starts[:] = 2
    assert isinstance(traffic, gw.Traffic) and (traffic.tick, traffic.cells.tolist()) == (0, [[0, 0]])
    first = traffic.step(goals)
    goals[:] = 0
    assert (traffic.step(goals).tolist(), first.tolist()) == ([[0, 0]], [[0, 1]])


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"moves": "octile"}, "octile moves"),
        ({"costs": [[1, 2], [1, 1]]}, "costs run from 1 to 2"),
        ({"move_costs": np.arange(16).reshape(2, 2, 4)}, "move_costs"),
        ({"portals": [((0, 0), (1, 1), 1)]}, "portals"),
        ({"spacing": (1, 2)}, "spacing"),
    ],
)
def test_uneven_steps_are_refused_by_name(options, named):
    with pytest.raises(gw.ArgumentError, match=f"traffic .*{named}"):
        gw.Grid(walls=np.zeros((2, 2)), **options).traffic([(0, 0)])


@pytest.mark.parametrize(
    ("starts", "seed", "message"),
    [
        ([(0, 0), (0, 0)], 0, r"agents 0 and 1 have the same start, \(0, 0\)"),
        ([(3, 3)], 0, "outside"),
        ([(0, 1)], 0, "wall"),
        ([(0, 0)], 0.5, "seed"),
    ],
)
def test_bad_starts_and_seeds(starts, seed, message):
    with pytest.raises(gw.GridwayError, match=message):
        grid_of(".#", "..").traffic(starts, seed=seed)


@pytest.mark.parametrize(
    "bad",
    [None, "goal", [], [(0, 0)] * 3, [(0, 0, 0)] * 4, *([(1, 1)] * 3 + [last] for last in [(3, 0), (-1, 0), (0.5, 0)])],
)
def test_a_failed_step_changes_nothing(bad):
    starts = [(0, 0), (0, 2), (2, 0), (2, 2)]
    traffic, twin = CheckedTraffic(OPEN, starts), CheckedTraffic(OPEN, starts)
    for tick in range(8):
        with pytest.raises(gw.GridwayError):
            traffic.traffic.step(bad)
        assert traffic.traffic.tick == tick
        assert traffic.step(starts[::-1]) == twin.step(starts[::-1])


CONTROLLER_FILES = ("controller.py", "deadlocks.py", "groups.py", "priorities.py")


def is_interrupted(call, lines):
    """Raise KeyboardInterrupt at that line of the controller's work, if it runs that many."""
    counter, tracer = itertools.count(), sys.gettrace()

    def trace(frame, event, _):
        if event == "line" and frame.f_code.co_filename.endswith(CONTROLLER_FILES) and next(counter) == lines:
            raise KeyboardInterrupt
        return trace

    sys.settrace(trace)
    try:
        call()
    except KeyboardInterrupt:
        return True
    finally:
        sys.settrace(tracer)
    return False


def test_an_interrupted_step_moves_nobody_and_its_goals_are_forgotten():
    starts, goals = [(0, 0), (0, 4), (2, 2)], [(0, 4), (0, 0), (2, 2)]
    for lines in itertools.count():
        traffic = CheckedTraffic(DEAD_ENDS["tee"], starts)
        cells = traffic.step(goals)
        if not is_interrupted(partial(traffic.traffic.step, [(1, 2), (0, 1), (0, 3)]), lines):
            break
        assert as_tuples(traffic.traffic.cells) == cells
        traffic.assert_ends_on(goals)
    assert lines > 20


def test_a_traffic_says_why_it_cannot_be_pickled():
    with pytest.raises(gw.ArgumentError, match="store its cells"):
        pickle.dumps(OPEN.traffic([(0, 0)]))


def test_agents_on_a_large_map_keep_only_the_distances_near_their_routes():
    walls = np.zeros((150, 150), bool)
    walls[10:-10:20, 5:] = walls[20:-10:20, :-5] = True
    grid, starts = gw.Grid(walls=walls), [(row, col) for row in range(3) for col in range(20)]
    traffic = CheckedTraffic(grid, starts)
    traffic.assert_ends_on([(row + 4, col + 3) for row, col in starts])
    traffic.assert_ends_on([(row + 24, col + 30) for row, col in starts])
