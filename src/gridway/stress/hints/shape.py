"""The `shape` experiments: the same map in another orientation, or padded to a square."""

from itertools import islice
from typing import Any

from gridway.problems._problem import Geometry
from gridway.stress.hints.lab import Hint, Lab, failed

POOL, MAX_TRIED = 200, 40
FAILURES, FEWEST = 6, 3  # Further failures wanted, and needed.
SQUARES = 12
SCALE = 0.04  # Sides of up to 8 or so: on the tiniest maps every cell lies on an edge.


def oblong(lab: Lab, geometry: Geometry) -> Hint | None:
    """Check that it fails only on maps that are not square."""

    def lean(case: Any) -> int:
        height, width = geometry.sides(case)
        return (width > height) - (width < height)

    def squared(case: Any) -> Any:
        side = max(geometry.sides(case))
        return geometry.turn(case, lambda row, col: (row, col), side, side)

    [case] = lab.failure.cases
    if not lean(case) or not lab.passes(squared(case)):
        return None
    pool = lab.fresh(POOL, SCALE)
    squares = list(lab.trials(islice((each for each in pool if not lean(each)), SQUARES)))
    if len(squares) < SQUARES // 2 or any(map(failed, squares)):
        return None
    alike = islice((each for each in pool if lean(each) == lean(case)), MAX_TRIED)
    failures = list(islice(filter(lab.fails, alike), FAILURES))
    if len(failures) < FEWEST or any(lab.fails(squared(each)) for each in failures):
        return None
    kind = "wider than tall" if lean(case) > 0 else "taller than wide"
    change = "transposed" if lab.passes(lab.views(case)["transposed"]) else "padded to a square"
    text = (
        f"It passes when this map is {change}. It failed {len(failures)} more maps that are {kind}, and none of "
        f"{len(squares)} square ones. Check that rows are compared with the height, and columns with the width."
    )
    return Hint("shape", text, "oblong", lambda trial: any(map(lean, trial.cases)))


def mirror(lab: Lab) -> Hint | None:
    """Check that one change of orientation cures this failure and most others."""
    [case] = lab.failure.cases
    cures = [name for name, view in lab.views(case).items() if lab.passes(view)]
    if not cures:
        return None
    failures = list(islice(filter(lab.fails, lab.fresh(2 * MAX_TRIED, SCALE)), FAILURES))
    cured = {name: sum(lab.passes(lab.views(each)[name]) for each in failures) for name in reversed(cures)}
    best = max(cured, key=cured.__getitem__)
    if cured[best] < max(FEWEST, len(failures) * 2 / 3):
        return None
    text = (
        f"It passes when this map is {best}, as it does for {cured[best]} of {len(failures)} other maps that it fails. "
        "Check that all directions, and all four edges, are treated alike."
    )
    return Hint("shape", text, "mirror")
