"""`gridway stress --like`: reading the samples, and asking about what they leave open."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from types import SimpleNamespace
from typing import Any, NoReturn

from gridway.base.errors import ArgumentError, FormatError
from gridway.base.wording import counted
from gridway.cli.messages import as_flag, blaming, fail, note, open_text, worded
from gridway.problems._problem import Problem
from gridway.stress.custom.find_layout import Reading, read_samples
from gridway.stress.custom.infer import Stated, as_flags, infer_shape
from gridway.stress.custom.layout import GRID, Layout
from gridway.stress.custom.problem import problem_like
from gridway.stress.custom.programs import Reference
from gridway.stress.custom.questions import (
    Guess,
    Question,
    cell_questions,
    layout_question,
    number_questions,
    relaxations,
    size_questions,
)
from gridway.stress.custom.size_order import confirmed_order

MAX_SAMPLE = 2**22  # Characters.
MAX_CHOICES = 12
SIZE_NAMES = {"n", "m", "h", "w", "r", "c", "row", "col", "cols", "column", "height", "width", "size"}
LAYOUT_ADVICE = "name its lines with --layout, or make inputs with a program of your own and --generator"

# The problem without one rule that was inferred, and the question to ask if a solution fails only there.
WiderProblem = tuple[Question, Problem[Any]]


def sampled_problem(
    flags: SimpleNamespace, reference: Reference, start_solution: Callable[[], Reference] | None
) -> tuple[Problem[Any], list[WiderProblem]]:
    stated = Stated(flags.cells, flags.marks, flags.corners, flags.border, flags.max_size, flags.range, flags.places)
    readings = _readings(list(dict.fromkeys(flags.like)), None if flags.layout is None else Layout.parse(flags.layout))
    if flags.layout is not None:
        _refuse_misnamed_sizes(readings[0])
    guesses = _guesses(readings, stated)
    shapes = [guess.shape for guess in guesses]
    questions = [*size_questions(guesses[0], stated), *cell_questions(guesses[0], stated)]
    if len(shapes) == 1:
        shape = shapes[0]
        questions += number_questions(guesses[0], stated)
    else:
        is_order = len(shapes) == 2 and shapes[0].layout.transposed() == shapes[1].layout
        questions += number_questions(guesses[0], stated) if is_order else ()
        found = None
        if is_order and not questions:
            found = confirmed_order(shapes, reference.words, start_solution().words if start_solution else None)
        if found is None:
            ask([layout_question(guesses, stated, is_order=is_order), *questions])
        shape = found
    if questions:
        ask(questions)
    samples = next(reading.samples for reading in readings if reading.layout == shape.layout)
    spelled = " ".join(as_flag(name, value) for name, value in as_flags(shape))
    note(f"from {counted(sum(map(len, samples)), 'case')}, inputs are made as if by {spelled}", ", ".join(flags.like))
    wider = [(question, problem_like(other, samples, reference)) for question, other in relaxations(shape, stated)]
    return problem_like(shape, samples, reference), wider


def ask(questions: Sequence[Question], cause: str = "the samples can be read in more than one way") -> NoReturn:
    """Exit with the flags for each reading."""
    error = ArgumentError(f"{cause}; add the flags that match the statement, or more samples with --like")
    for text, choices in questions:
        error.add_note(text)
        spelled = [" ".join(as_flag(*flag) for flag in choice.flags) for choice in choices[:MAX_CHOICES]]
        for words, choice in zip(spelled, choices, strict=False):
            error.add_note(f"  {words:{max(map(len, spelled))}}  ({choice.meaning})")
        if len(choices) > MAX_CHOICES:
            error.add_note(f"  and {len(choices) - MAX_CHOICES} more like these")
    fail(error)


def _readings(files: Sequence[str], given: Layout | None) -> list[Reading]:
    texts = [_text_of(file) for file in files]
    try:
        return read_samples(texts, given)
    except FormatError:
        for file, text in zip(files, texts, strict=True):
            try:
                read_samples([text], given)
            except FormatError as fault:
                fail(_misfit(fault, given, texts) if given else f"{worded(fault)}; {LAYOUT_ADVICE}", file)
        if given:
            fail("some samples have spaces between their cells, and others have none", ", ".join(files))
        fail("no one layout fits all the samples; check that they are inputs of the same problem", ", ".join(files))


def _misfit(fault: FormatError, given: Layout, texts: Sequence[str]) -> ArgumentError:
    error = ArgumentError(f"{worded(fault)}, so the sample does not fit {as_flag('layout', str(given))}")
    with suppress(FormatError):
        for reading in read_samples(texts)[:MAX_CHOICES]:
            error.add_note(f"It does fit {as_flag('layout', str(reading.layout))}")
    return error


def _refuse_misnamed_sizes(reading: Reading) -> None:
    """In `n m / grid`, both would be random numbers, and a right solution would be blamed for trusting them."""
    layout, cases = reading.layout, reading.cases
    header = [name for line in layout.lines[: layout.lines.index((GRID,))] for name in line]
    for size in () if layout.is_square else ("rows", "columns"):
        for name in () if size in header else layout.others:
            is_equal = all(case.numbers[name] == case.size(size) for case in cases)
            if is_equal and name in header and name.lower() in SIZE_NAMES:
                raise ArgumentError(
                    f"in {as_flag('layout', str(layout))}, {name} would not follow the grid's size, but it is the "
                    f"number of {size} in every sample; call a size rows, columns or side, or else use a name like k"
                )


def _text_of(file: str) -> str:
    with blaming(file), open_text(file) as stream:
        text = stream.read(MAX_SAMPLE + 1)
    if len(text) > MAX_SAMPLE:
        fail(f"a sample may have at most {MAX_SAMPLE:,} characters", file)
    if not "".join(text.split()).isprintable():
        fail("the sample is not plain text; save it as UTF-8", file)
    return text


def _guesses(readings: Sequence[Reading], stated: Stated) -> list[Guess]:
    """The readings that the flags allow. A range of `cases`, for one, rules out those with no count."""
    guesses, errors = [], []
    for reading in readings:
        try:
            guesses.append(Guess(infer_shape(reading.layout, reading.cases, stated), reading.cases))
        except ArgumentError as error:
            errors.append(error)
    if not guesses:
        raise errors[0]
    return guesses
