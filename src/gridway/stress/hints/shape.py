"""The `shape` experiments: the same map in another orientation, or padded to a square."""

from itertools import islice
from typing import Any

from gridway.problems._problem import MapGeometry
from gridway.stress.hints.lab import Hint, Lab, failed

POOL, MAX_TRIED = 200, 40
FAILURES, MIN_CASES = 6, 3  # How many more failures to look for, and how many are required.
SQUARES = 12
SCALE = 0.04  # Sides of up to 8 or so: on the tiniest maps every cell lies on an edge.


def non_square(lab: Lab, geometry: MapGeometry) -> Hint | None:
    """Check that it fails only on maps that are not square."""

    def orientation(case: Any) -> int:
        height, width = geometry.sides(case)
        return (width > height) - (width < height)

    def squared(case: Any) -> Any:
        side = max(geometry.sides(case))
        return geometry.transform(case, lambda row, col: (row, col), side, side)

    [case] = lab.failure.cases
    if not orientation(case) or not lab.passes(squared(case)):
        return None
    pool = lab.random_cases(POOL, SCALE)
    squares = list(lab.trials(islice((each for each in pool if not orientation(each)), SQUARES)))
    if len(squares) < SQUARES // 2 or any(map(failed, squares)):
        return None
    alike = islice((each for each in pool if orientation(each) == orientation(case)), MAX_TRIED)
    failures = list(islice(filter(lab.fails, alike), FAILURES))
    if len(failures) < MIN_CASES or any(lab.fails(squared(each)) for each in failures):
        return None
    kind = "wider than tall" if orientation(case) > 0 else "taller than wide"
    change = "transposed" if lab.passes(lab.orientations(case)["transposed"]) else "padded to a square"
    text = (
        f"It passes when this map is {change}. It failed {len(failures)} more maps that are {kind}, and none of "
        f"{len(squares)} square ones. Check that rows are compared with the height, and columns with the width."
    )
    return Hint("shape", text, "oblong", lambda trial: any(map(orientation, trial.cases)))


def mirror(lab: Lab) -> Hint | None:
    """Check whether the solution passes this map, and most others that it fails, in one other orientation."""
    [case] = lab.failure.cases
    fixes = [name for name, view in lab.orientations(case).items() if lab.passes(view)]
    if not fixes:
        return None
    failures = list(islice(filter(lab.fails, lab.random_cases(2 * MAX_TRIED, SCALE)), FAILURES))
    fixed = {name: sum(lab.passes(lab.orientations(each)[name]) for each in failures) for name in reversed(fixes)}
    best = max(fixed, key=fixed.__getitem__)
    if fixed[best] < max(MIN_CASES, len(failures) * 2 / 3):
        return None
    text = (
        f"It passes when this map is {best}. The same is true for {fixed[best]} of {len(failures)} other maps that "
        "it fails. Check that all directions, and all four edges, are handled in the same way."
    )
    return Hint("shape", text, "mirror")
