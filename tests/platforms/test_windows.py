"""The command on Windows: `stress` with its limits, hints for Command Prompt, patterns and old consoles."""

import ctypes
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from processes import GRIDWAY, PATIENCE, wait_until
from solutions import solve

from gridway.cli.app import app

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")

SOLVE = Path(solve.__file__)
ONCE = ["--runs", 1, "--shrink-time", 0]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def gridway(*words, **variables):
    return subprocess.run([*GRIDWAY, *map(str, words)], capture_output=True, text=True, env=os.environ | variables)


def finding(*words):
    patience = () if "-t" in words else ("-t", PATIENCE)
    return json.loads(gridway("stress", *patience, *words, "--json").stdout)


def python(*words):
    return subprocess.list2cmdline([sys.executable, "-S", *words])


def script(source, name="my program.py"):
    Path(name).write_text(f"import ctypes, os, subprocess, sys, time\n{source}\n")
    return python(f".\\{name}")


def is_running(process_id):
    synchronize, timed_out = 0x100000, 0x102
    handle = ctypes.windll.kernel32.OpenProcess(synchronize, False, int(process_id))
    return bool(handle) and ctypes.windll.kernel32.WaitForSingleObject(handle, 0) == timed_out


def test_a_correct_program_and_a_correct_function_pass():
    assert finding("runner", "-c", python(SOLVE, "runner"), "--runs", 12, "-j", 2)["verdict"] == "AC"
    assert finding("lever", "--function", f"{SOLVE}:lever", "--runs", 6)["verdict"] == "AC"


RECURSIVE_CPP = """
int calls = 0, best[100][100];
void flood(vector<string>& maps, int row, int col, int steps) {
    if (row < 0 || col < 0 || row >= maps.size() || col >= maps[0].size() || maps[row][col] == 'X') return;
    if (best[row][col] <= steps) return;
    best[row][col] = steps;
    for (int turn : {-1, 1}) flood(maps, row + turn, col, steps + 1), flood(maps, row, col + turn, steps + 1);
}
int dive(int depth) { volatile char room[4000] = {}; return depth ? dive(depth - 1) + room[depth % 9] : 0; }
int solution(vector<string> maps) {
    cout << "chatter";
    if (calls++ || dive(2000)) return -7;
    string all = accumulate(maps.begin(), maps.end(), string());
    int width = maps[0].size(), lever = all.find('L'), total = 0;
    memset(best, 1, sizeof best);
    flood(maps, lever / width, lever % width, 0);
    for (int end : {all.find('S'), all.find('E')}) total += best[end / width][end % width];
    return total < 99999 ? total : UNREACHABLE;
}
"""


@pytest.mark.external
@pytest.mark.skipif(not shutil.which("g++"), reason="g++ is not installed")
@pytest.mark.parametrize(("unreachable", "verdict"), [("-1", "AC"), ("0", "WA"), ("(exit(3), 0)", "RE")])
def test_a_cpp_function_has_its_globals_reset_and_may_recurse_deeply(unreachable, verdict):
    Path("my maze.cpp").write_text(RECURSIVE_CPP.replace("UNREACHABLE", unreachable))
    found = finding("lever", "--function", "my maze.cpp:solution", "--runs", 12, "--shrink-time", 0)
    assert found["verdict"] == verdict and (verdict != "RE" or found["cause"] == "exit status 3")


def test_a_fault_is_shrunk_and_the_hints_work_in_command_prompt():
    command = script(SOLVE.read_text(), "a & b.py") + " runner wraps"
    report = gridway("stress", "runner", "-c", command, "-t", PATIENCE, "--shrink-time", PATIENCE, "-d", "a b").stdout
    assert report.startswith("WA") and sum(map(Path("a b/hack-000.in").read_text().count, "SE.#")) == 3
    run, repeat = (report.split(lead)[1].splitlines()[0].strip() for lead in ("Run this input:", "Repeat the search:"))
    assert subprocess.run(run, shell=True, capture_output=True, text=True).stdout == "1\n"
    assert '--directory "a b"' in repeat and "'" not in repeat


