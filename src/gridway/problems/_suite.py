"""What it takes to make a problem's inputs, and the order in which they come."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from random import Random
from typing import Generic, Protocol, TypeVar

from gridway.base.cached import cached_property

# No statement limits the cases in a file, so stay where any fair solution has room and time.
MAX_CASES = 40
MAX_SUITE_CELLS = 30_000
# Random inputs grow from the smallest to the limits over this many, and then start again.
SWEEP = 50


class Measured(Protocol):
    @property
    def size(self) -> int:
        """A maze's cells, or a board's blocked squares."""


Case = TypeVar("Case", bound=Measured)
Named = tuple[str, tuple[Case, ...]]


@dataclass(frozen=True)
class Suite(Generic[Case]):
    """The inputs of one problem. An input is a tuple of cases.

    Attributes:
        picked: Makes the inputs that aim at the usual faults.
        random_case: Makes a case at a scale from 0, tiny, to 1, the limits.
        write: Turns cases into the text of an input.
        has_many_cases: Whether an input may hold more than one.
        most_cases: How many, if so.
    """

    picked: Callable[[], Iterable[Named[Case]]]
    random_case: Callable[[Random, float], Case]
    write: Callable[[Sequence[Case]], str]
    has_many_cases: bool = True
    most_cases: int = MAX_CASES

    @cached_property
    def fixed(self) -> list[Named[Case]]:
        """The picked inputs, smallest first, so that a fault shows on as little as it can."""
        allowed = (named for named in self.picked() if self.has_many_cases or len(named[1]) == 1)
        return sorted(allowed, key=lambda named: (max(case.size for case in named[1]), len(named[1])))

    def inputs(self, seed: int) -> Iterator[Named[Case]]:
        """Yield the fixed inputs, and then random ones without end."""
        yield from self.fixed
        random = Random(str(seed))  # As a number, -1 would be the same seed as 1.
        for number in count():
            yield f"random-{number + 1}", self.random_input(random, (number % SWEEP / (SWEEP - 1)) ** 3)

    def texts(self, seed: int) -> Iterator[tuple[str, str]]:
        """As `inputs`, with each written out."""
        return ((name, self.write(cases)) for name, cases in self.inputs(seed))

    def random_input(self, random: Random, scale: float) -> tuple[Case, ...]:
        """Make one case or, where the problem allows it, more often many."""
        wanted = (
            random.choice([1, min(3, self.most_cases), self.most_cases, self.most_cases]) if self.has_many_cases else 1
        )
        cases: list[Case] = []
        while len(cases) < wanted and sum(case.size for case in cases) < MAX_SUITE_CELLS:
            cases.append(self.random_case(random, scale))
        return tuple(cases)
