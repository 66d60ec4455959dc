"""Infers the most likely shape of the samples, for everything that the user's flags do not state."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, product
from typing import NamedTuple, NoReturn

from gridway.base.errors import ArgumentError, argument
from gridway.base.wording import quoted
from gridway.problems._inputs.maze_cases import MAX_SIDE
from gridway.problems._suite import MAX_CASES
from gridway.stress.custom.layout import COUNT, CaseText, InputLayout, Words, are_whole
from gridway.stress.custom.shape import Range, Shape

LARGEST_SIDE = 1000
USUAL_CASES = 10
MAX_MARKS = 4  # If more cells than this occur once, they are values that happen not to repeat.
MAX_CODES = 5  # With more distinct numbers than this, cells are quantities and not kinds of cell.
FLOORS, WALLS = ".-_O", "#X*"
_RANGE = re.compile(r"(\w+)=(-?\d{1,19})(?:\.\.(?:(-?\d{1,19})|(rows|columns)([-+]\d{1,19})?))?")


class ShapeFlags(NamedTuple):
    """The user's flags for the shape, as typed. None means that the value is to be inferred."""

    cells: str | None = None
    marks: str | None = None
    corners: str | None = None
    border: str | None = None
    max_size: str | None = None
    ranges: Sequence[str] = ()
    places: str | None = None

    @property
    def ranged(self) -> dict[str, Range]:
        """The stated ranges, by name."""
        ranges: dict[str, Range] = {}
        for name, each in map(_parse_range, self.ranges):
            if ranges.setdefault(name, each) != each:
                _refuse("range", f"gives {name} both {ranges[name]} and {each}; give only one")
        return ranges

    @property
    def has_cells(self) -> bool:
        return self.cells is not None or "cells" in self.ranged


def cell_counts(cases: Sequence[CaseText]) -> list[Counter[str]]:
    return [Counter(chain.from_iterable(case.cells)) for case in cases]


def infer_shape(layout: InputLayout, cases: Sequence[CaseText], stated: ShapeFlags) -> Shape:
    tallies = cell_counts(cases)
    tally = sum(tallies, Counter[str]())
    ranges = stated.ranged
    symbols = _split(stated.cells or "", layout)
    if stated.marks is None:
        marks = tuple(
            mark
            for mark in _marks(tallies, tally)
            if mark not in symbols and not ("cells" in ranges and are_whole([mark]))
        )
    else:
        marks = _split(stated.marks, layout)
    kinds = [cell for cell, _ in tally.most_common() if cell not in marks]
    corner_cells = {cell for case in cases for cell in (case.cells[0][0], case.cells[-1][-1])}
    corner = corner_cells.pop() if len(corner_cells) == 1 and not marks else ""
    if stated.cells is not None:
        if len(set(symbols)) < len(symbols):
            _refuse("cells", f"names a cell twice in {quoted(stated.cells)}")
        if not symbols or set(symbols) & set(marks) or "cells" in ranges:
            _refuse("cells", "needs at least one cell and no marks, and cannot be used with a range for cells")
    elif "cells" in ranges or (kinds and are_whole(kinds) and not _are_codes(kinds, tally)):
        ranges.setdefault("cells", seen_range([int(kind) for kind in kinds if are_whole([kind])]))
    else:
        symbols = floor_first(kinds, stated.corners or corner)
    border = _border(cases, symbols) if stated.border is None else _one("border", stated.border, layout)
    if stated.corners is not None:
        corner = _one("corners", stated.corners, layout)
    elif border or symbols[:1] != (corner,):
        corner = ""
    usual = _size_ranges(stated.max_size, 3 if border else 1) | _other_ranges(layout, cases)
    if layout.has_many_cases:
        usual[COUNT] = Range(1, min(max(len(cases), USUAL_CASES), MAX_CASES))
    if unknown := sorted(ranges.keys() - {*usual, "cells", *(["side"] if layout.is_square else [])}):
        _refuse("range", f"accepts {', '.join(usual)} and cells for this layout, not {quoted(unknown[0])}")
    ranges = usual | ranges
    if layout.is_square:
        sides = [ranges.pop(name) for name in ("rows", "columns", "side") if name in ranges]
        side = sides[2] if sides[2:] else Range(max(each.low for each in sides), min(each.high for each in sides))
        ranges = {"rows": side, "columns": side} | ranges
    return _checked(_with_places(Shape(layout, symbols, marks, corner, border, ranges), cases, stated))


