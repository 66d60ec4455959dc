"""`gridway solve` with rules: the legend, the flags, the events and the picture."""

import json
import re
import shlex

import pytest
from click.testing import CliRunner
from processes import on_terminal

from gridway.cli.app import app

EVERYTHING = "S.a.A.*.P#P.1#.E#F"
EVERY_ROLE = (
    "--legend key=a --legend door=A --legend collect=* --legend portal=P --legend via=1 --legend fire=F --breaks 1"
)


@pytest.fixture
def solve(tmp_path, monkeypatch):
    """Runs the command on a maze whose rows are separated by /."""
    monkeypatch.chdir(tmp_path)

    def run(rows, flags):
        (tmp_path / "maze.txt").write_text(rows.replace("/", "\n"), encoding="utf-8")
        runner = CliRunner(env={"COLUMNS": "80", "LINES": "20", "HOME": "/home/me", "USERPROFILE": "/home/me"})
        result = runner.invoke(app, ["solve", "maze.txt", *shlex.split(flags)], catch_exceptions=False)
        return result.exit_code, result.stdout, result.stderr

    return run


@pytest.mark.parametrize(
    ("rows", "flags", "cost"),
    [
        ("a.S.AE", "--legend keys=a --legend doors=A", 7),
        ("a.S.AE", "--legend keys=a,doors=A", 7),
        ("S#/.E", "--moves king --corners never", 2),
        ("S#/.E", "--moves king --corners One", 1),
        ("+-+-+-+/|S|   |/+ + + +/|   |E|/+-+-+-+", "--portal 0,1:0,2:0", 4),
        ("a.S.AE", "--legend 'Keys=a, b; doors=A, B'", 7),
        ("S1E/000", "--legend 'wall=1 floor=0'", 4),
        ("S,2,1,E/0,0,0,0", "--legend wall=1,2", 5),
        ("1.S.2.E", "--legend via=1,2", 8),
        ("S,E/.../...", "--legend wall=#,", 4),
        ("S E/...", "--legend wall=space", 4),
        ("P.S#PE", "--legend portal=P,portal-cost=0", 3),
        ("c.SCE", "--legend Key=a-c --legend DOOR=A-C", 6),
        ("S+E/...", "--legend walls=+-|", 4),
        ("@.$", "--legend starts=@ --legend goal=$", 2),
        ("1S2E", "--legend stops=1-2", 4),
        ("1S2E", "--legend via=2-1", 6),
        ("*S.*", "--legend collect=* --no-exit", 4),
        ("SP#PE", "--legend portal=P", 3),
        ("SP#PE", "--legend portals=P --legend portal-cost=0.5", 2.5),
        ("S<E/...", "--legend arrows=^>v<", 4),
        ("E.S.F", "--legend fire=F", 2),
        ("S..E.F", "--legend fire=F", None),
        ("S70E", "--legend costs=digits", 8),
        ("S~E", "--legend cost=~:5", 6),
        ("S~E", "--legend cost=/home/me:5", 6),  # What Bash makes of the one above.
        ("S~^:E", "--legend cost=~^:5,::2", 13),
        ("S~E", "--legend cost=~:inf", None),
        ("S72E", "--legend cost=7:20 --legend cost=digits", 23),
        ("..S.E", "--via 0,0 --via 0,3 --via 0,1", 10),
        (".S...E", "--via 0,0/0,4", 4),
        ("L.S.E", "--via 0,3", 2),
        ("..S.E", "--collect 0,3 --collect 0,0", 6),
        ("..S.E", "--via 0,1 --no-exit", 1),
        ("..S..E", "--key red=0,0 --door red=0,4", 7),
        ("..S..E", "--key red=0,0 --key red=0,3 --door red=0,4", 3),
        ("a.SA..E", "--legend key=a --legend door=A --key b=0,4 --door b=0,5", 8),
        ("a.SA..E", "--legend key=a --legend door=A --key a=0,1", 6),
        ("S#E", "--portal 0,2:0,0", 1),
        ("S#E", "--portal 0,0=0,2:7", 7),
        ("S#E", "--portal 0,0:0,2 --legend portal_cost=3", 3),
        ("S#E", "--one-way-portal 0,0:0,2", 1),
        ("S#E", "--one-way-portal 0,2:0,0", None),
        ("SP#P5#E", "--legend portal=P --legend costs=digits --portal 0,4:0,6", 8),
        ("S<.#E", "--legend arrows=^>v< --portal 0,2:0,4", None),
        ("S#.#E", "--breaks 1", None),
        ("S#.#E", "--breaks 2", 4),
        ("S..#/..../#..E", "--turn-cost 1", 7),
        ("S.E", "--turn-cost 1 --facing right", 2),
        ("S.E", "--turn-cost 1 --facing North-East", 2.5),
        ("S.E", "--turn-cost 1 --facing -1,0", 3),
        ("S.E", "--turn-cost 1 --facing w", 4),
        ("S.E", "--turn-cost 3 --facing north --moves hex", 5),
        ("S.E", "--turn-cost 3 --facing ne --moves hex", 4),
        ("S.E", "--deadline 2", None),
        ("S.E", "--deadline 3", 2),
        ("S.E/...", "--deadline 0,1=1", 4),
        ("S.E/...", "--deadline 0,1=1 --deadline 4", None),
        ("S..E.F", "--legend fire=F --deadline 99", None),
        ("S../.../..E", "--wrap", 2),
        ("S.../..../...E", "--wrap-axis rows", 4),
        ("S.../..../...E", "--wrap-axis cols", 3),
        ("S.../...E", "--moves 3,1", 1),
        ("S#E", "--breaks 1 --max-states 5e7", 2),
    ],
)
def test_each_rule_gives_its_cost(solve, rows, flags, cost):
    status, printed, stderr = solve(rows, f"{flags} --json")
    assert (status, stderr) == (int(cost is None), "")
    assert json.loads(printed)["cost"] == (cost and pytest.approx(cost))


