"""`gridway stress` with `--like`, `--generator`, `--reference` and `--checker`."""

import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from processes import PATIENCE

from gridway.cli.app import app

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs sh and awk")

# Corner to corner, breaking at most one wall. With LAYERS=1, both layers share one seen-set.
BREAK_ONE_WALL = r"""
#include <stdio.h>
char grid[101][102], seen[2][101][101];
struct state { int row, col, broken, steps; } queue[20402] = {{0, 0, 0, 1}};
int main(void) {
    int height, width, tail = 1, down[] = {0, 1, 0, -1}, right[] = {1, 0, -1, 0};
    scanf("%d %d", &height, &width);
    for (int row = 0; row < height; row++) scanf("%s", grid[row]);
    seen[0][0][0] = 1;
    for (int head = 0; head < tail; head++) {
        struct state at = queue[head];
        if (at.row == height - 1 && at.col == width - 1) return !printf("%d\n", at.steps);
        for (int way = 0; way < 4; way++) {
            int row = at.row + down[way], col = at.col + right[way];
            if (row < 0 || col < 0 || row >= height || col >= width) continue;
            int broken = at.broken + grid[row][col] - '0';
            if (broken > 1 || seen[broken % LAYERS][row][col]) continue;
            seen[broken % LAYERS][row][col] = 1;
            queue[tail++] = (struct state){row, col, broken, at.steps + 1};
        }
    }
    puts("-1");
}
"""
WALLS = "awk '{ n += gsub(/#/, 0) } END { print n }'"
ROWS_WITH_WALLS = "awk '{ n += sub(/#/, 0) } END { print n }'"
LIKE = "--like", "sample.in"