def _with_places(shape: Shape, cases: Sequence[CaseText], stated: ShapeFlags) -> Shape:
    """Require positions to be on floor cells if that is true in every sample."""
    if stated.places not in (None, "floor", "any"):
        _refuse("places", f"takes floor or any, not {quoted(stated.places)}")
    if stated.places == "floor" and not (shape.places and shape.symbols):
        _refuse("places", "needs a list of cells, and two numbers with ranges such as a=1..rows and b=1..columns")
    if stated.places == "any" or not (shape.places and shape.symbols):
        return shape
    under = set()
    for case, place in product(cases, shape.places):
        row, col = (case.numbers[shape.layout.others[index]] - place.first for index in (place.row, place.col))
        if 0 <= row < case.size("rows") and 0 <= col < case.size("columns"):
            under.add(case.cells[row][col])
    # Either of 0 and 1 may be the floor, and the places show which.
    if stated.cells is None and set(shape.symbols) == {"0", "1"} and under == {shape.wall}:
        shape = replace(shape, symbols=shape.symbols[::-1], corners=stated.corners or "")
    return replace(shape, has_open_places=stated.places == "floor" or under <= {shape.floor, *shape.marks})


def as_flags(shape: Shape) -> list[tuple[str, str]]:
    """Return the flags that describe this shape."""
    flags = [("layout", str(shape.layout))]
    if shape.symbols:
        flags.append(("cells", shape.layout.separator.join(shape.symbols)))
    flags.append(("marks", shape.layout.separator.join(shape.marks)))
    flags += [(name, cell) for name, cell in (("corners", shape.corners), ("border", shape.border)) if cell]
    flags += [("places", "floor")] if shape.has_open_places else []
    return flags + [("range", f"{name}={each}") for name, each in shape.ranges.items()]


def _marks(tallies: Sequence[Counter[str]], tally: Counter[str]) -> Words:
    singles = [cell for cell in tally if cell not in ".#" and all(each[cell] == 1 for each in tallies)]
    # Among numbers, only a maze of floor and wall has marks.
    if are_whole(tally) and (len(tally) - len(singles) != 2 or not _are_codes(list(tally), tally)):
        return ()
    if len(singles) > MAX_MARKS or len(singles) == len(tally):
        return tuple(cell for cell in singles if cell in "SE") if {"S", "E"} <= set(singles) else ()
    return tuple(singles)


def _are_codes(kinds: Sequence[str], tally: Counter[str]) -> bool:
    return len(kinds) <= MAX_CODES and tally.total() >= 2 * len(kinds) and all(abs(int(kind)) < 10 for kind in kinds)


def floor_first(kinds: Sequence[str], corner: str) -> Words:
    """Reorder the cells, given most common first, as floor, wall and the rest."""
    open_corner = [] if corner in WALLS else [corner]
    floor = next((cell for cell in (*FLOORS, *open_corner) if cell in kinds), None)
    floor = floor or next((cell for cell in kinds if cell != "#"), ".")
    wall = [cell for cell in WALLS if cell in kinds][:1]
    return tuple(dict.fromkeys([floor, *wall, *kinds]))


def _border(cases: Sequence[CaseText], symbols: Words) -> str:
    edges = {cell for cells, _ in cases for cell in (*cells[0], *cells[-1])}
    edges |= {cell for cells, _ in cases for row in cells for cell in (row[0], row[-1])}
    return edges.pop() if len(edges) == 1 and edges <= set(symbols[1:]) | {"#"} else ""


