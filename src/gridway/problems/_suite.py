"""The test inputs of a problem, and their order."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from random import Random
from typing import Generic, Protocol, TypeVar

from gridway.base.cached import cached_property

# No problem statement limits the number of cases, so use few enough for any reasonable solution.
MAX_CASES = 40
MAX_SUITE_CELLS = 30_000
# Random inputs grow from the smallest size to the largest over this many inputs, and then start again.
INPUTS_PER_CYCLE = 50


class HasSize(Protocol):
    @property
    def size(self) -> int:
        """The number of cells in a maze, or of blocked squares on a board."""


Case = TypeVar("Case", bound=HasSize)
NamedInput = tuple[str, tuple[Case, ...]]


@dataclass(frozen=True)
class Suite(Generic[Case]):
    """The inputs of one problem. An input is a tuple of cases.

    Attributes:
        fixed_inputs: Makes the fixed inputs, which target common bugs.
        random_case: Makes a case at a scale from 0 (smallest) to 1 (largest).
        write: Turns cases into the text of an input.
        has_many_cases: Whether an input may hold more than one.
        max_cases: The maximum number of cases in an input.
    """

    fixed_inputs: Callable[[], Iterable[NamedInput[Case]]]
    random_case: Callable[[Random, float], Case]
    write: Callable[[Sequence[Case]], str]
    has_many_cases: bool = True
    max_cases: int = MAX_CASES

    @cached_property
    def fixed(self) -> list[NamedInput[Case]]:
        """The fixed inputs, smallest first, so that a bug appears on the smallest possible input."""
        allowed = (named for named in self.fixed_inputs() if self.has_many_cases or len(named[1]) == 1)
        return sorted(allowed, key=lambda named: (max(case.size for case in named[1]), len(named[1])))

    def inputs(self, seed: int) -> Iterator[NamedInput[Case]]:
        """Yield the fixed inputs, and then random ones without end."""
        yield from self.fixed
        random = Random(str(seed))  # As a number, -1 would be the same seed as 1.
        for number in count():
            yield (
                f"random-{number + 1}",
                self.random_input(random, (number % INPUTS_PER_CYCLE / (INPUTS_PER_CYCLE - 1)) ** 3),
            )

    def texts(self, seed: int) -> Iterator[tuple[str, str]]:
        """Yield the same inputs as `inputs`, as text."""
        return ((name, self.write(cases)) for name, cases in self.inputs(seed))

    def random_input(self, random: Random, scale: float) -> tuple[Case, ...]:
        """Make a random input. It usually has several cases if the problem allows that."""
        case_count = (
            random.choice([1, min(3, self.max_cases), self.max_cases, self.max_cases]) if self.has_many_cases else 1
        )
        cases: list[Case] = []
        while len(cases) < case_count and sum(case.size for case in cases) < MAX_SUITE_CELLS:
            cases.append(self.random_case(random, scale))
        return tuple(cases)
