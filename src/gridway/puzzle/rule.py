"""Rule: a rule of one's own, as a function of a state."""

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
    """A rule of your own, for `Maze(rule=...)`: a state that each step may change, pay for or forbid.

    Args:
        function: Takes `(state, move, here, there)`, and returns the next state and an extra price, or None to
            forbid the step. `move` is an offset, all zeros for a wait, and `here` and `there` are the kinds of the
            cells left and entered. It must be pure: a search calls it once for each set of arguments that it meets.
        start: The state at the start. A state is any hashable value.
        done: Tells whether a route may end in a state. By default any may.
        kinds: An array of the grid's shape. By default the characters of a parsed maze, or else None for every cell.

    Example:
        >>> import gridway as gw
        >>> def never_twice_alike(last, move, here, there):
        ...     return None if move == last else (move, 0)
        >>> gw.Maze.parse(["S.E", "..."], rule=Rule(never_twice_alike)).solve().steps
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
                f"a rule and its done are functions, not {shown(done if callable(function) else function)}"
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
    # NumPy would make text of the numbers in a list that holds both.
    return frozen(np.array(kinds, object) if is_listed and array.dtype.kind == "U" else array)
