"""Finding a sample's layout, by reading it in each of the usual ones to see which account for every line."""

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
    Layout,
    Line,
    Reader,
    Words,
    Written,
    are_whole,
    filled_lines,
)

MAX_HEADER_LINES, MAX_TRAILER_LINES, MAX_NUMBERS_PER_LINE = 3, 2, 8
_LIST_SYNTAX = set(",\"'“”[]{}")


class Reading(NamedTuple):
    """A layout that fits the samples, and the cases of each sample."""

    layout: Layout
    samples: list[list[Written]]

    @property
    def cases(self) -> list[Written]:
        return [case for sample in self.samples for case in sample]


def read_samples(texts: Sequence[str], given: Layout | None = None) -> list[Reading]:
    """Give every reading that fits all the samples, the likeliest first, or raise `FormatError`."""
    samples = [filled_lines(text) for text in texts]
    if not all(samples):
        raise FormatError("the sample is empty")
    if given:
        return [_read(given, samples)]
    readings: list[Reading] = []
    for candidate in dict.fromkeys(_candidates(samples[0])):
        with suppress(FormatError):
            reading = _read(candidate, samples)
            # Any lone case could be repeated to the end of the file, so that needs a sample with several.
            is_shown = candidate.ending != (REPEAT,) or len(reading.cases) > len(samples)
            if is_shown and _is_believable(reading.layout, reading.cases):
                readings.append(reading)
    if not readings:
        raise FormatError("the sample is not grids of cells with a few numbers round each")
    best = max(_sizes_explained(reading.layout) for reading in readings)
    return [reading for reading in readings if _sizes_explained(reading.layout) == best]


def _sizes_explained(layout: Layout) -> tuple[int, bool, bool]:
    """A number that equals a size is far more likely to be that size than a parameter, and sizes share a line."""
    counts = [sum(name in SIZES for name in line) for line in layout.lines]
    return sum(counts), max(counts) > 1, layout.is_square


def _read(layout: Layout, samples: Sequence[Sequence[Line]]) -> Reading:
    """Read cells with spaces between them or with none. If neither works, tell of the one that got further."""
    faults = []
    for separator in " ", "":
        try:
            read = [Reader(replace(layout, separator=separator), lines).read() for lines in samples]
        except FormatError as fault:
            faults.append(fault)
            continue
        gaps = frozenset(gap for found, _ in read for gap in found.gaps)
        reading = Reading(replace(layout, separator=separator, gaps=gaps), [cases for _, cases in read])
        if not separator or any(len(cells[0]) > 1 for cells, _ in reading.cases):
            return reading
        # One word a row is one number only if a size says so.
        has_width = any(name in ("columns", "side") for line in layout.lines for name in line)
        if has_width and are_whole(row[0] for cells, _ in reading.cases for row in cells):
            return reading
    raise max(reversed(faults), key=lambda fault: fault.line or 0)


def _candidates(lines: Sequence[Line]) -> Iterator[Layout]:
    """The likeliest first: few lines before many, both sizes before one, and a count before a plain number."""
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
            yield Layout((*named[:above], (GRID,), *named[above:]), is_counted, ending)
    yield Layout(((GRID,),))
    yield Layout(((GRID,),), ending=(REPEAT,))


def _is_believable(layout: Layout, cases: Sequence[Written]) -> bool:
    """Refuse what reads as a grid by chance, such as a list of edges, queries or quoted strings."""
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
            return False  # That line may as well be a row.
    # A number that counts the lines below it would have to change with them.
    counts = [(line[0], len(trailer) - 1 - index) for index, line in enumerate(trailer[:-1]) if len(line) == 1]
    counts += [(name, len(trailer)) for name in header if trailer and name in layout.others]
    return not any(all(case.numbers[name] == length for case in cases) for name, length in counts)
