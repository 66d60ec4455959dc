"""The corpus's Python functions get their hints. They run in this process, with a clock that counts their work."""

import runpy
import traceback
from contextlib import nullcontext
from pathlib import Path

import pytest
from processes import PATIENCE

from gridway.problems._registry import problem_named
from gridway.stress import failures
from gridway.stress.harnesses.compiling import Build
from gridway.stress.hints import memory
from gridway.stress.process.verdict import Limits, Run
from gridway.stress.solution import Function, Trial

CORPUS = {
    each.file: each
    for each in runpy.run_path(str(Path(__file__).parents[3] / "benchmarks" / "corpus" / "__init__.py"))["solutions"]()
}
FAULTY = [
    name
    for name, each in CORPUS.items()
    if name.endswith(".py") and each.hints and "def solution" in each.source and not each.is_held_out
]
BACKTRACKING = """
def solution(rows):
    def walk(r, c, route):
        tick()
        if not (0 <= r < len(rows) and 0 <= c < len(rows[0])) or rows[r][c] == "#" or (r, c) in route:
            return INFINITY
        if rows[r][c] == "E" or len(route) == INFINITY:
            return 0 if rows[r][c] == "E" else INFINITY
        return 1 + min(walk(r + y, c + x, route | {(r, c)}) for y, x in ((0, 1), (1, 0), (0, -1), (-1, 0)))
    steps = next(walk(r, row.index("S"), set()) for r, row in enumerate(rows) if "S" in row)
    return steps if steps < INFINITY else -1
"""
SECONDS_PER_TICK = 0.0004


class InProcess(Function):
    def __init__(self, problem, source):
        super().__init__(problem_named(problem), Build(["unused"]))
        self.code = compile(source, "maze.py", "exec")

    def check(self, supervisor, limits):
        pass

    def attempt_together(self, supervisors, inputs, limits):
        return [self.attempt(None, cases, limits) for cases in inputs]

    def attempt(self, supervisor, cases, limits, stop_at=None):
        seconds, printed, errors, status, stopped_for = 0, "", "", 0, None

        def tick():
            nonlocal seconds
            seconds += SECONDS_PER_TICK
            if seconds > (stop_at or limits).seconds:
                raise TimeoutError

        names = {"tick": tick}
        exec(self.code, names)
        try:
            for case in cases:
                printed += f"{names['solution'](*self.problem.arguments(case))}\n"
        except TimeoutError:
            status, stopped_for = None, "time"
        except Exception:
            status, errors = 1, traceback.format_exc()
        text = self.problem.suite.write(cases)
        expected = self.problem.expected_output(text)
        run = Run(self._as_output(printed), errors, status, stopped_for, seconds, 0)
        return Trial(cases, text, expected, run, *run.judged(expected, limits))


@pytest.fixture(autouse=True)
def _long_limits(monkeypatch):
    monkeypatch.setattr(failures, "SECONDS", PATIENCE)
    monkeypatch.setattr(failures, "Supervisor", nullcontext)


def hints(problem, source, keep_going=False, shrink_time=PATIENCE):
    """Return the hints of each failure, by kind."""
    options = failures.StressOptions(seed=0, runs=60, jobs=1, shrink_time=shrink_time, keep_going=keep_going)
    solution = InProcess(problem, source)
    seen = failures.find_failures(solution, Limits(2, 1024), options, lambda *_: nullcontext(lambda done: None), print)
    return [{hint.kind: hint.text for hint in failure.hints} for failure in seen.failures]


@pytest.mark.slow
@pytest.mark.parametrize("name", FAULTY)
def test_a_fault_gets_its_hint_and_no_other(name):
    entry = CORPUS[name]
    [found] = hints(entry.problem, entry.source)
    assert entry.hints[0] in found and set(found) <= set(entry.hints)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("gives-up-at-99.py", "is at most 98, and failed all"),
        ("table-of-50-columns.py", "at most 50 columns"),
        ("width-is-height.py", "wider than tall"),
        ("start-is-goal.py", "the start is never the goal"),
        ("cannot-jump.py", "cannot jump"),
        ("diagonals.py", "diagonal moves"),
    ],
)
def test_a_hint_names_the_fault(name, words):
    [found] = hints(CORPUS[name].problem, CORPUS[name].source)
    assert words in " ".join(found.values())


@pytest.mark.parametrize("answer", ["-1", "0", "7", "time.perf_counter_ns()", "None", "1 // 0"])
def test_an_answer_that_has_no_pattern_gets_no_hint(answer):
    assert hints("runner", f"import time\ndef solution(rows): return {answer}") == [{}]


def test_a_java_index_error_is_traced_to_the_users_line():
    errors = (
        "java.lang.StringIndexOutOfBoundsException: index -1, length 2\n"
        "\tat java.base/java.lang.String.charAt(String.java:1517)\n"
        "\tat Solution.solution(Solution.java:7)\n"
    )
    found = memory._exception(Trial((), "", "", Run("", errors, 1, None, 0, 0), "RE", "exit status 1"))
    assert (found["file"], found["line"]) == ("Solution.java", "7")


def test_keep_going_finds_the_bug_behind_a_timeout():
    source = f"INFINITY = 99\n{BACKTRACKING}"
    for keep_going, kinds in (False, [["exponential"]]), (True, [["exponential"], ["threshold"]]):
        assert list(map(list, hints("runner", source, keep_going, shrink_time=0))) == kinds


@pytest.mark.slow
@pytest.mark.parametrize("name", ["diagonals.py", "global-seen.py", "width-is-height.py"])
def test_one_fault_is_listed_once(name):
    assert len(hints("runner", CORPUS[name].source, keep_going=True)) == 1


SEARCH = """
def solution(rows):
    queue = [(r, row.index("S"), 0) for r, row in enumerate(rows) if "S" in row]
    seen = {queue[0][:2]}
    for visited, (r, c, steps) in enumerate(queue):
        if rows[r][c] == "E":
            return steps
        for y, x in (r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1):
            if 0 <= y < len(rows) and 0 <= x < len(rows[0]) and rows[y][x] != "#" and (y, x) not in seen:
                seen.add((y, x))
                queue.append((y, x, steps + 1))
    return -1
"""


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        ("return steps", "return visited", "not all cells visited"),
        ("0 <= ", "0 < ", "the first row and column cannot be entered"),
        ("< len(rows", "< -1 + len(rows", "the last row and column cannot be entered"),
    ],
)
def test_a_bug_in_a_breadth_first_search_is_named(right, wrong, words):
    [found] = hints("runner", SEARCH.replace(right, wrong))
    assert words in " ".join(found.values())
