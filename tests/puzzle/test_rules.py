"""Small puzzles with known answers: each rule, each role of a legend, the events, and the reasons for no route."""

import itertools
import math
import pickle

import numpy as np
import pytest

import gridway as gw
from gridway import Legend
from gridway.render.output.terminal import text_lines

KEYS = Legend(keys="ab", doors="AB")
ARROWS = Legend(arrows="^>v<")
FIRE = Legend(fire="*")
INF = math.inf


def parse(text, legend=None, **rules):
    return gw.Maze.parse(text.split("/"), legend, **rules)


def cost(maze):
    path = maze.solve()
    return None if path is None else path.cost


@pytest.mark.parametrize(
    ("text", "legend", "rules", "expected"),
    [
        ("a.S.AE", KEYS, {}, 7),
        ("S#.#E", None, {"breaks": 1}, None),
        ("S#.#E", None, {"breaks": 2}, 4),
        ("S..#/..../#..E", None, {"turn_cost": 1}, 7),
        ("LS...L.E", None, {}, 6),  # The nearest lever is not the best.
        ("S.AaE", KEYS, {}, None),
        ("SAE", KEYS, {"breaks": 9}, None),
        ("S.E", None, {"turn_cost": 1, "facing": (0, -1)}, 4),
        ("S.E", None, {"turn_cost": 3, "facing": (1, 0), "moves": "hex"}, 4),
        ("SEL", None, {}, 3),
        ("SEL", None, {"exits": None}, 2),
        ("S..", None, {"exits": None}, 0),
        ("S..", None, {}, None),
        ("S...E.S.E", None, {}, 2),
        ("S.E", None, {"deadlines": [[INF, INF, 2]]}, None),
        ("S.E", None, {"deadlines": [[INF, INF, 2 + 1e-10]]}, None),
        ("S.E", None, {"deadlines": [[INF, INF, 2.001]]}, 2),
        ("SA/.E", KEYS, {"moves": "octile"}, 2),
        ("S#/#E", None, {"moves": "octile", "breaks": 1}, 2),
        ("S../..A/Ea.", KEYS, {"moves": "knight"}, 4),
        # The roles of a legend.
        ("@%>/___", Legend(start="@", exit=">", wall="%", floor="_"), {}, 4),
        ("S.X", Legend(exit="X"), {}, 2),
        ("S1E/000", Legend(wall="1"), {}, 4),
        ("S0E/111", Legend(floor="1"), {}, 4),
        ("2S1E", Legend(via="12"), {}, 6),
        ("L1SE", Legend(via="1"), {}, 5),
        ("S1E", Legend(via="12"), {}, None),
        ("c.S.c.E", Legend(collect="c"), {}, 8),
        ("bAS.a", Legend(keys="ab", doors="AB", collect="ab"), {"exits": None}, 6),
        ("kS.ABE", Legend(keys="kk", doors="AB"), {}, 6),
        ("Sp#pE", Legend(portals="p"), {}, 3),
        ("Ep#pS", Legend(portals="p", portal_cost=0.5), {}, 2.5),
        ("SpE#p", Legend(portals="p"), {}, 2),
        ("Sp#p/###E", Legend(portals="p"), {"turn_cost": 10}, 13),
        ("S9E/111", Legend(costs="digits"), {}, 4),
        ("S0~E", Legend(costs={"0": 0, "~": 2.5}), {}, 3.5),
        ("S~E", Legend(costs={"~": INF}), {"breaks": 1}, 2),
        ("S#E", Legend(wall="#", costs={"#": 5}), {"breaks": 1}, 6),
        ("S#E", Legend(costs={"#": 5}), {}, 6),
        ("S>E", ARROWS, {}, 2),
        ("S<E", ARROWS, {"breaks": 1}, None),
        ("S/v/E", ARROWS, {}, 2),
        ("S/^/E", ARROWS, {}, None),
        ("S>#/##E", ARROWS, {"moves": "king"}, 2),
        ("Sv#/#E#", ARROWS, {"moves": "hex"}, 2),
        ("*.S.E", FIRE, {}, 2),
        ("S.E.*", FIRE, {}, None),
        ("S.E..*", FIRE, {}, 2),
        ("S.E#*", FIRE, {}, 2),
        ("*.S.E", FIRE, {"wrap": True}, None),
        ("S#E/#*#", FIRE, {"breaks": 1}, None),
        ("S#E/###/#*#", FIRE, {"breaks": 1}, 2),
        ("S.E.*", Legend(fire="*", costs={"*": INF}), {}, None),
    ],
)
def test_cost(text, legend, rules, expected):
    assert cost(parse(text, legend, **rules)) == expected