def test_events_are_listed_in_text_and_in_json(solve):
    assert solve(EVERYTHING, EVERY_ROLE)[1].splitlines() == [
        "14 steps",
        "S→a→A→*→P#P→1%→E#F",
        "1 lever  a key  A door  * item  P portal  F fire  % broken wall",
        "step  2  (0, 2)   key a",
        "step  4  (0, 4)   door a",
        "step  6  (0, 6)   collected",
        "step  9  (0, 10)  portal from (0, 8)",
        "step 11  (0, 12)  lever",
        "step 12  (0, 13)  broke a wall",
    ]
    events = json.loads(solve(EVERYTHING, f"{EVERY_ROLE} --json")[1])["events"]
    assert events[0] == {"step": 2, "kind": "key", "cell": [0, 2], "name": "a"}
    expected = [f"{event['step']} {event['kind']}" for event in events]
    assert expected == ["2 key", "4 door", "6 collect", "9 portal", "11 stop", "12 break"]


def test_turn_costs_portals_and_items_combine(solve):
    assert solve("S..##../##.##.#/...##.E", "--portal 2,0:0,6 --collect 1,2 --turn-cost 0.5")[1].splitlines() == [
        "11 steps, cost 13",
        "S→↓##↓P",
        "##*##↓#",
        "P←←##→E",
        "* item  P portal",
        "step 3  (1, 2)  collected",
        "step 7  (0, 6)  portal from (2, 0)",
    ]


def test_a_long_list_of_events_keeps_its_first_and_last_lines(solve):
    rows = "S" + "#" * 3000 + "E"
    lines = solve(rows, "--breaks 3000")[1].splitlines()
    assert (len(lines), lines[41]) == (62, "... 2,940 more; --json lists them all")
    assert [lines[place].split()[1] for place in (1, 40, 42, -1)] == ["1", "40", "2981", "3000"]
    assert len(json.loads(solve(rows, "--breaks 3000 --json")[1])["events"]) == 3000


@pytest.mark.parametrize(
    ("rows", "flags", "picture"),
    [
        ("S...E", "--key x=0,1 --door x=0,2 --collect 0,3", ["SkD*E", "k key  D door  * item"]),
        ("S..#.E", "--portal 0,2:0,4 --via 0,1 --via 0,4", ["S1P#2E", "12 stop  P portal"]),
        ("%S#E", "--legend wall=% --breaks 1", ["%SxE", "x broken wall"]),
        ("@sSE", "--legend start=@ --legend key=s --legend door=S", ["@sSE", "@ start  s key  S door"]),
        ("SL..E", "--start 0,2 --via 0,3", ["..SLE", "step 1  (0, 3)  lever"]),
        ("Sa.E", "--legend key=a --legend collect=a", ["Sa→E", "a key", "step 1  (0, 1)  key a, collected"]),
        ("S鍵E", "--legend key=鍵", ["SkE", "k key"]),
    ],
)
def test_each_symbol_means_one_thing(solve, rows, flags, picture):
    assert solve(rows, flags)[1].splitlines()[1 : 1 + len(picture)] == picture


def test_no_route_names_the_door(solve):
    status, printed, _ = solve("S.AaE", "--legend key=a --legend door=A")
    assert status == 1 and "door 'a' at (0, 2), whose key at (0, 3) lies behind its own door" in printed


def test_a_name_stays_text(solve):
    assert solve("S.E", "--key '\x1b[2J{0}=0,1'")[1].endswith("key \\x1b[2J{0}\n")


