"""Rule: a custom rule, written as a state transition function."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridway.base.arrays import frozen
from gridway.base.errors import ArgumentError
from gridway.base.limits import check_size
from gridway.base.wording import shown

Transition: TypeAlias = Callable[[Any, tuple[int, ...], Any, Any], tuple[Hashable, float] | None]


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Rule:
    """A custom rule for `Maze(rule=...)`: a function that tracks a state, and may add a cost to a step or forbid it.

    The search stores the function's results in a table, so it is fastest with few states and few kinds of cell. If the
    function raises, returns something invalid or exceeds a limit, the error shows its arguments. To pickle a maze with
    a rule, define the rule's functions at the top level of a module.

    Args:
        function: Takes `(state, move, here, there)`, and returns the next state and an extra cost, or None to
            forbid the step. `move` is an offset: all zeros for a wait, the even-row offset on a hex grid, and the
            displacement for a portal. `here` and `there` are the kinds of the cells left and entered. It must be pure,
            since a search calls it only once for each set of arguments. It sees every repeat of a slide: the extra cost
            is paid in full, and None stops the slide.
        start: The state at the start. A state is any hashable value.
        done: Takes a state, and returns True if a route may end in it. By default a route may end in any state.
        kinds: A label for each cell, in an array of the grid's shape. The default is the characters of a parsed maze,
            and otherwise None for every cell.

    Example:
        >>> import gridway as gw
        >>> def never_repeat_a_move(last, move, here, there):
        ...     return None if move == last else (move, 0)
        >>> gw.Maze.parse(["S.E", "..."], rule=Rule(never_repeat_a_move)).solve().steps
        4
    """

    function: Transition
    start: Hashable
    done: Callable[[Any], object] | None
    kinds: NDArray[Any] | None

    def __init__(
        self,
        function: Transition,
        start: Hashable = None,
        done: Callable[[Any], object] | None = None,
        kinds: ArrayLike | None = None,
    ) -> None:
        if not callable(function) or not (done is None or callable(done)):
            raise ArgumentError(
                f"a rule's function and done must be callable, not {shown(done if callable(function) else function)}"
            )
        try:
            hash(start)
        except TypeError:
            raise ArgumentError(f"a rule's states must be hashable, as tuples are, and {shown(start)} is not") from None
        vars(self).update(
            function=function, start=start, done=done, kinds=None if kinds is None else _read_kinds(kinds)
        )

    def __repr__(self) -> str:
        return f"Rule({getattr(self.function, '__name__', None) or shown(self.function)}, start={shown(self.start)})"


def _read_kinds(kinds: ArrayLike) -> NDArray[Any]:
    try:
        is_listed = isinstance(kinds, list | tuple)
        if isinstance(kinds, list | tuple) and all(isinstance(row, str) for row in kinds):
            kinds = [list(str(row)) for row in kinds]
        check_size(np.shape(kinds))
        array = np.array(kinds)
    except ValueError as error:
        if type(error) is not ValueError:
            raise
        raise ArgumentError("kinds is ragged: its rows differ in length") from None
    # NumPy would convert the numbers to strings in a list that holds both.
    return frozen(np.array(kinds, object) if is_listed and array.dtype.kind == "U" else array)
