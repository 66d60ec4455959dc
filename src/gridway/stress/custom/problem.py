"""Builds a `Problem` from a reference solution and either a shape or a generator."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import count
from random import Random

from gridway.base.cached import cached_property
from gridway.base.errors import GridwayError
from gridway.problems._problem import Problem, input_shrinkers
from gridway.problems._suite import NamedInput, Suite
from gridway.stress.custom.boards import geometry_of, suite_of
from gridway.stress.custom.find_layout import ParsedSamples, read_samples
from gridway.stress.custom.infer import LARGEST_SIDE, ShapeFlags, infer_shape
from gridway.stress.custom.layout import SIZES, CaseText, InputLayout
from gridway.stress.custom.programs import Generator, Reference
from gridway.stress.custom.shape import Board, Shape
from gridway.stress.custom.shrinkers import SHRINKER_COUNT, board_shrinkers

TINY_CELLS = 16
SEEDS = 2**31


def problem_like(shape: Shape, samples: Sequence[Sequence[CaseText]], reference: Reference) -> Problem[Board]:
    tiny = max(TINY_CELLS, shape.ranges["rows"].low * shape.ranges["columns"].low)
    suite = suite_of(shape, [shape.boards_of(cases) for cases in samples])
    return Problem(
        reference.answers,
        suite,
        board_shrinkers(shape),
        tiny,
        invalid_reason=reference.invalid_reason,
        geometry=geometry_of(shape),
    )


@dataclass(frozen=True)
class Generated:
    """A whole input from a generator. It can be shrunk only if its layout can be inferred."""

    text: str
    known_shape: tuple[Shape, tuple[Board, ...]] | None = None

    def __hash__(self) -> int:
        return hash(self.text)

    @property
    def size(self) -> int:
        return len(self.text)

    @cached_property
    def shaped(self) -> tuple[Shape, tuple[Board, ...]] | None:
        if self.known_shape:
            return self.known_shape
        with suppress(GridwayError):
            readings = read_samples([self.text])
            if layout := _safe_layout(readings):
                cases = readings[0].cases
                shape = infer_shape(layout, cases, ShapeFlags(max_size=str(LARGEST_SIDE)))
                if len(boards := shape.boards_of(cases)) == len(cases):
                    return shape, boards
        return None


def _safe_layout(readings: Sequence[ParsedSamples]) -> InputLayout | None:
    """Return a layout that gives a shrunk input the right sizes whichever parse is correct, or None."""

    def sizes(layout: InputLayout) -> tuple[tuple[int, int, str], ...]:
        lines = enumerate(layout.lines, layout.is_counted)
        return tuple((row, col, name) for row, line in lines for col, name in enumerate(line) if name in SIZES)

    layouts = [reading.layout for reading in readings]
    # Where rows and columns could come in either order, the grid stays square.
    for options in layouts, [layout.renamed(rows="side", columns="side") for layout in layouts]:
        if len(set(map(sizes, options))) == 1:
            return options[0]
    return None


class _SeededSuite(Suite[Generated]):
    """A suite whose inputs come from a generator, with consecutive seeds."""

    generate: Callable[[int], str]

    def __init__(self, generator: Generator, first_seed: int) -> None:
        self.generate = generator.generate
        super().__init__(
            fixed_inputs=lambda: [next(self.inputs(first_seed))],
            random_case=lambda random, scale: Generated(self.generate(random.randrange(SEEDS))),
            write=lambda cases: cases[0].text,
            has_many_cases=False,
        )

    def inputs(self, seed: int) -> Iterator[NamedInput[Generated]]:
        return ((f"seed {each}", (Generated(self.generate(each)),)) for each in count(seed))

    def random_input(self, random: Random, scale: float) -> tuple[Generated, ...]:
        with suppress(GridwayError):  # A failure is being shrunk, and an error from the generator must not discard it.
            return super().random_input(random, scale)
        return ()


def generated_problem(generator: Generator, first_seed: int, reference: Reference) -> Problem[Generated]:
    suite = _SeededSuite(generator, first_seed)
    # The real shrinkers depend on each input's shape, so these refer to them by index. The extra one drops cases.
    shrinkers = [partial(_simpler, index) for index in range(SHRINKER_COUNT + 1)]
    return Problem(
        reference.answers, suite, shrinkers, 2 * TINY_CELLS, unit="character", invalid_reason=reference.invalid_reason
    )


def _simpler(index: int, generated: Generated) -> Iterator[Generated]:
    if generated.shaped:
        shape, boards = generated.shaped
        for simpler in input_shrinkers(board_shrinkers(shape))[index](boards):
            yield Generated(shape.write(simpler), (shape, simpler))
