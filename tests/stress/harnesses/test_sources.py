"""`gridway stress` and `generate` on source files, and the sanitizers' reports."""

import json
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
from click.testing import CliRunner
from processes import PATIENCE

from gridway.cli.app import app
from gridway.stress import failures

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the sanitizers need Linux or macOS")

# Right on the first inputs, which are straight and open. It leaks, and its `main` is only a comment.
DISTANCE_C = """\
// int main() { getchar(); }
int table[2], wrapped = 2147483647;
int solution(const char* maps[], size_t maps_len) {
    int *at = calloc(512, sizeof(int));
    for (int r = 0; r < maps_len; r++)
        for (int c = 0; maps[r][c]; c++) at[2 * maps[r][c]] = r, at[2 * maps[r][c] + 1] = c;
    EXTRA;
    return abs(at[2 * 'S'] - at[2 * 'E']) + abs(at[2 * 'S' + 1] - at[2 * 'E' + 1]);
}
"""
# It needs <bits/stdc++.h> and narrowing, and reads past its vector's size but within its capacity.
VECTOR_CPP = """\
#include <bits/stdc++.h>
int peek(std::vector<int>& seen, int at) { return seen[at]; }
int main() {
    long cases;
    std::cin >> cases;
    std::vector<int> seen{cases};
    seen.reserve(8);
    peek(seen, 1);
    std::cout << 1;
}
"""
COUNT_WALLS = "import sys\nprint(sys.stdin.read().count('#'))\n"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in "CC", "CXX":
        monkeypatch.delenv(variable, raising=False)


@pytest.fixture
def without_hints(monkeypatch):
    monkeypatch.setattr(failures, "SECONDS", 0)


def run(*words):
    return CliRunner().invoke(app, words, catch_exceptions=False)


def stress(*words, runs=1):
    return run("stress", "-t", str(PATIENCE), "--shrink-time", "0", "--runs", str(runs), *words)


def found(*words, runs=1):
    result = stress("--json", *words, runs=runs)
    assert result.stdout, result.stderr
    return json.loads(result.stdout)


@cache
def has_sanitizers(variable, compiler):
    probe = [*compiler.split(), "-fsanitize=address,undefined", "-x", "c++" if variable == "CXX" else "c", "-"]
    return shutil.which(probe[0]) and not subprocess.run(probe, input=b"int main() {}", check=False).returncode


def use(monkeypatch, variable, compiler):
    if not has_sanitizers(variable, compiler):
        pytest.skip(f"{compiler} is not installed with its sanitizers")
    monkeypatch.setenv(variable, compiler)


@pytest.mark.external
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        ("wrapped += maps_len", None),
        ("volatile int x = table[maps_len + 1]", "index 2 out of bounds"),
        ("volatile char x = maps[0][-1]", "heap-buffer-overflow"),
    ],
)
def test_only_a_memory_error_fails_a_right_answer(monkeypatch, compiler, extra, cause):
    use(monkeypatch, "CC", compiler)
    Path("a b.c").write_text(DISTANCE_C.replace("EXTRA", extra))
    report = found("runner", "a b.c")
    assert report["verdict"] == ("RE" if cause else "AC")
    if cause:
        assert report["cause"].startswith(cause)
        assert report["cause"].endswith("at a b.c:7, though the answer is right")
        assert "    in solution a b.c:7" in report["stderr"].splitlines()
        assert len(report["stderr"].splitlines()) <= 4


@pytest.mark.external
@pytest.mark.parametrize("compiler", ["g++", "clang++ -stdlib=libc++"])
def test_the_standard_library_checks_its_bounds(monkeypatch, compiler):
    use(monkeypatch, "CXX", compiler)
    Path("a.cpp").write_text(VECTOR_CPP)
    report = found("runner", "-c", "a.cpp")
    assert report["cause"] == "index out of bounds at a.cpp:2, though the answer is right"
    assert report["stderr"].splitlines()[1:] == ["    in peek a.cpp:2", "    in main a.cpp:8"]


@pytest.mark.external
@pytest.mark.parametrize(
    "trouble",
    ["_Exit(1)", "volatile char big[1 << 26]; big[0] = 0"],
    ids=["cannot-start", "stack-overflow"],
)
def test_trouble_in_the_sanitized_build_alone_fails_nothing(monkeypatch, trouble):
    use(monkeypatch, "CC", "gcc")
    Path("a.c").write_text(DISTANCE_C.replace("EXTRA", f"\n#ifdef __SANITIZE_ADDRESS__\n{trouble};\n#endif\n"))
    result = stress("runner", "a.c", runs=3)
    assert result.exit_code == 0
    assert "memory errors were not checked" in result.stdout


