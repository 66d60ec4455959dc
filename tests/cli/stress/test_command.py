"""`gridway stress` on correct, buggy and misbehaving programs."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from processes import GRIDWAY, PATIENCE, heed_ctrl_c, is_running, on_terminal, signal_once_waiting, wait_until
from solutions import solve

from gridway.cli.app import app
from gridway.stress import shrink
from gridway.stress.process.client import Supervisor

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="memory and stray processes are watched through /proc")

SOLUTIONS = Path(solve.__file__).parent
# No result may depend on the machine's speed, so time runs out only where a test sets its own limit.
LONG_LIMITS = {"-t": PATIENCE, "--shrink-time": 100 * PATIENCE}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def shrinking_for(monkeypatch):
    """Return a function that makes the flag to end shrinking after a number of runs. A fake clock counts the runs."""
    runs, start = [], Supervisor.start
    monkeypatch.setattr(Supervisor, "start", lambda *given, **named: (runs.append(None), start(*given, **named)))
    monkeypatch.setattr(shrink, "time", SimpleNamespace(monotonic=lambda: len(runs) * PATIENCE))
    return lambda count: f"--shrink-time={count * PATIENCE}"


def stress(*words):
    given = {str(word).partition("=")[0].replace("--tle", "-t") for word in words}
    long_limits = [word for flag, value in LONG_LIMITS.items() if flag not in given for word in (flag, value)]
    return CliRunner().invoke(app, ["stress", *map(str, [*long_limits, *words])], catch_exceptions=False)


def finding(problem, *words):
    result = stress(problem, *words, "--json")
    found = json.loads(result.stdout)
    assert result.exit_code == (0 if found["verdict"] == "AC" else 1)
    if found["verdict"] != "AC":
        assert found["expected"] == "".join(f"{line}\n" for line in solve.answers(problem, found["input"]))
        assert [Path(file).read_text() for file in found["saved"]] == [found["input"], found["expected"]]
    return found


def python(*words):
    return shlex.join([sys.executable, "-S", *map(str, words)])


def script(source):
    Path("program.py").write_text(f"import os, sys, time\n{source}\n")
    return python("program.py")


def compiled(fault):
    if not shutil.which("cc"):
        pytest.skip("there is no C compiler")
    subprocess.run(["cc", "-O1", f"-D{fault}", "-o", "runner", SOLUTIONS / "runner.c"], check=True)
    return "./runner"


def size(found):
    """Return the number of cells in the mazes, or of squares that the boards name."""
    return len(re.findall("[SLEOX.#a-h]", found["input"]))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("problem", "fault", "verdict", "most"),
    [
        ("runner", "rows-for-columns", "RE", 2),
        ("runner", "first-route", "WA", 4),
        ("runner", "kept-between-cases", "WA", 4),
        ("runner", "wraps", "WA", 3),
        ("lever", "rows-for-columns", "RE", 30),
        ("lever", "first-route", "WA", 25),
        ("lever", "exit-is-a-wall", "WA", 25),
        ("lever", "kept-between-legs", "WA", 25),
        ("lever", "adds-minus-one", "WA", 25),
        ("knight", "lands-on-obstacles", "WA", 3),
        ("knight", "wraps", "WA", 2),
        ("knight", "missing-move", "WA", 2),
        ("knight", "six-moves-at-most", "WA", 12),
        ("knight-boards", "kept-between-cases", "WA", 4),
    ],
)
def test_faults_in_python_are_caught_on_tiny_inputs(problem, fault, verdict, most):
    found = finding(problem, "-c", python(SOLUTIONS / "solve.py", problem, fault))
    assert found["verdict"] == verdict and size(found) <= most


@pytest.mark.external
@pytest.mark.parametrize(
    ("fault", "most"),
    [
        ("ROWS_FOR_COLUMNS", 2),
        ("KEPT_BETWEEN_CASES", 4),
        ("SMALL_MAP", 102),
        ("SHORT_DISTANCES", 625),
        ("SMALL_QUEUE", 1600),
    ],
)
def test_faults_in_c_are_caught(shrinking_for, fault, most):
    found = finding("runner", "-c", compiled(fault), shrinking_for(200))
    assert found["verdict"] == "WA" and size(found) <= most
    rerun = subprocess.run("./runner", input=found["input"], capture_output=True, text=True)
    assert rerun.stdout == found["actual"] != found["expected"]


@pytest.mark.external
def test_a_search_of_every_route_runs_out_of_time():
    found = finding("runner", "-c", compiled("EVERY_ROUTE"), "-t", 2, "--shrink-time", 0)
    assert found["verdict"] == "TLE" and size(found) == 64


@pytest.mark.slow
@pytest.mark.parametrize(("fault", "verdict", "least"), [("capped-at-99", "WA", 100), ("deep-recursion", "RE", 900)])
def test_faults_that_need_a_long_route_are_caught(shrinking_for, fault, verdict, least):
    found = finding("runner", "-c", python(SOLUTIONS / "solve.py", "runner", fault), shrinking_for(30))
    assert found["verdict"] == verdict and least <= int(found["expected"]) < 1300
    assert ("RecursionError" in found["stderr"]) == (verdict == "RE")


@pytest.mark.external
def test_a_correct_program_passes_and_nothing_is_saved():
    found = finding("runner", "-c", compiled("CORRECT"), "-j", 2)
    assert (found["verdict"], found["runs"], found["input"]) == ("AC", 200, None)
    assert not Path("test").exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("problem", "name"), [("runner", "runner"), ("lever", "lever"), ("knight", "knight"), ("knight-boards", "knight")]
)
def test_correct_functions_pass(problem, name):
    assert finding(problem, "--function", f"{SOLUTIONS / 'solve.py'}:{name}", "--runs", 20, "-j", 2)["verdict"] == "AC"


@pytest.mark.slow
@pytest.mark.parametrize(("style", "is_warned"), [("correct", False), ("one-maze", True)])
def test_a_lever_program_may_read_one_maze_or_many(style, is_warned):
    result = stress("lever", "-c", python(SOLUTIONS / "solve.py", "lever", style), "--runs", 25)
    assert (
        result.stdout.startswith("AC: passed 25 inputs")
        and ("each input had only one maze" in result.stderr) == is_warned
    )


DASHES = """
from helper import runner
def solution(rows):
    return runner([row.replace(".", "#").replace("-", ".") for row in rows]) {}
