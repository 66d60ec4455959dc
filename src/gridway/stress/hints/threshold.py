"""The `threshold` experiments: the answer, width, height or size above which a solution fails.

Most of their maps are corridors, so that a solution that is also exponential still finishes.
"""

from bisect import bisect_left
from collections.abc import Callable
from math import isqrt
from typing import Any

from gridway.problems._inputs.maze_cases import MazeCase, open_maze, serpentine
from gridway.problems._problem import MapGeometry
from gridway.stress.hints.lab import Hint, Lab, answer_in, failed
from gridway.stress.solution import Trial

MIN_ANSWER, MIN_SIDE = 4, 8  # Below these, a failure is as likely to come from any other bug.
LONGEST_ROUTE = 5000
SMALL_CASES = 10
ENOUGH = 3  # Results needed on each side of a threshold.


def threshold(lab: Lab, geometry: MapGeometry) -> Hint | None:
    return (
        _answer_threshold(lab, geometry)
        or _side_threshold(lab, geometry, axis=1)
        or _side_threshold(lab, geometry, axis=0)
        or _size_threshold(lab, geometry)
    )


def _answer_threshold(lab: Lab, geometry: MapGeometry) -> Hint | None:
    answer = answer_in(lab.failure.expected)
    if answer is None or not MIN_ANSWER <= answer <= LONGEST_ROUTE:
        return None
    side = max(isqrt(2 * answer) + 2, MIN_SIDE - 1) | 1

    def routes(steps: int) -> list[Any]:
        if geometry.routes:
            return geometry.routes(steps)
        mazes = (
            _winding(side, side, steps),
            _winding(side, side, steps).transposed(),
            _winding(side + 2, side + 2, steps),
        )
        return [lab.build(maze) for maze in mazes]

    first = _first_failing(1, answer + 1, lambda steps: any(map(lab.fails, routes(steps)[:1])))
    lengths = first // 2, first - 2, first - 1, first, first + 1, first + 3
    trials = list(lab.trials(case for steps in lengths if steps > 0 for case in routes(steps)))
    if sum(map(failed, trials)) < ENOUGH:
        return None
    answers: dict[bool, list[int]] = {False: [], True: []}
    for trial in [lab.failure, *trials, *lab.trials(lab.random_cases(SMALL_CASES))]:
        answers[failed(trial)].append(answer_in(trial.expected) or 0)
    passed, wrong = answers[False], answers[True]
    if len(passed) < ENOUGH or not MIN_ANSWER - 1 <= max(passed) < min(wrong):
        return None
    # The same map must pass with a nearer exit, or else its size may be the cause.
    sizes = [{geometry.sides(trial.cases[0]) for trial in trials if failed(trial) == side} for side in (False, True)]
    if not sizes[1] <= sizes[0]:
        return None
    text = (
        f"It passed all {len(passed)} cases tried whose answer is at most {max(passed):,}, and failed all {len(wrong)} "
        f"whose answer is {min(wrong):,} or more. Check the value used as infinity, any limit on the depth, and the "
        "type that holds a distance."
    )
    return Hint("threshold", text, "answer", lambda trial: (answer_in(trial.expected) or 0) >= min(wrong))


def _side_threshold(lab: Lab, geometry: MapGeometry, axis: int) -> Hint | None:
    sides = geometry.sides(lab.failure.cases[0])
    length, other = sides[axis], sides[1 - axis]
    if length < MIN_SIDE or geometry.routes:
        return None

    def maps(length: int) -> list[Trial]:
        """Run narrow maps, which stay below any limit on the other side or on the number of cells."""
        mazes = []
        for across in sorted({min(other, 5), 3, 5, 6}):
            winding = _winding(across, length, across * length)
            short = winding._replace(marks=((0, length - 3), (0, length - 1)))
            mazes += [winding, short, _winding(length, across, across * length).transposed().reversed()]
        return list(lab.trials(lab.build(maze if axis else maze.transposed()) for maze in mazes))

    def fails(length: int) -> bool:
        return any(map(failed, maps(length)))

    if not fails(length):
        return None
    first = _first_failing(MIN_SIDE - 1, length, fails)
    if first < MIN_SIDE:
        return None
    below, above = [*maps(first - 1), *_small_trials(lab, geometry, first)], maps(first)
    wrong = sum(map(failed, above))
    # A column that is compared with the height is safe on a square.
    square = lab.build(_winding(first + 1, first + 1, first**2))
    if len(below) < ENOUGH or any(map(failed, below)) or wrong < ENOUGH or lab.passes(square):
        return None
    unit, shown = ("rows", "columns")[axis], first + geometry.margin
    text = (
        f"It passed all {len(below)} maps tried with at most {shown - 1} {unit}, and failed {wrong} of {len(above)} "
        f"with {shown}. Check the sizes of its arrays against the limits of the problem."
    )
    return Hint("threshold", text, "size", _reaches(geometry, first))


def _size_threshold(lab: Lab, geometry: MapGeometry) -> Hint | None:
    """Look for a limit on the number of cells, such as the size of a queue or the depth of recursion."""
    case = lab.failure.cases[0]
    if case.size < MIN_SIDE**2 or geometry.routes:
        return None

    def square(side: int) -> Any:
        return lab.build(open_maze(side, side))

    largest = max(geometry.sides(case))
    if not lab.fails(square(largest)):
        return None
    first = _first_failing(MIN_SIDE - 1, largest, lambda side: lab.fails(square(side)))
    if first < MIN_SIDE:
        return None
    below = [*lab.trials(square(first - less) for less in (1, 2, 3)), *_small_trials(lab, geometry, first)]
    above = list(lab.trials(square(first + more) for more in (0, 1, 2, 5)))
    if (
        not lab.passes(square(first - 1))
        or any(map(failed, below))
        or len(above) < ENOUGH
        or not all(map(failed, above))
    ):
        return None
    shown = first + geometry.margin
    text = (
        f"It passed all {len(below)} maps tried of up to {shown - 1}×{shown - 1}, and failed all {len(above)} open "
        f"maps from {shown}×{shown} up. Check the sizes of its arrays and its queue, and the depth of any recursion."
    )
    return Hint("threshold", text, "size", _reaches(geometry, first))


def _first_failing(low: int, high: int, fails: Callable[[int], bool]) -> int:
    """Return the smallest value that fails, assuming that `high` does. Shrinking has usually found it already."""
    return bisect_left(range(high), True, low, key=fails) if fails(high - 1) else high


def _small_trials(lab: Lab, geometry: MapGeometry, side: int) -> list[Trial]:
    return list(lab.trials(case for case in lab.random_cases(SMALL_CASES) if max(geometry.sides(case)) < side))


def _reaches(geometry: MapGeometry, side: int) -> Callable[[Trial], bool]:
    return lambda trial: any(max(geometry.sides(case)) >= side for case in trial.cases)


def _winding(height: int, width: int, steps: int) -> MazeCase:
    """Return a serpentine maze whose exit is `steps` along the corridor, or at its end if it is shorter."""
    maze = serpentine(height, width)
    order = ((row, col if row % 4 == 0 else width - 1 - col) for row in range(height) for col in range(width))
    cells = [cell for cell in order if cell not in maze.walls]
    return maze._replace(marks=(cells[0], cells[min(steps, len(cells) - 1)]))
