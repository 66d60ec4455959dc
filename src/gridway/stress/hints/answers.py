"""Experiments on the wrong answers themselves: `rule` and `longer`."""

from functools import cache
from itertools import chain, islice
from typing import Any

from gridway.problems._problem import Mistake, Prediction
from gridway.problems._reading import NO_ROUTE
from gridway.stress.hints.lab import Hint, Lab, answer_in, failed, parse_integer
from gridway.stress.process.verdict import Verdict
from gridway.stress.solution import Trial

POOL = 600  # How many tiny cases to search for those that reveal a mistake.
# How many cases to try, and how many are required, both where a mistake changes the answer and where it does not.
CASES_PER_GROUP, MIN_CASES = 8, 3
MAX_INPUTS, ENOUGH_WRONG = 60, 6


def rule(lab: Lab) -> tuple[Hint, Mistake] | None:
    """Find the common mistake that predicts this failure, and also the solution's right and wrong answers on other
    cases.
    """
    problem, [case] = lab.problem, lab.failure.cases

    @cache
    def right(case: Any) -> int:
        answer = answer_in(problem.expected_output(problem.suite.write([case])))
        return NO_ROUTE if answer is None else answer

    def fits(mistake: Mistake, trial: Trial) -> bool:
        answer = mistake.answer(trial.cases[0], right(trial.cases[0]))
        if isinstance(answer, Prediction):
            return answer is Prediction.UNKNOWN or failed(trial)
        return (
            trial.verdict in (Verdict.AC, Verdict.WA)
            and trial.run.output.split() == problem.answer_line(1, answer).split()
        )

    suspects = [each for each in problem.mistakes if fits(each, lab.failure)]
    if not suspects:
        return None
    fixed_inputs = [
        cases[0] for _, cases in problem.suite.fixed if len(cases) == 1 and cases[0].size <= 4 * problem.tiny
    ]
    fixed_inputs += [view for each in fixed_inputs for view in lab.orientations(each).values()]
    pool = [
        each
        for each in dict.fromkeys([*lab.random_cases(POOL // 2), *lab.random_cases(POOL // 2, 0.02), *fixed_inputs])
        if each != case
    ]
    trials: list[Trial] = []
    confirmed: list[Mistake] = []
    for suspect in suspects:
        if not all(fits(suspect, trial) for trial in trials):
            continue
        wrong = (each for each in pool if suspect.answer(each, right(each)) not in (right(each), Prediction.UNKNOWN))
        # Cases with a route come first, since a solution that always gives up is right on the others.
        by_route = sorted(pool, key=lambda each: right(each) == NO_ROUTE)
        same = (each for each in by_route if suspect.answer(each, right(each)) == right(each))
        revealing, others = list(islice(wrong, CASES_PER_GROUP)), list(islice(same, CASES_PER_GROUP))
        start = len(trials)
        for trial in lab.trials(chain(revealing, others)):
            trials.append(trial)
            if not fits(suspect, trial):
                break
        else:
            if sum(map(failed, trials[start:])) >= MIN_CASES and len(trials) - start >= MIN_CASES + len(others):
                confirmed.append(suspect)
    best = next((suspect for suspect in confirmed if all(fits(suspect, trial) for trial in trials)), None)
    if best is None:
        return None
    tried = {trial.cases: failed(trial) for trial in trials}
    evidence = (
        f"This matches its results on all {len(tried)} other cases tried, of which it failed {sum(tried.values())}"
    )
    text = f"It behaves as if {best.behaviour}. {evidence}. {best.advice}"
    return Hint("rule", text, best.behaviour, lambda trial: len(trial.cases) == 1 and fits(best, trial)), best


def longer(lab: Lab) -> Hint | None:
    """Check that every wrong answer is too large, on new inputs until enough are wrong."""
    if not _excesses(lab.failure):
        return None
    scales = (0, 0.03, 0.1)
    inputs = chain(
        (lab.problem.suite.random_input(lab.random, scales[index % len(scales)]) for index in range(MAX_INPUTS)),
        ((view,) for view in lab.orientations(lab.failure.cases[0]).values()),
    )
    excesses: list[int] = []
    for count, cases in enumerate(inputs):
        if cases and cases != lab.failure.cases and (trial := lab.trial(*cases)) and failed(trial):
            if not (more := _excesses(trial)):
                return None
            excesses += more
        if len(excesses) >= 2 * ENOUGH_WRONG and count >= ENOUGH_WRONG:
            break
    if len(excesses) < ENOUGH_WRONG:
        return None
    low, high = min(excesses), max(excesses)
    shortest = "that it finds the shortest route, not just the first one. A depth-first search does not."
    if low == high == 1:
        advice = "Check where the count starts and ends."
    elif not lab.problem.mistakes:  # Nothing is known about the user's own problem.
        advice = f"If the answer is the length of a route, check {shortest}"
    elif any(excess % 2 for excess in excesses):
        # Each move of a built-in problem changes the colour on a chessboard, so routes differ by an even number.
        advice = "Some cannot be the length of any route. Check that it counts moves, not all cells visited."
    else:
        advice = f"Check {shortest}"
    amount = f"{low:,}" if low == high else f"{low:,} to {high:,}"
    text = f"All {len(excesses)} of its wrong answers on other inputs were too large, by {amount}. {advice}"
    return Hint("longer", text, covers=lambda trial: bool(_excesses(trial)))


def _excesses(trial: Trial) -> list[int]:
    """Return the amount by which each wrong number is too large, or [] if anything else is wrong."""
    actual, expected = trial.run.output.split(), trial.expected.split()
    if trial.verdict != Verdict.WA or len(actual) != len(expected):
        return []
    excesses = []
    for word, right_word in zip(actual, expected, strict=True):
        if word != right_word:
            given, right = parse_integer(word), parse_integer(right_word)
            if given is None or right is None or not 0 <= right < given:
                return []
            excesses.append(given - right)
    return excesses
