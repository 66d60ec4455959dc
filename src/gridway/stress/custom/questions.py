"""Questions for the user where the samples are ambiguous and a wrong guess would give a wrong verdict.

A shape that is too narrow hides bugs, and one that is too wide fails a correct solution on an invalid input.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from string import digits
from typing import NamedTuple

from gridway.base.errors import Mention
from gridway.stress.custom.infer import FLOORS, MAX_MARKS, ShapeFlags, cell_counts, floor_first, seen_range
from gridway.stress.custom.layout import GRID, SIZES, CaseText, InputLayout, Words, are_whole
from gridway.stress.custom.shape import Shape

MANY_GRIDS = 10  # A cell that occurs exactly once in this many grids does not do so by chance.
MAX_LISTED_CELLS = 10
USUAL_WALLS = {"#", "X"}  # A star is as often water or an item.


class FlagChoice(NamedTuple):
    """One possible answer to a question, and the flags that select it."""

    flags: Sequence[Mention]
    meaning: str


class Question(NamedTuple):
    text: str
    choices: Sequence[FlagChoice]


class Guess(NamedTuple):
    """The most likely shape for one layout, and the samples' cases as parsed with that layout."""

    shape: Shape
    cases: Sequence[CaseText]


def layout_question(guesses: Sequence[Guess], stated: ShapeFlags, *, is_order: bool) -> Question:
    """Ask which layout is right. If they differ only in the order of sizes, `number_questions` asks for the ranges."""
    choices = []
    for shape, _ in guesses:
        numbers = [name for name in shape.layout.others if not is_order and name not in stated.ranged]
        flags = [("layout", str(shape.layout)), *(("range", f"{name}={shape.ranges[name]}") for name in numbers)]
        limits = f"; use the statement's limits for {', '.join(numbers)}" if numbers else ""
        choices.append(FlagChoice(flags, _describe(shape.layout) + limits))
    if is_order:
        square = guesses[0].shape.layout.renamed(rows="side", columns="k")
        choices.append(FlagChoice([("layout", str(square))], "always square, k is a parameter"))
    return Question("What does each number mean?", choices)


def _describe(layout: InputLayout) -> str:
    sizes = [name for line in layout.lines for name in line if name in SIZES]
    parts = ["the first line counts the cases"] if layout.is_counted else []
    parts += [f"{' '.join(layout.ending)} ends the cases"] if layout.ending and are_whole(layout.ending) else []
    parts += [" before ".join(sizes)] if len(sizes) > 1 else []
    parts += [f"{name} is a parameter" for name in layout.others]
    return ", ".join(parts) or "one grid"


def number_questions(guess: Guess, stated: ShapeFlags) -> Iterator[Question]:
    """Ask for the range of each number, since a sample shows a few values but not the limits."""
    shape, cases = guess
    for line in shape.layout.lines:
        if not (names := [name for name in line if name in shape.layout.others and name not in stated.ranged]):
            continue
        values = {name: [case.numbers[name] for case in cases] for name in names}
        seen = [("range", f"{name}={seen_range(values[name])}") for name in names]
        choices = [FlagChoice(seen, "fixed limits; use the statement's")]
        for first in (0, 1) if len(names) % 2 == 0 else ():
            for axes in ("rows", "columns"), ("columns", "rows"):
                sizes = {name: axes[index % 2] for index, name in enumerate(names)}
                if all(0 <= case.numbers[name] - first < case.size(sizes[name]) for case in cases for name in names):
                    flags = [("range", f"{name}={first}..{sizes[name]}{'' if first else '-1'}") for name in names]
                    choices.append(FlagChoice(flags, f"a position, {axes[0][:-1]} first, counted from {first}"))
        yield Question(f"What values may {', '.join(names)} have?", choices)


def size_questions(guess: Guess, stated: ShapeFlags) -> Iterator[Question]:
    """Ask whether a size that the input does not give is fixed. In a maze with S and E, assume that it is not."""
    shape, cases = guess
    named = {name for line in shape.layout.lines for name in line}
    has_start_and_exit = set(shape.marks) >= {"S", "E"}
    if has_start_and_exit or stated.max_size is not None or "side" in named:
        return
    sizes = {name: {case.size(name) for case in cases} for name in SIZES[:2] if name not in {*named, *stated.ranged}}
    if fixed := {name: min(seen) for name, seen in sizes.items() if len(seen) == 1}:
        same = [("range", f"{name}={size}") for name, size in fixed.items()]
        varied = [("range", f"{name}={shape.ranges[name]}") for name in fixed]
        choices = [FlagChoice(same, "always as in the samples"), FlagChoice(varied, "any up to this limit")]
        yield Question(f"How many {' and '.join(fixed)} may a {GRID} have?", choices)