if __name__ == "__main__":
    words = iter(sys.stdin.read().split()[1:])
    for height in words:
        print(solution([next(words) for _ in range(int(height) + 1)][1:]))
"""


@pytest.mark.slow
@pytest.mark.parametrize("is_function", [False, True])
@pytest.mark.parametrize(("fault", "verdict"), [("", "AC"), ("% 4", "WA")])
def test_a_runner_solution_may_expect_dashes_for_floor(is_function, fault, verdict):
    shutil.copy(SOLUTIONS / "solve.py", "helper.py")
    command = script(DASHES.format(fault))
    tested = ["--function", "program.py:solution"] if is_function else ["-c", command]
    result = stress("runner", *tested, "--runs", 20, "--shrink-time", 0, "--json")
    found = json.loads(result.stdout)
    assert found["verdict"] == verdict and "the inputs use -" in result.stderr
    assert "." not in (found["input"] or "")


@pytest.mark.slow
def test_a_function_may_print_and_import_and_keeps_its_state_between_cases(shrinking_for):
    shutil.copy(SOLUTIONS / "solve.py", "helper.py")
    Path("maze.py").write_text(
        "import helper\nanswers = []\n"
        "def solution(maps):\n    print('looking')\n    answers.append(helper.lever(maps))\n    return sum(answers)\n"
    )
    found = finding("lever", "--function", "maze.py:solution", shrinking_for(15))
    assert (found["verdict"], size(found), found["stderr"]) == ("WA", 50, "looking\n" * 2)


@pytest.mark.parametrize(
    ("body", "verdict", "shown"),
    [("return '2'", "WA", "actual:\n'2'"), ("pass", "WA", "actual:\nNone"), ("return maps[9]", "RE", "IndexError")],
)
def test_a_function_that_returns_no_number_fails(body, verdict, shown):
    Path("maze.py").write_text(f"def solution(maps):\n    {body}\n")
    report = stress("lever", "--function", "maze.py:solution", "--shrink-time", 0).stdout
    assert report.startswith(verdict) and shown in report and 'solution(["SLEOO", ' in report
    assert "call_function.py" not in report


@pytest.mark.slow
def test_the_printed_command_repeats_the_failure_with_any_number_of_jobs():
    first = finding("runner", "-c", python(SOLUTIONS / "solve.py", "runner", "first-route"), "--seed", 7, "-d", "a b")
    again = finding(*shlex.split(first["repeat"])[2:], "-j", 3)
    assert (again["input"], again["runs"], again["seed"]) == (first["input"], first["runs"], 7)
    assert again["saved"] == ["a b/hack-001.in", "a b/hack-001.out"]


def test_no_file_is_overwritten():
    Path("test").mkdir()
    for name in "hack-000.in", "hack-001.out":
        Path("test", name).write_text("mine")
    assert finding("runner", "-c", "true")["saved"][0] == "test/hack-002.in"
    assert sorted(os.listdir("test")) == ["hack-000.in", "hack-001.out", "hack-002.in", "hack-002.out"]
    assert Path("test/hack-000.in").read_text() == Path("test/hack-001.out").read_text() == "mine"


def test_a_finding_is_shown_even_if_it_cannot_be_saved():
    Path("file").touch()
    result = stress("runner", "-c", "true", "-d", "file/test")
    assert result.exit_code == 2 and "1 2\nSE" in result.stdout and "file/test: Not a directory" in result.stderr


def test_output_is_compared_by_tokens():
    assert finding("knight-boards", "-c", r"printf ' Board\t1:\r\n1  moves\n\n'", "--runs", 1)["verdict"] == "AC"
    assert finding("runner", "-c", "echo 1 1", "--runs", 1)["verdict"] == "WA"


def test_control_characters_in_output_are_escaped():
    report = stress("runner", "-c", script(r"for fd in 1, 2: os.write(fd, b'\x1b[2J[red]\xff\rx\n' * 500)")).stdout
    assert report.count(r"\x1b[2J[red]\xff\rx") == 40 and "\x1b" not in report and "480 lines left out" in report


def test_no_shell_runs_the_command():
    result = stress("runner", "-c", "echo $HOME '>' made")
    assert "actual:\n$HOME > made" in result.stdout and not Path("made").exists()


@pytest.mark.parametrize("command", ["echo 1 > made", "true && echo 1", "echo 1 | cat"])
def test_a_shell_operator_is_refused(command):
    result = stress("runner", "-c", command)
    assert (result.exit_code, result.stdout) == (2, "") and "no shell runs the command" in result.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "verdict", "cause"),
    [
        ("os.close(1); os.close(2); time.sleep(600)", "TLE", "after 1 s"),
        ("for _ in range(2000): print('1 ' * 5000)", "WA", "too much"),
        ("for _ in range(2000): print('1 ' * 5000, file=sys.stderr)\nprint(1)", "AC", ""),
        ("room = b'x' * 80_000_000; print(1)", "MLE", "50 MB"),
        ("room = b'x' * 80_000_000; time.sleep(600)", "MLE", "50 MB"),
        ("print(1, flush=True); os.abort()", "RE", "signal 6"),
        ("print(1); sys.exit(3)", "RE", "exit status 3"),
    ],
)
def test_misbehaving_programs_get_the_right_verdict(source, verdict, cause):
    seconds = 1 if verdict == "TLE" else PATIENCE
    found = finding("runner", "-c", script(source), "-t", seconds, "--mle", 50, "--runs", 1, "--shrink-time", 0)
    assert found["verdict"] == verdict and cause in (found["cause"] or "")
    assert len(found["actual"] or "") <= 65_536


def test_gridways_own_memory_is_not_counted():
    ballast = b"x" * 50 * 2**20
    assert finding("runner", "-c", "echo 1", "--mle", len(ballast) / 2**20, "--runs", 1)["verdict"] == "AC"


@pytest.mark.slow
def test_too_many_processes_are_stopped():
    command = "sh -c 'for i in $(seq 220); do sleep 600 & done; wait'"
    found = finding("runner", "-c", command, "--shrink-time", 0)
    assert found["verdict"] == "RE" and "processes" in found["cause"]


DETACH = """
if not os.fork():
    os.setsid()
    if not os.fork():
        with open("ids", "a") as file:
            print(os.getpid(), file=file)
        time.sleep(600)
    os._exit(0)