def _size_ranges(max_size: str | None, min_side: int) -> dict[str, Range]:
    found = re.fullmatch(r"(\d{1,9})(?:[x×,](\d{1,9}))?", str(MAX_SIDE) if max_size is None else max_size)
    if not found:
        _refuse("max_size", f"takes a side or ROWSxCOLUMNS, such as 50 or 20x30, not {quoted(str(max_size))}")
    return {"rows": Range(min_side, int(found[1])), "columns": Range(min_side, int(found[2] or found[1]))}


def _other_ranges(layout: InputLayout, cases: Sequence[CaseText]) -> dict[str, Range]:
    """Infer the ranges of the other numbers from the samples. Pairs that always fit the grid are positions in it."""
    ranges = {name: seen_range([case.numbers[name] for case in cases]) for name in layout.others}
    for line in layout.lines:
        names = [name for name in line if name in ranges]
        if names and len(names) % 2 == 0:
            first = max(0, min(ranges[name].low for name in names))
            places = {name: Range(first, first - 1, ("rows", "columns")[i % 2]) for i, name in enumerate(names)}
            if all(
                first <= numbers[name] <= place.top(len(cells), len(cells[0]))
                for cells, numbers in cases
                for name, place in places.items()
            ):
                ranges |= places
    return ranges


def seen_range(values: Sequence[int]) -> Range:
    return Range(min([1, *values]), max(values, default=1))


def _parse_range(text: str) -> tuple[str, Range]:
    found = _RANGE.fullmatch(text.replace(" ", ""))
    if not found:
        _refuse("range", f"takes NAME=LOW..HIGH, such as a=0..10 or b=1..rows, not {quoted(text)}")
    name, low, high, size, offset = found.groups()
    if size and name not in ("rows", "columns", "side", "cells", COUNT):
        return name, Range(int(low), int(offset or 0), size)
    if size or int(high or low) < int(low):
        _refuse("range", f"needs two numbers for {name}, the lower first, not {quoted(text)}")
    return name, Range(int(low), int(high or low))


def _split(text: str, layout: InputLayout) -> Words:
    return tuple(text.split() if layout.separator and are_whole(text.split()) else "".join(text.split()))


def _one(flag: str, text: str, layout: InputLayout) -> str:
    cells = _split(text, layout)
    if len(cells) > 1:
        _refuse(flag, f"takes one cell, or '' for none, not {quoted(text)}")
    return "".join(cells)


def _checked(shape: Shape) -> Shape:
    rows, columns = shape.ranges["rows"], shape.ranges["columns"]
    if max(rows.high, columns.high) > LARGEST_SIDE:
        raise ArgumentError(f"a grid may have at most {LARGEST_SIDE:,} rows and columns")
    if not shape.allows(rows.high - shape.margin, columns.high - shape.margin):
        raise ArgumentError(f"a grid of at most {rows.high}×{columns.high} has no room for cells like the sample's")
    if COUNT in shape.ranges and not (shape.ranges[COUNT].low == 1 and shape.ranges[COUNT].high <= MAX_CASES):
        _refuse("range", f"for the number of cases must start at 1 and end at {MAX_CASES} or less")
    if {shape.corners, shape.border} & set(shape.marks):
        _refuse("marks", "cannot include the cell of the corners or the border")
    if not shape.symbols:
        if not shape.layout.separator and len(shape.floor + shape.wall) > 2:
            _refuse("range", "must keep cells within 0..9, since the sample has no spaces between them")
        if any(are_whole([mark]) and int(shape.floor) <= int(mark) <= int(shape.wall) for mark in shape.marks):
            _refuse("marks", f"must lie outside the range of cells, {shape.ranges['cells']}")
    return shape


def _refuse(flag: str, cause: str) -> NoReturn:
    raise ArgumentError([argument(flag), f" {cause}"])