def cell_questions(guess: Guess, stated: ShapeFlags) -> Iterator[Question]:
    """Ask which cells and marks may occur. Each affects the other, so every choice states both."""
    shape, cases = guess
    tallies = cell_counts(cases)
    tally = sum(tallies, Counter[str]())
    if stated.marks is None and (counts := _doubtful_counts(shape, tallies, tally, stated)):
        settled = [mark for mark in shape.marks if mark not in counts]
        options = [[]] if len(counts) > MAX_MARKS else [[each for each in counts if each != cell] for cell in counts]
        choices = []
        for fixed in dict.fromkeys(map(tuple, [counts, *options, ()])):
            marks = (*settled, *(cell for cell in fixed for _ in range(counts[cell])))
            free = [cell for cell in counts if cell not in fixed]
            meaning = f"any number of {' '.join(free)}" if free else f"a fixed number of {' '.join(fixed)}"
            for flags, more in _cell_choices(shape, tally, marks, free, stated):
                flags = [("marks", shape.layout.separator.join(marks)), *flags]
                choices.append(FlagChoice(flags, f"{meaning}; {more}" if more else meaning))
        yield Question(f"Which cells may occur, and how many of {' '.join(counts)} does a grid have?", choices)
    elif len(choices := _cell_choices(shape, tally, shape.marks, (), stated)) > 1 or not (
        shape.symbols or stated.has_cells
    ):
        yield Question("Which cells may occur?", choices)


def _doubtful_counts(
    shape: Shape, tallies: Sequence[Counter[str]], tally: Counter[str], stated: ShapeFlags
) -> dict[str, int]:
    """Return the cells that occur once, or twice, in every grid that has them. That may be a rule or chance."""
    ordinary = {".", "#", *(shape.symbols if stated.cells is not None else ())}
    ordinary |= {shape.floor} & set(FLOORS) | {shape.wall} & USUAL_WALLS
    if {"S", "E"} <= set(shape.marks):
        ordinary |= {"S", "E"}
    if len(tallies) >= MANY_GRIDS:
        ordinary |= set(shape.marks)
    are_numbers = not shape.symbols or are_whole(shape.symbols)
    counts = {}
    for cell in tally:
        if cell not in ordinary and (cell in shape.marks or not (are_numbers and are_whole([cell]))):
            seen = {each[cell] for each in tallies} - {0}
            if seen in ({1}, {2}):
                counts[cell] = seen.pop()
    return counts


def _cell_choices(
    shape: Shape, tally: Counter[str], marks: Words, free: Sequence[str], stated: ShapeFlags
) -> list[FlagChoice]:
    """Return the choices for the cells that are not marks. There is only one if the floor and wall are both obvious."""

    def listed(cells: Sequence[str], meaning: str) -> FlagChoice:
        return FlagChoice([("cells", shape.layout.separator.join(dict.fromkeys(cells)))], meaning)

    if stated.has_cells:
        return [listed([*shape.symbols, *free], "") if shape.symbols and free else FlagChoice([], "")]
    kinds = [cell for cell, _ in tally.most_common() if cell not in marks]
    if kinds and are_whole(kinds):
        codes = floor_first(kinds, shape.floor)
        if set(kinds) == {"0", "1"}:
            return [listed(codes, "")]
        choices = [listed(codes, "only these cells")] if len(codes) <= MAX_LISTED_CELLS else []
        if set(kinds) < {"0", "1"}:
            choices.append(listed([*codes, "0", "1"], "floor and walls"))
        amounts = seen_range([int(kind) for kind in kinds])
        if not any(are_whole([mark]) and amounts.low <= int(mark) <= amounts.high for mark in marks):
            choices.append(
                FlagChoice([("range", f"cells={amounts}")], "any number in a range; use the statement's limits")
            )
        return choices
    seen = [cell for cell in floor_first(kinds, shape.floor) if cell in kinds]
    missing = {
        "floor": "" if set(seen) & set(FLOORS) else ".",
        "walls": "" if set(seen) & USUAL_WALLS else "#",
        "digits": [digit for digit in digits[1:] if digit not in tally] if set(seen) & set(digits) else "",
    }
    if not (lacking := [name for name, cells in missing.items() if cells]):
        return [listed(seen, "")]
    more = floor_first([*seen, *(cell for cells in missing.values() for cell in cells if cell not in marks)], "")
    also = listed(more, f"also {' and '.join(lacking)}; use the statement's characters")
    return [listed(seen, "only these cells"), also] if seen else [also, listed(["."], "only floor")]


def relaxations(shape: Shape, stated: ShapeFlags) -> Iterator[tuple[Question, Shape]]:
    """For each rule that was inferred and not stated, yield a question about it and the shape without it.

    Inputs that follow such a rule are valid in both cases, so the question matters only if a solution passes them
    all.
    """

    def question(text: str, flag: str, kept: str, dropped: str = "") -> Question:
        choices = [
            FlagChoice([(flag, kept)], "yes, and the solution passes"),
            FlagChoice([(flag, dropped)], "no, and it fails"),
        ]
        return Question(text, choices)

    if shape.border and stated.border is None:
        yield (
            question(f"Does {shape.border} always surround the grid?", "border", shape.border),
            replace(shape, border=""),
        )
    if shape.corners and stated.corners is None:
        text = f"Are the top left and bottom right cells always {shape.corners}?"
        yield question(text, "corners", shape.corners), replace(shape, corners="")
    if shape.has_open_places and stated.places is None:
        text = "Is a position in the input always on a floor cell?"
        yield question(text, "places", "floor", "any"), replace(shape, has_open_places=False)
