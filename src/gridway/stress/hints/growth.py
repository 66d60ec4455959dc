"""The `exponential` experiment: how the time grows with each row of an open map."""

from collections.abc import Callable
from itertools import pairwise

from gridway.problems._inputs.maze_cases import MazeCase, blocked_exit, open_maze
from gridway.stress.hints.lab import Hint, Lab

SIDES = range(3, 25)  # A solution that is still fast on the largest of these is not exponential.
MAX_SECONDS = 1.0  # For one run, not counting start-up.
NOISE = 0.01  # Seconds. A shorter running time cannot be distinguished from variation in start-up.
# The factors by which one and two more rows must multiply the time. From 7 rows on, even cubic time grows less.
ONE_ROW, TWO_ROWS = 1.4, 2.6
MORE_ROWS = 8


def exponential(lab: Lab, margin: int) -> Hint | None:
    # A search that prunes may be slow only when the exit is unreachable.
    return _grows(lab, margin, open_maze, "an open map") or _grows(
        lab, margin, blocked_exit, "an open map with no route"
    )


def _grows(lab: Lab, margin: int, make: Callable[[int, int], MazeCase], name: str) -> Hint | None:
    start, cap = 0.0, 2 * MAX_SECONDS

    def seconds(height: int, width: int) -> float | None:
        trial = lab.run((lab.build(make(height, width)),), cap)
        if trial is None or trial.run.status:
            return None
        return cap if trial.run.stopped_for == "time" else min(trial.run.seconds, cap)

    def multiplies(times: list[float]) -> bool:
        work = [each - start for each in times]
        return (
            work[0] > max(NOISE, start / 2)
            and all(after > ONE_ROW * before for before, after in pairwise(work))
            and work[-1] > TWO_ROWS * work[0]
        )

    squares: list[float] = []
    for side in SIDES:
        if (taken := seconds(side, side)) is not None:
            squares.append(taken)
            start = min(squares)
            if taken > start + MAX_SECONDS / 2 or taken == cap:
                break
    else:
        return None
    if len(squares) == 1:  # Even the smallest map is slow, so measure start-up with the start walled in.
        walled = make(side, side)._replace(walls=frozenset({(1, 0), (1, 1), (1, 2), (0, 2)}))
        trial = lab.run((lab.build(walled),), cap)
        if trial is None or trial.run.stopped_for:
            return None
        start = trial.run.seconds
    cap = 2 * MAX_SECONDS + 2 * start
    for width in side - 1, side - 2, side:
        times: list[float] = []
        for height in range(max(2, width - 3), width + MORE_ROWS):
            if (taken := seconds(height, width)) is None:
                times = []
                continue
            times = [*times[-2:], taken]
            if len(times) == 3 and multiplies(times):
                # A busy machine only adds time, so the faster of two runs is more accurate.
                heights = range(height - 2, height + 1)
                times = [min(old, seconds(rows, width) or old) for rows, old in zip(heights, times, strict=True)]
                if multiplies(times):
                    took = [f"{'over ' * (each == cap)}{each - start:.2f} s" for each in times]
                    rows = height + margin
                    text = (
                        f"Its running time grows exponentially on {name}: with {width + margin} columns, "
                        f"{rows - 2} rows took {took[0]}, {rows - 1} took {took[1]} and {rows} took {took[2]}, "
                        "plus start-up. Check that each cell is visited once: a breadth-first search marks a cell "
                        "when it is added to the queue, and never unmarks it."
                    )
                    return Hint("exponential", text)
            if taken == cap:
                break
    return None
