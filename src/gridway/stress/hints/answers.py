"""Experiments on the wrong answers themselves: `rule` and `longer`."""

from functools import cache
from itertools import chain, islice
from typing import Any

from gridway.problems._problem import Misreading, Vague
from gridway.problems._reading import NO_ROUTE
from gridway.stress.hints.lab import Hint, Lab, answer_in, failed, whole
from gridway.stress.process.verdict import Verdict
from gridway.stress.solution import Trial

POOL = 600  # Tiny cases, among which a misreading must find those that tell it apart.
EACH_WAY, FEWEST = 8, 3  # Cases wanted, and needed, on which a misreading is wrong, and on which it is right.
MAX_INPUTS, ENOUGH_WRONG = 60, 6


def rule(lab: Lab) -> tuple[Hint, Misreading] | None:
    """Find the misreading that predicts the failure, and further answers both right and wrong."""
    problem, [case] = lab.problem, lab.failure.cases

    @cache
    def right(case: Any) -> int:
        answer = answer_in(problem.expected_output(problem.suite.write([case])))
        return NO_ROUTE if answer is None else answer

    def fits(misreading: Misreading, trial: Trial) -> bool:
        answer = misreading.answer(trial.cases[0], right(trial.cases[0]))
        if isinstance(answer, Vague):
            return answer is Vague.UNKNOWN or failed(trial)
        return (
            trial.verdict in (Verdict.AC, Verdict.WA)
            and trial.run.output.split() == problem.answer_line(1, answer).split()
        )

    suspects = [each for each in problem.misreadings if fits(each, lab.failure)]
    if not suspects:
        return None
    picked = [cases[0] for _, cases in problem.suite.fixed if len(cases) == 1 and cases[0].size <= 4 * problem.tiny]
    picked += [view for each in picked for view in lab.views(each).values()]
    pool = [
        each for each in dict.fromkeys([*lab.fresh(POOL // 2), *lab.fresh(POOL // 2, 0.02), *picked]) if each != case
    ]
    trials: list[Trial] = []
    confirmed: list[Misreading] = []
    for suspect in suspects:
        if not all(fits(suspect, trial) for trial in trials):
            continue
        wrong = (each for each in pool if suspect.answer(each, right(each)) not in (right(each), Vague.UNKNOWN))
        # Cases with a route come first, since a solution that always gives up is right on the others.
        by_route = sorted(pool, key=lambda each: right(each) == NO_ROUTE)
        same = (each for each in by_route if suspect.answer(each, right(each)) == right(each))
        telling, others = list(islice(wrong, EACH_WAY)), list(islice(same, EACH_WAY))
        start = len(trials)
        for trial in lab.trials(chain(telling, others)):
            trials.append(trial)
            if not fits(suspect, trial):
                break
        else:
            if sum(map(failed, trials[start:])) >= FEWEST and len(trials) - start >= FEWEST + len(others):
                confirmed.append(suspect)
    best = next((suspect for suspect in confirmed if all(fits(suspect, trial) for trial in trials)), None)
    if best is None:
        return None
    tried = {trial.cases: failed(trial) for trial in trials}
    evidence = f"that fits all {len(tried)} further cases tried, of which it failed {sum(tried.values())}"
    text = f"It behaves as if {best.behaviour}: {evidence}. {best.advice}"
    return Hint("rule", text, best.behaviour, lambda trial: len(trial.cases) == 1 and fits(best, trial)), best


def longer(lab: Lab) -> Hint | None:
    """Check that every wrong answer is too large, on new inputs until enough are wrong."""
    if not _excesses(lab.failure):
        return None
    scales = (0, 0.03, 0.1)
    inputs = chain(
        (lab.problem.suite.random_input(lab.random, scales[index % len(scales)]) for index in range(MAX_INPUTS)),
        ((view,) for view in lab.views(lab.failure.cases[0]).values()),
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
    shortest = "that it finds the shortest route, and not just the first, as a depth-first search does."
    if low == high == 1:
        advice = "Check where the count starts and ends."
    elif not lab.problem.misreadings:  # Nothing is known about the user's own problem.
        advice = f"If the answer is the length of a route, check {shortest}"
    elif any(excess % 2 for excess in excesses):
        # Each move of a built-in problem changes the colour on a chessboard, so routes differ by an even number.
        advice = "Some are the length of no route. Check that it counts one route's moves, not all cells visited."
    else:
        advice = f"Check {shortest}"
    amount = f"{low:,}" if low == high else f"{low:,} to {high:,}"
    text = f"All {len(excesses)} of its wrong answers on further inputs were too large, by {amount}. {advice}"
    return Hint("longer", text, covers=lambda trial: bool(_excesses(trial)))


def _excesses(trial: Trial) -> list[int]:
    """By how much each wrong number is too large, or nothing if anything else is wrong."""
    actual, expected = trial.run.output.split(), trial.expected.split()
    if trial.verdict != Verdict.WA or len(actual) != len(expected):
        return []
    excesses = []
    for word, right_word in zip(actual, expected, strict=True):
        if word != right_word:
            given, right = whole(word), whole(right_word)
            if given is None or right is None or not 0 <= right < given:
                return []
            excesses.append(given - right)
    return excesses