@pytest.mark.parametrize(
    ("wrap", "expected"),
    [(False, [[0, 1, 2, INF, INF], [1, 2, 3, INF, INF]]), (True, [[0, 1, 2, 2, 1], [1, 2, 3, 3, 2]])],
)
def test_walls_burn_but_do_not_spread_the_fire(wrap, expected):
    assert parse("*.#.E/#S#..", FIRE, wrap=wrap).deadlines.tolist() == expected


def test_events_list_what_happened():
    path = parse("Sa1Acp##p#LE", Legend(keys="a", doors="A", via="1", collect="c", portals="p"), breaks=1).solve()
    assert path.events == (
        (1, "key", (0, 1), "a"),
        (2, "stop", (0, 2), "1"),
        (3, "door", (0, 3), "a"),
        (4, "collect", (0, 4), None),
        (6, "portal", (0, 8), None),
        (7, "break", (0, 9), None),
        (8, "stop", (0, 10), "2"),
    )


def test_a_wall_is_broken_each_time_but_a_door_is_reported_once():
    path = parse("ESaA#L", KEYS, breaks=2).solve()
    assert [event[:2] for event in path.events] == [(1, "key"), (2, "door"), (3, "break"), (4, "stop"), (5, "break")]


BEHIND = "The exit at (0, 4) is behind door 'a' at (0, 3), "


@pytest.mark.parametrize(
    ("text", "legend", "rules", "reason"),
    [
        ("S.E", None, {}, None),
        ("..E", None, {}, "The maze has no start."),
        ("S..", None, {}, "The maze has no exit."),
        ("S#E", None, {}, "The exit at (0, 2) cannot be reached from the start."),
        ("S##E", None, {"breaks": 1}, "The exit at (0, 3) cannot be reached from the start with 1 break."),
        ("SE#L", None, {}, "The lever at (0, 3) cannot be reached from the start."),
        ("S1E#L", Legend(via="1"), {}, "The lever at (0, 4) cannot be reached from the start."),
        ("SE#1", Legend(via="1"), {}, "Stop 1 at (0, 3) cannot be reached from the start."),
        ("SE#.", None, {"via": [(0, 3)]}, "Stop 1 at (0, 3) cannot be reached from the start."),
        ("S1E", Legend(via="12"), {}, "The maze has no cell for stop 2."),
        ("ScE#c", Legend(collect="c"), {}, "The cell to collect at (0, 4) cannot be reached from the start."),
        ("S..AE", KEYS, {}, BEHIND + "which has no key."),
        ("a#SAE", KEYS, {}, BEHIND + "whose key at (0, 0) cannot be reached."),
        ("S..AEa", KEYS, {}, BEHIND + "whose key at (0, 5) lies behind its own door."),
        ("aBSAE", KEYS, {}, BEHIND + "whose key at (0, 0) lies behind door 'b', which stays locked."),
        ("ES>L", ARROWS, {}, "The exit at (0, 0) cannot be reached from the lever."),
        ("S.E.*", FIRE, {}, "The fire cuts off every route."),
        ("S.E", FIRE, {"deadlines": [[1, 1, 1]]}, "Every route misses a deadline."),
        ("S.E", None, {"deadlines": [[0, 9, 9]]}, "The start's deadline has already passed."),
        (
            "a#SAE",
            KEYS,
            {"breaks": 1},
            "Everything can be reached on its own, but no single route does it all with 1 break.",
        ),
    ],
)
def test_reason(text, legend, rules, reason):
    assert parse(text, legend, **rules).why_unsolvable() == reason


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        *[({"breaks": bad}, "breaks must be a whole") for bad in (-1, 1.5, True, "1", None)],
        *[({"turn_cost": bad}, "turn_cost must be") for bad in (-1, math.nan, INF, "1")],
        *[
            ({"facing": bad}, "facing must be an offset")
            for bad in [(0, 0), (1,), (0.5, 1), "E", {0, 1}, {0: 1, 1: 0}, b"\0\1", (True, False), np.array(1)]
        ],
        ({"facing": itertools.count()}, "facing must be an offset"),
        ({"deadlines": [[1, 2]]}, "each of the 1×4 cells"),
        ({"deadlines": np.ones((1, 4), bool)}, "each of the 1×4 cells"),
        ({"deadlines": [[1, math.nan, 1, 1]]}, r"NaN at \(0, 1\)"),
        ({"keys": [(0, 1)]}, "keys must map names"),
        ({"doors": {1: (0, 1)}}, "doors must map names"),
        ({"keys": {"a": (0, 3)}}, r"key 'a' \(0, 3\) is on a wall"),
        ({"collect": [(1, 0)]}, "swapping them"),
        ({"via": (0, 1)}, "one item per stop"),
        ({"start": (0, -1)}, "negative"),
        ({"exits": (0, 3)}, "on a wall"),
        ({"moves": "queen"}, "queen"),
        ({"brakes": 1}, "takes no 'brakes'"),
        ({"grid": [[0]]}, "(?i)grid"),
    ],
)
def test_bad_rule(rules, message):
    with pytest.raises(gw.GridwayError, match=message):
        parse("S.E#", **rules)
    with pytest.raises(gw.GridwayError, match=message):
        parse("S.E#").replace(**rules)


