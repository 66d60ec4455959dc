"""How shrinking handles time, tested with a fake program and a fake clock."""

from types import SimpleNamespace

import pytest

from gridway.problems._inputs.maze_cases import open_maze
from gridway.problems._registry import problem_named
from gridway.stress import shrink
from gridway.stress.harnesses.compiling import Build
from gridway.stress.process.verdict import Limits, Run
from gridway.stress.solution import Command

LIMITS = Limits(seconds=2, megabytes=100)


class FakeSupervisor:
    """Replaces both the supervisor and the clock."""

    def __init__(self, seconds_for, is_right):
        self.seconds_for, self.is_right, self.now, self.stopped_at = seconds_for, is_right, 0, []

    def start(self, text, limits, files, words=None):
        self.text, self.limit = text, limits.seconds

    def wait(self):
        seconds = self.seconds_for(sum(map(self.text.count, "SE.#")))
        self.now += min(seconds, self.limit)
        if seconds > self.limit:
            self.stopped_at.append(self.limit)
            return Run("", "", None, "time", self.limit, 1)
        return Run(
            problem_named("runner").expected_output(self.text) if self.is_right else "0", "", 0, None, seconds, 1
        )


@pytest.fixture
def shrunk(monkeypatch):
    def run(program, budget):
        monkeypatch.setattr(shrink, "time", SimpleNamespace(monotonic=lambda: program.now))
        solution = Command(problem_named("runner"), Build(["program"]))
        shrinker = shrink.Shrinker(solution, program, LIMITS, solution.attempt(program, (open_maze(8, 8),), LIMITS))
        shrinker.shrink(budget, 0, lambda done: None)
        return shrinker

    return run


def test_a_slow_input_shrinks_only_while_it_is_well_past_the_limit(shrunk):
    shrinker = shrunk(FakeSupervisor(lambda cells: cells / 10, is_right=True), budget=10_000)
    assert shrinker.best.verdict == "TLE" and 30 < shrinker.best.size <= 36 and shrinker.is_finished


def test_shrinking_keeps_to_its_budget(shrunk):
    program = FakeSupervisor(lambda cells: cells / 10, is_right=True)
    assert not shrunk(program, budget=7).is_finished
    assert program.now == pytest.approx(LIMITS.seconds + 7)


def test_one_slow_run_is_not_mistaken_for_a_hang(shrunk):
    program = FakeSupervisor(lambda cells: 1.5 if cells == 8 else 0.01, is_right=False)
    assert shrunk(program, budget=15).best.size == 2 and not program.stopped_at


def test_a_program_that_has_hung_is_stopped_sooner(shrunk):
    program = FakeSupervisor(lambda cells: 99 if cells < 20 else 0.01, is_right=False)
    shrunk(program, budget=15)
    first, *later = program.stopped_at
    assert first == LIMITS.seconds and len(later) > 10 and max(later) < 0.6
