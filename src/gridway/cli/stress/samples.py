"""`gridway stress --like`: reads the samples, and asks the user about anything that is ambiguous."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from types import SimpleNamespace
from typing import Any, NoReturn

from gridway.base.errors import ArgumentError, FormatError
from gridway.base.wording import counted
from gridway.cli.messages import as_flag, blaming, fail, note, open_text, worded
from gridway.problems._problem import Problem
from gridway.stress.custom.find_layout import ParsedSamples, read_samples
from gridway.stress.custom.infer import ShapeFlags, as_flags, infer_shape
from gridway.stress.custom.layout import GRID, InputLayout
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
LAYOUT_ADVICE = "describe its lines with --layout, or make the inputs with your own program and --generator"

# The problem without one rule that was inferred, and the question to ask if a solution fails only there.
RelaxedProblem = tuple[Question, Problem[Any]]


def sampled_problem(
    flags: SimpleNamespace, reference: Reference, start_solution: Callable[[], Reference] | None
) -> tuple[Problem[Any], list[RelaxedProblem]]:
    stated = ShapeFlags(
        flags.cells, flags.marks, flags.corners, flags.border, flags.max_size, flags.range, flags.places
    )
    readings = _readings(
        list(dict.fromkeys(flags.like)), None if flags.layout is None else InputLayout.parse(flags.layout)
    )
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
    note(f"from {counted(sum(map(len, samples)), 'case')}, inferred the flags {spelled}", ", ".join(flags.like))
    relaxed = [(question, problem_like(other, samples, reference)) for question, other in relaxations(shape, stated)]
    return problem_like(shape, samples, reference), relaxed


def ask(questions: Sequence[Question], cause: str = "the samples can be read in more than one way") -> NoReturn:
    """Exit with an error that lists the questions, and the flags for each possible answer."""
    error = ArgumentError(f"{cause}; add the flags that match the statement, or more samples with --like")
    for text, choices in questions:
        error.add_note(text)
        spelled = [" ".join(as_flag(*flag) for flag in choice.flags) for choice in choices[:MAX_CHOICES]]
        for words, choice in zip(spelled, choices, strict=False):
            error.add_note(f"  {words:{max(map(len, spelled))}}  ({choice.meaning})")
        if len(choices) > MAX_CHOICES:
            error.add_note(f"  and {len(choices) - MAX_CHOICES} more like these")
    fail(error)


def _readings(files: Sequence[str], given: InputLayout | None) -> list[ParsedSamples]:
    texts = [_text_of(file) for file in files]
    try:
        return read_samples(texts, given)
    except FormatError:
        for file, text in zip(files, texts, strict=True):
            try:
                read_samples([text], given)
            except FormatError as error:
                fail(_layout_error(error, given, texts) if given else f"{worded(error)}; {LAYOUT_ADVICE}", file)
        if given:
            fail("some samples have spaces between their cells, and others have none", ", ".join(files))
        fail("no single layout fits all the samples; check that they are inputs of the same problem", ", ".join(files))


def _layout_error(cause: FormatError, given: InputLayout, texts: Sequence[str]) -> ArgumentError:
    error = ArgumentError(f"{worded(cause)}, so the sample does not fit {as_flag('layout', str(given))}")
    with suppress(FormatError):
        for reading in read_samples(texts)[:MAX_CHOICES]:
            error.add_note(f"It does fit {as_flag('layout', str(reading.layout))}")
    return error


def _refuse_misnamed_sizes(reading: ParsedSamples) -> None:
    """Reject a layout such as `n m / grid`, in which both numbers would be random and a correct solution would fail."""
    layout, cases = reading.layout, reading.cases
    header = [name for line in layout.lines[: layout.lines.index((GRID,))] for name in line]
    for size in () if layout.is_square else ("rows", "columns"):
        for name in () if size in header else layout.others:
            is_equal = all(case.numbers[name] == case.size(size) for case in cases)
            if is_equal and name in header and name.lower() in SIZE_NAMES:
                raise ArgumentError(
                    f"in {as_flag('layout', str(layout))}, {name} would be a random number, but it is the "
                    f"number of {size} in every sample; name a size rows, columns or side, or else use a name like k"
                )


def _text_of(file: str) -> str:
    with blaming(file), open_text(file) as stream:
        text = stream.read(MAX_SAMPLE + 1)
    if len(text) > MAX_SAMPLE:
        fail(f"a sample may have at most {MAX_SAMPLE:,} characters", file)
    if not "".join(text.split()).isprintable():
        fail("the sample is not plain text; save it as UTF-8", file)
    return text


def _guesses(readings: Sequence[ParsedSamples], stated: ShapeFlags) -> list[Guess]:
    """Return the shape for each layout that the flags allow. For example, a range of `cases` requires a count."""
    guesses, errors = [], []
    for reading in readings:
        try:
            guesses.append(Guess(infer_shape(reading.layout, reading.cases, stated), reading.cases))
        except ArgumentError as error:
            errors.append(error)
    if not guesses:
        raise errors[0]
    return guesses