@pytest.mark.parametrize(
    ("source", "verdict", "cause"),
    [
        ("os.close(1); os.close(2); time.sleep(600)", "TLE", "after 2 s"),
        ("while True: print('1 ' * 5000)", "WA", "too much"),
        ("for _ in range(2000): print('1 ' * 5000, file=sys.stderr)\nprint(1)", "AC", ""),
        ("room = b'x' * 200_000_000; time.sleep(600)", "MLE", "150 MB"),
        ("subprocess.run([sys.executable, '-c', 'import time; a = b\"x\" * 2 * 10**8; time.sleep(600)'])", "MLE", "MB"),
        ("os._exit(-0x3FFFFFFB)", "RE", "0xC0000005 (access violation)"),
        ("print(1); sys.exit(3)", "RE", "exit status 3"),
    ],
)
def test_misbehaving_programs_get_the_right_verdict(source, verdict, cause):
    found = finding("runner", "-c", script(source), "-t", 2 if verdict == "TLE" else PATIENCE, "--mle", 150, *ONCE)
    assert found["verdict"] == verdict and cause in (found["cause"] or "")


DETACH = """
flags = subprocess.DETACHED_PROCESS | subprocess.CREATE_NEW_PROCESS_GROUP
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"], creationflags=flags)
with open("draft", "w") as file:
    print(os.getpid(), child.pid, file=file)
os.replace("draft", "ids")
"""


def test_detached_children_are_stopped():
    assert finding("runner", "-c", script(DETACH + "print(1)"), *ONCE)["verdict"] == "AC"
    assert [is_running(number) for number in Path("ids").read_text().split()] == [False, False]


def test_the_program_and_its_children_end_with_gridway():
    with subprocess.Popen([*GRIDWAY, "stress", "runner", "-c", script(DETACH + "time.sleep(600)"), "-t", "600"]) as run:
        wait_until(Path("ids").exists)
        numbers = Path("ids").read_text().split()
        assert all(map(is_running, numbers))
        run.kill()
    wait_until(lambda: not any(map(is_running, numbers)))


def test_named_files_leave_the_folder_as_it_was():
    Path("in.txt").write_text("mine")
    command = script("print(len(open('in.txt').read().split()) - 3, file=open('out.txt', 'w'))")
    found = finding("runner", "-c", command, "--input-file", "in.txt", "--output-file", "out.txt", *ONCE)
    assert found["verdict"] == "AC" and sorted(os.listdir()) == ["in.txt", "my program.py"]
    assert Path("in.txt").read_text() == "mine"


def test_a_generator_and_a_reference():
    generator = script("print('ab' * 40000, sys.argv[1])", "generator.py")
    reference = script("print(input().split()[1])", "reference.py")
    tested = script("print(min(int(input().split()[1]), 1))")
    found = finding("--generator", generator, "--reference", reference, "-c", tested, "--shrink-time", 0)
    assert (found["verdict"], found["expected"], found["actual"]) == ("WA", "2\n", "1\n")


def test_a_missing_program_is_a_usage_error():
    done = gridway("stress", "runner", "-c", ".\\absent.exe")
    assert done.returncode == 2 and "cannot start" in done.stderr


def test_only_stars_and_question_marks_in_file_names_are_wildcards():
    for name, text in {"maze[1].txt": "S..*E", "maze1.txt": "SE", "maze[1] b.txt": "S.E", "collect=a": ""}.items():
        Path(name).write_text(text)

    def costs(pattern):
        solved = gridway("solve", pattern, "--legend", "collect=*", "--json").stdout
        return [json.loads(line)["cost"] for line in solved.splitlines()]

    assert (costs("maze[1].txt"), costs("maze[1]*.txt"), costs("maze?.txt")) == ([4], [2, 4], [1])
    assert "absent*.txt" in gridway("solve", "absent*.txt").stderr


def test_the_hint_to_end_typed_input():
    with open(os.devnull) as device:  # Windows counts any such device as a console.
        done = subprocess.run([*GRIDWAY, "judge", "runner"], stdin=device, capture_output=True, text=True)
    assert "Ctrl-Z and Enter" in done.stderr


def test_a_pipe_in_an_old_code_page_gets_plain_characters():
    Path("maze.txt").write_text("S..E")
    assert "S>>E" in gridway("solve", "maze.txt", PYTHONIOENCODING="cp437").stdout
    assert "1x4" in gridway("solve", "maze.txt", "--start", "5,5", PYTHONIOENCODING="cp437").stderr


@pytest.mark.parametrize(("is_legacy", "route"), [(True, "S>>E"), (False, "S→→E")])
def test_a_legacy_console_gets_no_arrows(monkeypatch, is_legacy, route):
    Path("maze.txt").write_text("S..E")
    monkeypatch.setattr("rich.console.detect_legacy_windows", lambda: is_legacy)
    monkeypatch.setattr("click.testing._NamedTextIOWrapper.isatty", lambda _: True)
    assert route in CliRunner().invoke(app, ["solve", "maze.txt"], env={"NO_COLOR": "1"}).stdout