while not os.path.exists("ids") or not os.path.getsize("ids"):
    time.sleep(0.01)
"""


@pytest.mark.slow
@pytest.mark.parametrize(("ending", "verdict"), [("print(1)", "AC"), ("time.sleep(600)", "TLE")])
def test_detached_children_are_stopped(ending, verdict):
    Path("ids").touch()
    # A slow machine may stop the program before it has a child.
    for seconds in (0.3, 2, 20) if verdict == "TLE" else [PATIENCE]:
        found = finding("runner", "-c", script(DETACH + ending), "-t", seconds, "--runs", 1, "--shrink-time", 0)
        if children := Path("ids").read_text().split():
            break
    assert found["verdict"] == verdict and children and not any(map(is_running, children))


@pytest.mark.slow
@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_the_program_ends_with_gridway(number, status):
    words = [*GRIDWAY, "stress", "runner", "-c", script(DETACH + "time.sleep(600)"), "-t", "600"]
    with subprocess.Popen(words, preexec_fn=heed_ctrl_c) as process:
        wait_until(lambda: Path("ids").exists() and Path("ids").read_text())
        signal_once_waiting(process, number)
        assert process.wait(PATIENCE) == status
    wait_until(lambda: not is_running(Path("ids").read_text().strip()))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["rook", "-c", "true"], "choose from runner"),
        (["runner"], "give either"),
        (["runner", "-c", "true", "--function", "maze.py:f"], "give either"),
        (["runner", "-c", " "], "empty"),
        (["runner", "-c", "'a"], "no closing quotation"),
        (["runner", "-c", "./absent"], "cannot start './absent': No such file"),
        (["runner", "-c", "./maze.py 1"], "try -c 'python3 ./maze.py'"),
        (["runner", "-c", python("absent.py")], "no file 'absent.py'"),
        (["runner", "-c", "true", "-t", "nan"], "--tle must be"),
        (["runner", "-c", "true", "--mle", "0"], "--mle must be"),
        (["runner", "-c", "true", "-j", "0"], "--jobs must be"),
        (["runner", "-c", "true", "--runs", "0"], "--runs must be"),
        (["runner", "-c", "true", "-d", "maze.py"], "not a folder"),
        (["lever", "--function", "maze.py"], "FILE:NAME"),
        (["lever", "--function", "absent.py:f"], "no file"),
        (["lever", "--function", "maze.py:g"], "no such function; it has f"),
        (["knight", "--function", "maze.py:f"], "(start, goal, blocked)"),
        (["lever", "--function", "broken.py:f"], "line 2: SyntaxError"),
    ],
)
def test_usage_errors_give_no_verdict(words, message):
    Path("maze.py").write_text("def f(maps): pass\n")
    Path("broken.py").write_text("\ndef f(:\n")
    result = stress(*words)
    assert (result.exit_code, result.stdout) == (2, "") and message in result.stderr and not Path("test").exists()


def test_a_terminal_gets_a_progress_bar():
    drawn, printed = on_terminal("stderr", "stress", "runner", "-c", "echo 1", "--runs", "2", "-t", str(PATIENCE))
    assert "testing" in drawn and printed.startswith("AC: passed 2 inputs")