@pytest.mark.parametrize(
    ("roles", "message"),
    [
        ({"wall": 1}, "string of characters"),
        ({"wall": "a", "keys": "a"}, "both wall and keys"),
        ({"keys": "ab", "doors": "A"}, "paired"),
        ({"keys": "ab", "doors": "AA"}, "repeats"),
        ({"arrows": "<>"}, "four characters"),
        ({"portal_cost": -1}, "portal_cost"),
        ({"costs": "numbers"}, "'digits' or a cost"),
        ({"costs": {"ab": 1}}, "'digits' or a cost"),
        ({"costs": {"a": -1}}, "the cost of 'a'"),
    ],
)
def test_bad_legend(roles, message):
    with pytest.raises(gw.ArgumentError, match=message):
        Legend(**roles)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gw.Maze("S.E", (0, 0), (0, 2)), "needs a Grid"),
        (lambda: parse("S.E", {"wall": "1"}), "must be a Legend"),
        (lambda: parse("S.E", grid=parse("S#E").grid), "the text gives the grid"),
        (lambda: parse("S../.pE", Legend(portals="p")), "line 2: portal 'p' needs two ends, but has 1"),
        (lambda: parse("..E").solve(), "no start"),
        (lambda: parse("S.E").solve(max_states=0), "max_states"),
        (lambda: parse("S#E").why_unsolvable(max_states="many"), "max_states"),
    ],
)
def test_bad_call(call, message):
    with pytest.raises(gw.GridwayError, match=message):
        call()


def test_replace_keeps_the_rest_and_the_original():
    maze = parse("a#S.AE", KEYS)
    changed = maze.replace(breaks=2)
    assert [cost(maze), cost(changed), cost(changed.replace(turn_cost=1))] == [None, 7, 9]
    assert cost(changed.replace(wrap=True)) == 3


def test_replace_reads_arrows_and_fire_again():
    assert cost(parse("S>#/##E", ARROWS).replace(moves="king")) == 2
    assert cost(parse("*.S.E", FIRE).replace(wrap=True)) is None
    assert cost(parse("*.S.E", FIRE).replace(deadlines=None).replace(wrap=True)) == 2


def test_replace_changes_the_moves_of_a_grid():
    maze = gw.Maze(gw.Grid(costs=[[1, 9], [9, 2]]), (0, 0), (1, 1))
    assert [cost(maze), cost(maze.replace(moves="king"))] == [11, 2]


def test_a_replaced_grid_is_not_drawn_from_the_old_text():
    maze = parse("S.E")
    (line,) = text_lines(maze.replace(grid=maze.grid.edit(block=(0, 1))), None)
    assert "".join(text for text, _ in line) == "S#E"


def test_a_maze_owns_its_data():
    deadlines, key = np.full((1, 4), 9.0), np.array([[0, 0]])
    maze = parse(".S.E", keys={"a": key}, doors={"a": (0, 2)}, deadlines=deadlines)
    deadlines[:], key[:] = 0, (0, 3)
    maze.keys["a"][:] = (0, 3)
    assert cost(maze) == 4
    assert not maze.deadlines.flags.writeable


def test_pickle():
    legend = Legend(keys="a", doors="A", portals="p", fire="*", costs={"~": 2})
    maze = parse("aS~Ap#pE#*", legend, turn_cost=0.5, facing=(0, 1))
    path = maze.solve()
    legend_copy, copy, path_copy = pickle.loads(pickle.dumps((legend, maze, path)))
    assert (legend_copy, hash(legend_copy)) == (legend, hash(legend))
    assert path.cost == 10
    assert copy.solve() == path_copy == path
    assert copy.replace(wrap=True).solve() == maze.replace(wrap=True).solve()


def test_repr():
    assert repr(parse("aSALE", KEYS, turn_cost=2)) == "Maze(1×5, stops=1, doors=1, turn_cost=2)"
    assert repr(parse("SE", breaks=10**400)).startswith("Maze(1×2, breaks=1000")
