"""The public `maze` function, which checks its arguments and calls a generator."""

from collections.abc import Callable, Sequence, Set
from itertools import islice
from typing import Any

import numpy as np

from gridway._kernels.carving import RandomStream
from gridway.base.arguments import amount, count, is_integer, is_list
from gridway.base.errors import ArgumentError, LimitError
from gridway.base.limits import MAX_CELLS, check_size
from gridway.base.wording import shown
from gridway.generate._kinds.caves import caves
from gridway.generate._kinds.perfect import braided, depth_first, wilson
from gridway.generate._kinds.rooms import rooms
from gridway.generate._kinds.simple import noise, serpentine
from gridway.generate._plan import FloorPlan, Shape
from gridway.generate._puzzles import build_maze
from gridway.puzzle.maze import Maze
from gridway.puzzle.text.characters import KEY_LETTERS

GENERATORS: dict[str, Callable[..., FloorPlan]] = {
    "perfect": depth_first,
    "wilson": wilson,
    "braided": braided,
    "rooms": rooms,
    "caves": caves,
    "noise": noise,
    "serpentine": serpentine,
}
KINDS = tuple(GENERATORS)
# The kinds that take each option.
KINDS_BY_OPTION = {"density": ("noise", "caves"), "loops": ("braided",)}


def maze(
    kind: str = "perfect",
    shape: int | Sequence[int] = (21, 41),
    *,
    seed: int = 0,
    lever: bool = False,
    keys: int = 0,
    solvable: bool = True,
    density: float | None = None,
    loops: float | None = None,
) -> Maze:
    """Generate a `Maze` for 4-way moves, with a start, an exit and an outer wall.

    The start is at or near the top left, and the exit at or near the bottom right, except that a serpentine ends where
    its corridor does. Perfect, wilson and braided mazes have their rooms on odd rows and columns, so an even size
    doubles the last wall. So does an even height in a serpentine. A lever or keys do not change a seed's walls.

    Args:
        kind: `"perfect"` (depth-first), `"wilson"`, `"braided"`, `"rooms"`, `"caves"`, `"noise"` or `"serpentine"`.
        shape: Rows and columns, the outer wall included, or the side of a square. The minimum is 3×5 or 5×3.
        seed: From 0 to 2**64 - 1. The same arguments give the same maze on every platform.
        lever: Add a lever, to be visited before the exit.
        keys: How many keys to place, up to 21. Every door blocks the route, and each key is behind the previous door.
            Keys are named `a`, `b`, `c` and so on, without `e`, `l`, `o`, `s` and `x`. A door may be several cells.
        solvable: If False, a wall cuts the start off from the exit.
        density: For noise and caves, the probability that a cell starts as a wall: 0.3 and 0.45 by default.
        loops: For a braided maze, the probability that a dead end is opened: 1 by default.

    Raises:
        ArgumentError: An argument is invalid, or the maze is too small for its keys, doors and lever.
        LimitError: The shape exceeds the size limit of a grid, or there are too many keys.

    Example:
        >>> maze("serpentine", (5, 7)).solve()
        Path(cost=10, steps=10, from (1, 1) to (3, 1))
        >>> [event.name for event in maze("caves", 40, keys=3).solve().events if event.kind == "key"]
        ['a', 'b', 'c']
    """
    if not isinstance(kind, str) or kind not in GENERATORS:
        raise ArgumentError(f"no kind of maze is named {shown(kind)}; choose from {', '.join(KINDS)}")
    if count(seed, "seed") >= 2**64:
        raise ArgumentError(f"seed must be below 2**64, not {shown(seed)}")
    if count(keys, "keys") > len(KEY_LETTERS):
        raise LimitError(f"a maze is made with at most {len(KEY_LETTERS)} keys, not {shown(keys)}")
    for name, switch in (("lever", lever), ("solvable", solvable)):
        if not isinstance(switch, bool | np.bool_):
            raise ArgumentError(f"{name} must be True or False, not {shown(switch)}")
    given = {"density": density, "loops": loops}
    options = {name: _read_probability(value, name, kind) for name, value in given.items() if value is not None}
    random = RandomStream(int(seed))
    plan = GENERATORS[kind](_read_shape(shape), random, **options)
    return build_maze(plan, random, lever=lever, keys=int(keys), solvable=solvable)


def _read_shape(shape: object) -> Shape:
    sides: list[Any] = list(islice(shape, 3)) if is_list(shape) and not isinstance(shape, Set) else [shape, shape]
    if len(sides) != 2 or not all(map(is_integer, sides)):
        raise ArgumentError(f"shape must be (rows, columns) or the side of a square, not {shown(shape)}")
    rows, cols = map(int, sides)
    if min(rows, cols) < 3 or max(rows, cols) < 5:
        raise ArgumentError(f"with its outer wall, a maze is at least 3×5 or 5×3, not {shown(rows)}×{shown(cols)}")
    if max(rows, cols) > MAX_CELLS:  # Such a side may be too long to print.
        raise LimitError(f"a side of {shown(max(rows, cols))} is past the limit of {MAX_CELLS:,} cells")
    check_size((rows, cols))
    return rows, cols


def _read_probability(value: object, name: str, kind: str) -> float:
    if kind not in KINDS_BY_OPTION[name]:
        raise ArgumentError(f"{name} is for {' and '.join(KINDS_BY_OPTION[name])}, not for {kind}")
    if (probability := amount(value, name, endless=True)) > 1:
        raise ArgumentError(f"{name} must be a probability from 0 to 1, not {shown(value)}")
    return probability
