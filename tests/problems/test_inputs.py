"""Test inputs and their shrunk versions follow their problems' rules and have the right answers."""

import re
from itertools import islice

import pytest
from solutions import solve

from gridway import GridwayError
from gridway.problems._registry import problem_named

PROBLEMS = ["runner", "knight", "knight-boards", "lever"]


def check_maze(rows, min_side, marks, others):
    cells = "".join(rows)
    assert min_side <= len(rows) <= 100 and min_side <= len(rows[0]) <= 100
    assert {len(row) for row in rows} == {len(rows[0])}
    assert sorted(cell for cell in cells if cell not in others) == sorted(marks)


def check_rules(problem, text):
    assert text.endswith("\n")
    lines = iter(text.splitlines())
    if problem == "lever":
        for maze in text.split("\n\n"):
            check_maze(maze.split(), 5, "SLE", "OX")
        return
    if problem == "runner":
        for _ in range(int(next(lines))):
            height, width = map(int, next(lines).split())
            rows = [next(lines) for _ in range(height)]
            assert len(rows[0]) == width
            check_maze(rows, 1, "SE", ".#")
    else:
        while (count := int(next(lines))) != -1:
            blocked = next(lines).split()
            endpoints = [next(lines), next(lines)] if problem == "knight" else next(lines).split()
            assert len(set(blocked)) == len(blocked) == count <= 62 and len(endpoints) == 2
            assert all(re.fullmatch("[a-h][1-8]", name) for name in blocked + endpoints)
            assert not set(blocked) & set(endpoints)
            if problem == "knight":
                break
    assert next(lines, None) is None


@pytest.mark.slow
@pytest.mark.parametrize("problem", PROBLEMS)
def test_inputs_keep_the_rules_and_agree_with_a_naive_solution(problem):
    for _, text in islice(problem_named(problem).suite.texts(5), len(problem_named(problem).suite.fixed) + 50):
        check_rules(problem, text)
        assert problem_named(problem).expected_output(text) == "".join(
            f"{line}\n" for line in solve.answers(problem, text)
        )


@pytest.mark.parametrize("problem", PROBLEMS)
def test_the_seed_chooses_only_the_random_inputs(problem):
    fixed = len(problem_named(problem).suite.fixed)
    one, again, other = (list(islice(problem_named(problem).suite.texts(seed), fixed + 5)) for seed in (1, 1, -1))
    assert one == again and one[:fixed] == other[:fixed] and one[fixed:] != other[fixed:]
    assert len({name for name, _ in one}) == len(one)


@pytest.mark.parametrize(
    ("problem", "name", "answer"),
    [
        ("runner", "longest-serpentine-wide", 5049),
        ("lever", "longest-serpentine-tall", 10097),
        ("knight", "long-route", 33),
    ],
)
def test_routes_reach_their_extremes(problem, name, answer):
    texts = dict(islice(problem_named(problem).suite.texts(0), len(problem_named(problem).suite.fixed)))
    assert problem_named(problem).expected_output(texts[name]) == f"{answer}\n"


@pytest.mark.parametrize("problem", ["runner", "knight", "lever"])
def test_simpler_cases_keep_the_rules(problem):
    suite, shrinkers = problem_named(problem).suite, problem_named(problem).shrinkers
    used = set()
    for _, (case, *_) in suite.fixed:
        for shrinker in shrinkers if case.size <= 150 else []:
            for simpler in shrinker(case):
                assert simpler != case and simpler.size <= case.size
                check_rules(problem, suite.write([simpler]))
                used.add(shrinker)
    assert used == set(shrinkers)


def test_an_unknown_problem_and_a_broken_case_are_refused():
    with pytest.raises(GridwayError, match="choose from runner"):
        problem_named("rook").suite.texts(0)
    with pytest.raises(GridwayError, match="no exit"):
        problem_named("runner").expected_output("1\n1 2\nS.\n")


def test_the_first_input_is_the_smallest_and_answers_are_lines():
    assert next(problem_named("runner").suite.texts(0)) == ("smallest", "1\n1 2\nSE\n")
    assert problem_named("lever").expected_output("SEL\n") == "3\n"
