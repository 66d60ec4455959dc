"""Finds a sample's layout, by trying each common layout to see which ones match every line."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, product
from string import ascii_lowercase
from typing import NamedTuple

from gridway.base.errors import FormatError
from gridway.stress.custom.layout import (
    GRID,
    REPEAT,
    SIZES,
    CaseText,
    InputLayout,
    InputLine,
    LayoutReader,
    Words,
    are_whole,
    filled_lines,
)

MAX_HEADER_LINES, MAX_TRAILER_LINES, MAX_NUMBERS_PER_LINE = 3, 2, 8
_LIST_SYNTAX = set(",\"'“”[]{}")


class ParsedSamples(NamedTuple):
    """A layout that fits the samples, and the cases of each sample."""

    layout: InputLayout
    samples: list[list[CaseText]]

    @property
    def cases(self) -> list[CaseText]:
        return [case for sample in self.samples for case in sample]


def read_samples(texts: Sequence[str], given: InputLayout | None = None) -> list[ParsedSamples]:
    """Return the samples as parsed by each layout that fits them all, most likely first, or raise `FormatError`."""
    samples = [filled_lines(text) for text in texts]
    if not all(samples):
        raise FormatError("the sample is empty")
    if given:
        return [_read(given, samples)]
    readings: list[ParsedSamples] = []
    for candidate in dict.fromkeys(_candidates(samples[0])):
        with suppress(FormatError):
            reading = _read(candidate, samples)
            # Any single case fits "repeat to the end of the file", so that layout needs a sample with several cases.
            is_shown = candidate.ending != (REPEAT,) or len(reading.cases) > len(samples)
            if is_shown and _is_plausible(reading.layout, reading.cases):
                readings.append(reading)
    if not readings:
        raise FormatError("the sample does not look like grids of cells with a few numbers around each")
    best = max(_layout_score(reading.layout) for reading in readings)
    return [reading for reading in readings if _layout_score(reading.layout) == best]


def _layout_score(layout: InputLayout) -> tuple[int, bool, bool]:
    """Score a layout. A number that equals a size is most likely that size, and sizes usually share a line."""
    counts = [sum(name in SIZES for name in line) for line in layout.lines]
    return sum(counts), max(counts) > 1, layout.is_square


def _read(layout: InputLayout, samples: Sequence[Sequence[InputLine]]) -> ParsedSamples:
    """Parse the samples with and without spaces between cells. If both fail, raise the error from the later line."""
    errors = []
    for separator in " ", "":
        try:
            read = [LayoutReader(replace(layout, separator=separator), lines).read() for lines in samples]
        except FormatError as error:
            errors.append(error)
            continue
        gaps = frozenset(gap for found, _ in read for gap in found.gaps)
        reading = ParsedSamples(replace(layout, separator=separator, gaps=gaps), [cases for _, cases in read])
        if not separator or any(len(cells[0]) > 1 for cells, _ in reading.cases):
            return reading
        # A row with one word is a single number only if the input gives the width.
        has_width = any(name in ("columns", "side") for line in layout.lines for name in line)
        if has_width and are_whole(row[0] for cells, _ in reading.cases for row in cells):
            return reading
    raise max(reversed(errors), key=lambda error: error.line or 0)


def _candidates(lines: Sequence[InputLine]) -> Iterator[InputLayout]:
    """Yield layouts, most likely first: few lines before many, two sizes before one, a count before a number."""
    framings: list[tuple[bool, Words]] = [(True, ()), (False, ()), (False, (REPEAT,))]
    if set(lines[-1].words) in ({"0"}, {"-1"}):
        framings.insert(0, (False, lines[-1].words))
    sizings: list[list[Words]] = [[("rows", "columns"), ("columns", "rows")], [("side",)], [("rows",)]]
    depths = product(range(MAX_TRAILER_LINES + 1), range(1, MAX_HEADER_LINES + 1), sizings, framings)
    for below, above, orders, (is_counted, ending) in depths:
        header = lines[is_counted : is_counted + above]
        last = len(lines) - (ending not in ((), (REPEAT,)))
        around = [line.words for line in (*header, *lines[max(last - below, 0) : last])]
        if len(header) < above or not all(len(words) <= MAX_NUMBERS_PER_LINE and are_whole(words) for words in around):
            continue
        if sum(map(len, around)) > len(ascii_lowercase) or is_counted + above == len(lines):
            continue
        first_row = lines[is_counted + above].words
        widths = str(len(first_row)), str(len(first_row[0]))
        places = [(row, col) for row in range(above) for col in range(len(around[row]))]
        for chosen, order in product(combinations(places, len(orders[0])), orders):
            sizes, letters = dict(zip(chosen, order, strict=True)), iter(ascii_lowercase)
            if any(name != "rows" and around[row][col] not in widths for (row, col), name in sizes.items()):
                continue
            if order == ("rows",) and len(first_row) > 1 and are_whole(first_row):
                continue
            named = [
                tuple(sizes.get((row, col)) or next(letters) for col in range(len(words)))
                for row, words in enumerate(around)
            ]
            yield InputLayout((*named[:above], (GRID,), *named[above:]), is_counted, ending)
    yield InputLayout(((GRID,),))
    yield InputLayout(((GRID,),), ending=(REPEAT,))


def _is_plausible(layout: InputLayout, cases: Sequence[CaseText]) -> bool:
    """Return False for input that parses as a grid only by chance, such as a list of edges, queries or strings."""
    grid = layout.lines.index((GRID,))
    header, trailer = [name for line in layout.lines[:grid] for name in line], layout.lines[grid + 1 :]
    cells = {cell for case in cases for row in case.cells for cell in row}
    if "columns" not in header and "side" not in header:
        is_small = all(min(len(case.cells), len(case.cells[0])) < 2 for case in cases)
        if is_small or cells & _LIST_SYNTAX or (layout.separator and are_whole(cells)):
            return False
    if layout.separator and are_whole(cells):
        widths = {len(case.cells[0]) for case in cases}
        if any(widths == {len(line)} for line in (*layout.lines[1:grid], *trailer)):
            return False  # That line could equally be a row of the grid.
    # A number that counts the lines below it would have to change with them.
    counts = [(line[0], len(trailer) - 1 - index) for index, line in enumerate(trailer[:-1]) if len(line) == 1]
    counts += [(name, len(trailer)) for name in header if trailer and name in layout.others]
    return not any(all(case.numbers[name] == length for case in cases) for name, length in counts)