@pytest.mark.external
@pytest.mark.usefixtures("without_hints")
def test_a_sanitizer_report_from_a_command_is_shortened(monkeypatch):
    use(monkeypatch, "CC", "gcc")
    Path("a.c").write_text("#include <string.h>\nint main(int n, char **w) {\nchar row[2];\nstrcpy(row, w[0]);\n}")
    subprocess.run(["gcc", "-g", "-fsanitize=address", "a.c"], check=True)
    errors = found("runner", "-c", "./a.out")["stderr"]
    assert errors.startswith("a.c:4: AddressSanitizer: stack-buffer-overflow\n")
    assert "'row'" in errors
    assert "shadow" not in errors.lower()


@pytest.mark.external
@pytest.mark.usefixtures("without_hints")
def test_c_gets_the_compilers_flags_libm_and_a_knights_arguments(monkeypatch):
    use(monkeypatch, "CC", "gcc -DBASE=700")
    Path("a.c").write_text(
        "#include <math.h>\nint f(const char* a, char b[], char** blocked, int count) {"
        "return BASE + cbrt(a[2] + b[2] + 64.5) + (count > 62); }"
    )
    assert found("knight", "--function", "a.c:f")["actual"] == "704\n"


@pytest.mark.external
@pytest.mark.skipif(not shutil.which("javac"), reason="javac is not installed")
def test_a_java_program_may_have_any_name_and_a_package():
    Path("hw-1.java").write_text(
        "package week.one;\nclass Cell {}\n  public final class Escape { static class Inner {}\n"
        "public static void main(String[] a) { System.out.println(new Scanner(System.in).nextInt()); } }"
    )
    assert found("runner", "hw-1.java")["verdict"] == "AC"


@pytest.mark.usefixtures("without_hints")
def test_the_picture_shows_a_route_that_marks_cover():
    Path("a.py").write_text("class Solution:\n    def escape(self, maps): return 0\n    def other(self, maps): ...")
    assert "--function a.py:escape" in stress("lever", "a.py").stderr
    assert "\nS → L → E " in stress("lever", "a.py", "--function", "escape").stdout


@pytest.fixture
def like():
    Path("1.in").write_text("2 3\nS.#\n#.E\n")
    Path("slow.py").write_text(COUNT_WALLS)
    return "--like", "1.in", "--reference", "slow.py"


def test_source_files_for_a_custom_problem(like):
    Path("fast.py").write_text(COUNT_WALLS)
    assert found(*like, "fast.py", runs=2)["verdict"] == "AC"
    Path("fast.py").write_text("def solution(maps): ...")
    assert "fast.py has no main program" in stress(*like, "fast.py").stderr


@pytest.mark.parametrize(
    ("layout", "reason"),
    [
        ("columns rows / grid", "line 2: expected row 1 of 3 of the grid, with 2 cells, found 'S.#'"),
        ("rows columns / k / grid", "line 2: expected k, found 'S.#', which is not 1 whole number"),
        ("rows columns / grid / k", "line 3: expected k after this line, but the input ends"),
        ("side / grid", "It does fit --layout 'rows columns / grid'"),
        ("grid / rows", "has rows after the grid"),
        ("k k / grid", "has k twice"),
        ("N M / grid", "N would be a random number"),
        ("rows cols / grid", "cols would be a random number, but it is the number of columns"),
    ],
)
def test_a_refused_layout_says_why(like, layout, reason):
    assert reason in stress(*like, "slow.py", "--layout", layout).stderr


def test_a_test_set_like_a_sample_leaves_out_invalid_inputs(like):
    Path("slow.py").write_text("import sys\nwalls = sys.stdin.read().count('#')\nassert walls\nprint(walls)")
    result = run("generate", *like, "--count", "6", "--layout", "kattis", "--layout", "rows columns / grid")
    assert "left out" in result.stderr
    inputs = list(Path("data").glob("*/*.in"))
    assert len(inputs) == 6
    for file in inputs:
        assert int(file.with_suffix(".ans").read_text()) == file.read_text().count("#") > 0


def test_a_test_set_does_not_guess_the_order_of_sizes(like):
    Path("1.in").write_text("2 2\nS.\n#E\n")
    result = run("generate", *like)
    assert result.exit_code == 2
    assert "--layout 'columns rows / grid'" in result.stderr
    assert not Path("test").exists()


def test_a_misspelt_test_set_layout_shows_the_choices(like):
    assert "oj or kattis" in run("generate", *like, "--layout", "katis").stderr


def test_a_hint_does_not_assume_that_a_custom_problem_is_about_routes(like):
    Path("fast.py").write_text("import sys\nprint(2 * sys.stdin.read().count('#'))")
    assert "If the answer is the length of a route" in found(*like, "fast.py", runs=20)["hints"][0]["text"]
