"""`gridway stress` on C++ and Java functions, and on programs that open named files."""

import json
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from processes import PATIENCE
from solutions import solve

from gridway.cli.app import app
from gridway.stress import failures

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX commands and signals")

# Right only if `seen` starts empty for each maze. `map` and `y1` clash with headers that it does not include.
LEVER_CPP = """\
#include <string>
#include <vector>
#include <queue>
#define int long long
using namespace std;
int seen[2][100][100], map, y1;
int solution(vector<string> maps) {
    queue<vector<int>> next;
    for (int r = 0; r < maps.size(); r++)
        if (maps[r].find('S') != string::npos) next.push({0, r, (int)maps[r].find('S'), 0});
    printf("thinking");
    for (; !next.empty(); next.pop()) {
        int on = next.front()[0], r = next.front()[1], c = next.front()[2], steps = next.front()[3];
        if (r < 0 || c < 0 || r >= maps.size() || c >= maps[0].size() || maps[r][c] == 'X') continue;
        on |= maps[r][c] == 'L';
        if (seen[on][r][c]++) continue;
        if (on && maps[r][c] == 'E') return steps;
        for (int d : {-1, 1}) next.push({on, r + d, c, steps + 1}), next.push({on, r, c + d, steps + 1});
    }
    return -1;
}
signed main() { return 3; }
"""
RUNNER_JAVA = """\
\ufeffpackage week1; // class Old
public class Solution {
    static boolean[][] seen = new boolean[100][100];
    public int solution(String[] rows) {
        Queue<int[]> next = new ArrayDeque<>();
        for (int r = 0; r < rows.length; r++)
            if (rows[r].contains("S")) next.add(new int[] {r, rows[r].indexOf('S'), 0});
        System.out.println("thinking");
        while (!next.isEmpty()) {
            int r = next.peek()[0], c = next.peek()[1], steps = next.poll()[2];
            if (r < 0 || c < 0 || r >= rows.length || c >= rows[0].length()) continue;
            if (seen[r][c] || rows[r].charAt(c) == '#') continue;
            seen[r][c] = true;
            if (rows[r].charAt(c) == 'E') return steps;
            for (int d = -1; d < 2; d += 2) {
                next.add(new int[] {r + d, c, steps + 1});
                next.add(new int[] {r, c + d, steps + 1});
            }
        }
        return -1;
    }
}
"""


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(failures, "SECONDS", 0)  # The experiments for hints are slow, and have their own tests.


def stress_as_text(*words):
    flags = ["-t", str(PATIENCE), "--shrink-time", "0"]
    return CliRunner().invoke(app, ["stress", *flags, *words], catch_exceptions=False)


def stress(*words):
    return stress_as_text("--json", *words)


def stress_function(problem, file, source, *words):
    if not shutil.which(compiler := "javac" if file.endswith(".java") else "g++"):
        pytest.skip(f"{compiler} is not installed")
    Path(file).write_text(source, encoding="utf-8")
    return stress(problem, "--function", f"{file}:solution", *words)


@pytest.mark.external
@pytest.mark.parametrize(
    ("problem", "file", "source", "runs"),
    [("lever", "a.cpp", LEVER_CPP, "80"), ("runner", "a.java", RUNNER_JAVA, "6")],
    ids=["cpp", "java"],
)
def test_a_correct_function_passes_and_leaves_no_files(problem, file, source, runs, tmp_path):
    result = stress_function(problem, file, source, "--runs", runs, "--mle", "128")
    assert json.loads(result.stdout)["verdict"] == "AC"
    assert [each.name for each in tmp_path.iterdir()] == [file]


@pytest.mark.external
@pytest.mark.parametrize(
    ("problem", "file", "source", "cause", "shown"),
    [
        (
            "knight-boards",
            "a.cc",
            "int solution(const string& a, string b, vector<string>& c) { return 97 + a.size() + b.size(); }",
            "wrong answer",
            "Board 1: 101 moves",
        ),
        (
            "runner",
            "a.cpp",
            "class Solution { public: int solution(vector<vector<char>>& g) { cout << 4 << g[0][0]; abort(); } };",
            "ended by signal 6",
            "4S",
        ),
        (
            "knight",
            "a.java",
            "class Solution { static long solution(String a, String b, List<String> c) { return 99 + b.length(); } }",
            "wrong answer",
            "101",
        ),
        (
            "lever",
            "a.java",
            "class Solution { int solution(char[][] maps) { return maps[0][-1]; } }",
            "exit status 1",
            "ArrayIndexOutOfBounds",
        ),
    ],
)
def test_each_signature_is_called(problem, file, source, cause, shown):
    found = json.loads(stress_function(problem, file, source).stdout)
    assert found["cause"].startswith(cause)
    assert shown in found["actual"] + found["stderr"]


@pytest.mark.external
@pytest.mark.parametrize(
    ("file", "source", "shown"),
    [
        ("a.cpp", "#include <vector>\nint solution() { return oops; }", "\na.cpp:2:25: error: "),
        ("a.cpp", "#include <vector>\nint solution() { return 1; }", "must take the arguments (maps)"),
        ("a.java", "class Solution {\nint solution() { return oops; } }", "\na.java:2: error: "),
        ("a.java", "class Solution { int solution(int[] a) { return 1; } }", "must take the arguments (maps)"),
    ],
)
def test_a_file_that_cannot_be_called_is_bad_input(file, source, shown):
    result = stress_function("lever", file, source)
    assert (result.exit_code, result.stdout) == (2, "")
    assert shown in "\n" + result.stderr


def test_a_missing_compiler_is_named(monkeypatch):
    Path("a.cpp").touch()
    monkeypatch.setenv("PATH", "")
    assert "g++ is not installed" in stress("lever", "--function", "a.cpp:solution").stderr


def test_hints_suggest_named_files_and_the_users_files_are_unchanged():
    Path("main.py").write_text(
        "import runpy, sys\n"
        "sys.stdin = open('in.txt')\n"
        "sys.stdout = open('out.txt', 'w')\n"
        f"runpy.run_path({solve.__file__!r}, run_name='__main__')\n"
        "sys.stdout.flush()\n"
    )
    words = ["runner", "-c", shlex.join([sys.executable, "-S", "main.py", "runner"]), "--runs", "4", "-j", "2"]
    assert "--input-file in.txt" in stress_as_text(*words).stderr
    words += ["--input-file", "in.txt"]
    assert "--output-file out.txt" in stress_as_text(*words).stderr
    assert "wrote nothing to other.txt" in stress_as_text(*words, "--output-file", "other.txt").stderr
    for name in "in.txt", "out.txt":
        Path(name).write_text("mine")
    assert stress_as_text(*words, "--output-file", "out.txt").exit_code == 0
    assert Path("in.txt").read_text() == Path("out.txt").read_text() == "mine"


def test_a_program_that_read_its_input_gets_no_hint():
    result = stress_as_text("runner", "-c", "cat")
    assert result.exit_code == 1
    assert "-file" not in result.stderr


@pytest.mark.parametrize("name", ["", "..", "data/in.txt"])
def test_a_named_file_has_no_folder(name):
    assert "--input-file takes a name with no folder" in stress("runner", "-c", "cat", "--input-file", name).stderr