@pytest.fixture(autouse=True)
def _beside_a_sample(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("sample.in").write_text("2 3\nS.#\n#.E\n")


def stress(*words):
    long_limits = ["-t", str(PATIENCE), *([] if "--shrink-time" in words else ["--shrink-time", str(100 * PATIENCE)])]
    return CliRunner().invoke(app, ["stress", *long_limits, *words], catch_exceptions=False)


def finding(*words):
    result = stress(*words, "--json")
    assert result.exit_code == 1, result.output
    return json.loads(result.stdout)


def script(name, text):
    Path(name).write_text(text)
    return f"sh {name}"


@pytest.mark.external
@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_one_seen_set_for_both_layers_is_caught_and_shrunk():
    Path("walls.c").write_text(BREAK_ONE_WALL)
    for name, layers in ("slow", 2), ("fast", 1):
        subprocess.run(["cc", f"-DLAYERS={layers}", "walls.c", "-o", name], check=True)
    Path("sample.in").write_text("4 5\n01000\n01010\n00010\n11010\n")
    found = finding(*LIKE, "--reference", "./slow", "-c", "./fast")
    height, width, *rows = found["input"].split()
    assert found["verdict"] == "WA" and int(height) * int(width) == len("".join(rows)) <= 20
    assert rows[0][0] == rows[-1][-1] == "0"
    assert found["expected"] == subprocess.check_output("./slow", input=found["input"], text=True) != found["actual"]
    assert [Path(name).read_text() for name in found["saved"]] == [found["input"], found["expected"]]


def test_the_inferred_flags_are_printed_and_the_search_can_be_repeated():
    words = *LIKE, "--reference", WALLS, "-c", ROWS_WITH_WALLS, "--range", "rows=1..3", "--range", "columns=2..9"
    result = stress(*words, "--border", "")
    assert "--layout 'rows columns / grid' --cells '.#' --marks SE --range rows=1..3" in result.stderr
    repeat = shlex.split(result.stdout.rpartition("Repeat the search: gridway stress ")[2])
    text = finding(*repeat)["input"]
    assert text == Path("test/hack-000.in").read_text() and sorted("".join(text.split()[2:])) == list("##ES")


def test_invalid_inputs_are_neither_reported_nor_shrunk_to():
    needs_floor = "awk '{ n += gsub(/#/, 0); f += gsub(/[.]/, 0) } END { print n; exit !f }'"
    assert "." in finding(*LIKE, "--reference", needs_floor, "-c", ROWS_WITH_WALLS)["input"]


def test_nearly_all_and_all_inputs_invalid():
    only_the_sample = script("picky", "cmp -s - sample.in || { echo no route >&2; exit 3; }; echo 2")
    result = stress(*LIKE, "--reference", only_the_sample, "-c", WALLS, "--runs", "12", "-j", "2")
    assert result.exit_code == 2 and not result.stdout
    assert "failed on 12 of 13 inputs, so there is no verdict: exit status 3 (no route)" in result.stderr
    result = stress(*LIKE, "--reference", "false", "-c", WALLS, "--runs", "3")
    assert result.exit_code == 2 and "failed on every input" in result.stderr


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_skipped_inputs_do_not_count_as_runs(jobs):
    every_sixth = script("picky", 'read seed; [ $((seed % 6)) = 0 ] && echo "$seed"')
    words = "--generator", "echo", "--reference", every_sixth, "--runs", "3", "-j", jobs
    result = stress(*words, "-c", "cat")
    assert result.exit_code == 0 and "passed 3 inputs," in result.stdout and "Skipped 10 " in result.stdout
    assert finding(*words, "-c", "sed s/^12$/0/", "--shrink-time", "0")["input"] == "12\n"


def test_a_generator_gets_one_seed_after_another_and_may_print_much():
    generator = script("gen", 'echo "$1" >> seeds; seq 30000')
    result = stress("--generator", generator, "--reference", "wc -l", "-c", "echo 30000", "--runs", "3", "--seed", "7")
    assert result.exit_code == 0 and Path("seeds").read_text().split() == ["7", "8", "9"]


def test_a_generated_grid_is_shrunk():
    generator = script("gen", r"printf '3 5\nS.#..\n.#.#.\n#...E\n'")
    found = finding("--generator", generator, "--reference", WALLS, "-c", ROWS_WITH_WALLS)
    cells = "".join(found["input"].split()[2:])
    assert len(cells) <= 6 and sorted(cells.replace(".", "")) == list("##ES")


@pytest.mark.parametrize("header", ["4 4", "4 4 4"])
def test_a_generated_square_is_never_shrunk_by_a_guess_at_its_sizes(header):
    generator = script("gen", rf"printf '{header}\nS.##\n....\n....\n...E\n'")
    lines = finding("--generator", generator, "--reference", WALLS, "-c", ROWS_WITH_WALLS)["input"].splitlines()
    side = len(lines) - 1
    assert (side < 4) == (header == "4 4")
    assert set(lines[0].split()) == {str(side)} and [len(line) for line in lines[1:]] == [side] * side


def test_a_checker_gets_the_input_the_actual_and_the_expected_output():
    checker = script("check", 'grep -q S "$1" && [ "$(cat "$2")" -ge "$(cat "$3")" ] || { echo too low; exit 1; }')
    words = *LIKE, "--reference", "echo 5", "--checker", checker, "--runs", "3", "--shrink-time", "0"
    assert stress(*words, "-c", "echo 6").exit_code == 0
    assert finding(*words, "-c", "echo 4")["cause"] == "rejected by the checker (too low)"
    assert finding(*words, "-c", "sh -c 'echo 6; exit 1'")["verdict"] == "RE"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "give one of a PROBLEM"),
        ("runner --like sample.in", "give one of a PROBLEM"),
        ("runner --reference cat", "--reference can only be used with"),
        ("runner --max-size 5", "--max-size can only be used with --like"),
        ("--like sample.in", "--reference COMMAND"),
        ("--like missing.in --reference cat", "missing.in: No such file"),
        ("--like sample.in --reference ./missing", "cannot start './missing'"),
        ("--like sample.in --reference cat --layout 'side / grid'", "line 1: expected side, found '2 3'"),
        ("--like sample.in --reference cat --layout 'rows columns'", "has no line that is just the word grid"),
        ("--like sample.in --reference cat --range k=1..2", "--range accepts rows, columns"),
        ("--like sample.in --reference cat --range rows=5..2", "the lower first"),
        ("--like sample.in --reference cat --max-size 1", "no room"),
        ("--like sample.in --reference cat --max-size 1001", "at most 1,000"),
        ("--like sample.in --reference cat --checker false", "even the expected output is rejected"),
        ("--like sample.in --reference cat --range rows=1..2 --range rows=1..3", "gives rows both 1..2 and 1..3"),
        ("--like sample.in --reference cat --places floor", "--places needs"),
        ("--like sample.in --reference cat --places wall", "--places takes floor or any"),
        ("--generator false --reference cat", "the generator failed on seed 0: exit status 1"),
        ("--generator true --reference cat", "printed nothing"),
    ],
)
def test_usage_errors_are_explained(words, message):
    result = stress(*shlex.split(words), "-c", "cat")
    assert result.exit_code == 2 and message in result.stderr


def test_a_sample_that_is_not_a_grid_suggests_a_generator():
    Path("sample.in").write_text("2\nb3 c2\na1 b2\n")
    result = stress(*LIKE, "--reference", "cat", "-c", "cat")
    assert result.exit_code == 2 and "--generator" in result.stderr
