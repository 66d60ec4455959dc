"""`gridway fleet`: its figures, its pictures and its messages."""

import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from fleet_oracle import checked_cost, least_cost
from processes import on_terminal

import gridway as gw
from gridway.cli.app import app

# A corridor with a bay, and apart from it a closed room and a corridor with none.
ROWS = ["....@.", "@.@@@@", "@@@..."]
WALLS = [[letter == "@" for letter in row] for row in ROWS]
EAST, WEST = "0 0 3 0", "3 0 0 0"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("yard.map").write_text("type octile\nheight 3\nwidth 6\nmap\n" + "\n".join(ROWS))


def write(*agents):
    Path("yard.scen").write_text("version 1\n" + "".join(f"0 maps/yard.map 6 3 {ends} 1\n" for ends in agents))


def fleet(agents, *flags):
    write(*agents)
    result = CliRunner().invoke(app, ["fleet", "yard.scen", *flags], catch_exceptions=False)
    return result.exit_code, result.stdout, result.stderr


def test_the_first_rows_are_the_agents():
    status, out, err = fleet([EAST, WEST], "--agents", "1")
    assert (status, err) == (0, "")
    assert out.startswith("cost 3, lower bound 3: optimal\n1 agent arrives within 3 ticks; planned in ")


def test_a_gap_is_rounded_up(monkeypatch):
    plan = gw.Grid(walls=WALLS).fleet([(0, 0), (0, 3)], [(0, 3), (0, 0)], improve=0.05)
    monkeypatch.setattr(gw.Grid, "fleet", lambda *_, **__: gw.Plan(plan.cells, 6))
    assert fleet([EAST, WEST])[1].startswith("cost 8, lower bound 6: not proved optimal, at most 33.4% above the best")


@pytest.mark.parametrize("moves", ["orthogonal", "king", "hex"])
def test_json_holds_a_valid_plan(moves):
    status, out, _ = fleet([EAST, WEST], "--json", "--moves", moves, "--improve", "0", "--seed", "3")
    result, grid, starts = json.loads(out), gw.Grid(walls=WALLS, moves=moves), [(0, 0), (0, 3)]
    assert (status, result["file"], result["agents"], result["reason"]) == (0, "yard.scen", 2, None)
    assert result["cost"] == checked_cost(grid, starts, starts[::-1], result["cells"])
    assert result["lower_bound"] <= least_cost(grid, starts, starts[::-1]) <= result["cost"]
    assert result["optimal"] is (result["cost"] == result["lower_bound"])
    assert result["makespan"] == len(result["cells"][0]) - 1
    assert result["cells"] == grid.fleet(starts, starts[::-1], improve=0, seed=3).cells.tolist()


@pytest.mark.parametrize(
    ("agents", "reason"),
    [
        ([EAST, "1 0 5 0"], "the agent on line 3 has no route from x=1, y=0 to x=5, y=0"),
        (["3 2 5 2", "5 2 3 2"], "each agent has a route, but they cannot get past one another"),
    ],
)
def test_no_plan_exits_with_1(agents, reason):
    assert fleet(agents, "--out", "plan.png") == (1, f"no plan: {reason}\n", "")
    assert not Path("plan.png").exists()
    result = json.loads(fleet(agents, "--json")[1])
    assert (result["reason"], result["cost"], result["cells"]) == (reason, None, None)


@pytest.mark.parametrize(
    ("agents", "flags", "message"),
    [
        ([EAST], "--agents 2", "yard.scen: --agents 2 is more than the scenario's 1 row"),
        ([EAST], "--agents 0", "--agents"),
        ([EAST, "0 0 1 0"], "", "yard.scen: line 3: the start x=0, y=0 is also that of line 2"),
        ([EAST, WEST, "1 0 3 0"], "", "that of line 2, and agents cannot share one; --agents 2 stops before this row"),
        (["0 0 4 0"], "", "line 2: the goal x=4, y=0 is on a wall"),
        ([EAST], "--improve soon", "--improve takes a number"),
        ([EAST], "--timeout -1", "--timeout"),
        ([EAST], "--map other.map", "other.map: No such file"),
        ([EAST], "--out plan.txt", "--out takes a name that ends in .png, .svg, .gif or .html"),
        ([EAST], "--out nowhere/plan.png", "the folder nowhere, which does not exist"),
    ],
)
def test_bad_input(agents, flags, message):
    status, out, err = fleet(agents, *flags.split())
    assert (status, out, err.count("\n")) == (2, "", 1) and message in err


def test_unequal_steps_are_refused():
    Path("yard.map").write_text("type octile\nheight 3\nwidth 6\nmap\n" + "......\n" * 3)
    status, _, err = fleet([EAST], "--moves", "octile")
    assert status == 2 and "steps all cost the same" in err


def test_rows_on_two_maps_are_refused():
    Path("other.map").write_text(Path("yard.map").read_text())
    Path("two.scen").write_text(f"version 1\n0 yard.map 6 3 {EAST} 3\n0 other.map 6 3 {WEST} 3\n")
    result = CliRunner().invoke(app, ["fleet", "two.scen"])
    assert result.exit_code == 2 and "line 3: a fleet moves on one map" in result.stderr


def test_out_draws_but_never_over_the_map():
    assert fleet([EAST], "--out", "plan.SVG")[0] == 0
    assert "1 agent, cost 3, optimal" in Path("plan.SVG").read_text()
    os.link("yard.map", "yard.png")
    assert "would overwrite the input" in fleet([EAST], "--out", "yard.png")[2]


def test_a_terminal_gets_progress_on_stderr_alone():
    write(EAST, WEST)
    drawn, printed = on_terminal("stderr", "fleet", "yard.scen", "--json", "--improve", "0.05")
    assert json.loads(printed)["agents"] == 2
    assert "searching for a first plan for 2 agents" in drawn


@pytest.mark.parametrize(("corners", "cost"), [("never", 2), ("one", 1)])
def test_corners(corners, cost):
    assert fleet(["0 0 1 1"], "--moves", "king", "--corners", corners)[1].startswith(f"cost {cost},")