def test_facing_alone_gets_a_warning(solve):
    assert solve("SE", "--facing west") == (
        0,
        "1 step\nSE\n",
        "gridway: warning: --facing changes nothing without --turn-cost\n",
    )


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--legend lava=~", "portal_cost"),
        ("--legend cost=~", "CHARACTERS:COST"),
        ("--legend cost=~:1,5", "CHARACTERS:COST"),
        ("--legend 'cost=~:1 ^:5'", "CHARACTERS:COST"),
        ("--legend cost=~:-1", "from 0 up"),
        ("--legend portal_cost=free", "takes a number"),
        ("--legend doors=A", "keys and doors are paired"),
        ("--via 0,1/", "--via takes ROW,COL"),
        ("--collect 0,2", "(0, 2) is on a wall"),
        ("--key 0,1", "NAME=ROW,COL"),
        ("--door red=5,5", "door 'red' (5, 5) is outside"),
        ("--portal 0,1", "ROW,COL:ROW,COL"),
        ("--portal 0,1:0,2", "(0, 2) is on a wall"),
        ("--portal 0,1:0,3:nan", "from 0 up"),
        ("--breaks 1.5", "--breaks must be a whole number"),
        ("--breaks inf", "--breaks must be a whole number"),
        ("--turn-cost 0,5", "--turn-cost takes a number"),
        ("--facing 0,0", "compass word"),
        ("--deadline 0,9=3", "(0, 9) is outside"),
        ("--wrap-axis x", "rows or cols"),
        ("--wrap --wrap-axis rows", "not both"),
        ("--moves 0,0", "a jump"),
        ("--moves -3,1", "from 0 up"),
        ("--no-exit", "needs a stop or a cell to collect"),
        ("--no-exit --goal 0,1", "not both"),
        ("--max-states 0", "from 1 up"),
        ("--breaks 1 --turn-cost 1 --max-states 1", "raise --max-states"),
        ("--legend wall=100,#", "wall=100 is a number"),
        ("--legend wall=x --legend wall=-1", "wall=-1 is a number"),
    ],
)
def test_a_bad_rule_gets_one_message(solve, flags, message):
    status, printed, stderr = solve("S.#.E", flags)
    assert (status, printed, stderr.count("\n")) == (2, "", 1)
    assert message in stderr


def test_each_kind_of_mark_has_its_own_colour():
    shown, _ = on_terminal("stdout", "solve", "-", *EVERY_ROLE.split(), text=EVERYTHING)
    colours = {symbol: colour for colour, symbol in re.findall(r"48;5;(\d+)m(.)", shown)}
    assert len({colours[symbol] for symbol in "S→aA*P1%EF"}) == 10


def test_ice_and_fireproof_cells(solve):
    flags = "--legend ice=_,fire=*,fireproof=D --slide-cost 0 --wait 1"
    expected = "5 steps, cost 2\nS→→→→E_D*\n* fire  _ ice  D fireproof\nstep 4  (0, 4)  slid to a stop\n"
    assert solve("S___.E_D*", f"{flags} --heat -o heat.png") == (0, expected, "")
    events = json.loads(solve("S___.E_D*", f"{flags} --json")[1])["events"]
    assert events == [{"step": 4, "kind": "slide", "cell": [0, 4], "name": None}]
    assert "changes nothing" in solve("S.E", "--slide-cost 0")[2]
    assert solve("S.E", "--wait -1")[0] == 2


def test_sixteen_moves_are_drawn_as_arrows(solve):
    assert solve("S..../...../....E", "--moves sixteen")[1].splitlines()[1:4] == ["S↘...", "..→↘.", "....E"]


def test_charge_spacing_and_sixteen_moves(solve):
    flags = "--moves sixteen --charge Crossed --spacing 6,4 --legend costs=digits --json"
    assert json.loads(solve("S3./.3E", flags)[1])["cost"] == pytest.approx(20)
    assert (
        json.loads(solve("S3#E", "--charge crossed --spacing 2 --legend costs=digits --portal 0,1:0,3:0 --json")[1])[
            "cost"
        ]
        == 4
    )


@pytest.mark.parametrize("flags", ["--charge left", "--spacing 0", "--spacing 1,2,3", "--spacing 3x"])
def test_a_bad_charge_or_spacing_is_named(solve, flags):
    status, _, message = solve("S.E", flags)
    assert status == 2 and flags.split()[0][2:] in message


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--moves king --corners two", "never, one or always"),
        ("--corners never", "orthogonal moves have none"),
        ("--corners one --any-angle", "does not work with --corners"),
    ],
)
def test_corners_that_do_not_apply_are_refused(solve, flags, message):
    status, _, err = solve("S./.E", flags)
    assert status == 2 and message in err
