"""A route as lines: a colour for each leg, side by side where legs share a corridor."""

from itertools import count, pairwise
from typing import NamedTuple

import numpy as np

from gridway.base.arrays import Floats, Ints, Mask
from gridway.base.wording import cost_text, counted
from gridway.model.cells import indices_of
from gridway.model.moves import Moves, has_jumps
from gridway.model.path import Path
from gridway.puzzle.maze import Maze
from gridway.render import palette
from gridway.render.marked_cells import is_lever
from gridway.render.scene.caption import CaptionEntry, line_entry
from gridway.render.scene.centre_line import along_the_middle, has_wide_corridors
from gridway.render.scene.layout import PanelLayout
from gridway.render.scene.marks import DISC, MarkStyle, badges
from gridway.render.scene.shapes import Lines, Shape, Stamps, unit_vectors
from gridway.render.traced_line import TracedLine, length_text

MAX_LANES = 4
SMALLEST_DETAILED_CELL = 10  # For lanes and arrowheads.
SMALLEST_NUMBERED_CELL = 18
ARROWHEAD = np.array([[1.4, 0], [-0.8, 1.2], [-0.8, -1.2]])  # Pointing right, in units of the line width.


class RouteLeg(NamedTuple):
    first: int  # Step numbers.
    last: int
    goal: str


def legs_of(maze: Maze, path: Path) -> list[RouteLeg]:
    """Split a route into legs. A leg ends at each stop, key and collected cell."""
    goals = {path.steps: "the end"}
    items = count(1)
    for step, kind, _, name in path.events:
        if kind == "collect":
            goals[step] = f"item {next(items)}"
        elif kind == "stop" and is_lever(maze, name):
            goals[step] = "the lever"
        elif kind in ("stop", "key"):
            is_readable = name and name.isascii() and name.isprintable() and len(name) <= 12
            goals[step] = f"{kind} {name}" if is_readable else kind
    return [RouteLeg(first, last, goals[last]) for first, last in pairwise(sorted({0, *goals}))]


class Route:
    def __init__(self, maze: Maze, path: Path, layout: PanelLayout) -> None:
        self._path, self._layout, self._legs = path, layout, legs_of(maze, path)
        # A polyline is drawn exactly: not in a lane, and not moved to the middle of corridors.
        is_exact = isinstance(path, TracedLine)
        self._is_numbered = not is_exact and has_jumps(maze.grid.moves) and layout.cell >= SMALLEST_NUMBERED_CELL
        cells, cell = path.cells, layout.cell
        self._places = layout.centres(_within_planes(path) if isinstance(path, TracedLine) else cells)
        self._shown = layout.shows(cells)
        self._by_portal = np.zeros(path.steps, bool)
        self._by_portal[[event.step - 1 for event in path.events if event.kind == "portal"]] = True
        steps = np.diff(cells, axis=0)
        never = np.zeros(path.steps, bool)
        self._wraps = (path.directions != steps)[:, -2:].any(axis=1) if any(maze.grid.wrap) else never
        self._climbs = steps[:, 0] != 0 if layout.is_3d else never

        self._lanes = (
            _lanes(cells, self._legs, maze.grid.shape) if cell >= SMALLEST_DETAILED_CELL and not is_exact else []
        )
        lanes = max(self._lanes, default=0) + 1
        if self._is_numbered:
            self._width = max(2, cell / 14)
        elif lanes > 1:
            self._width = cell * min(0.17, 0.5 / lanes)
        else:
            self._width = max(cell * 0.17, min(cell, 4), 0 if cell >= 3 else 2.5 * layout.unit)
        # Lanes are shifted in a direction that no move takes.
        slant = (0, 1.2) if layout.is_hex else (1, 1) if maze.grid.moves == Moves.named("orthogonal") else (1.5, 0.7)
        self._lane_step = np.multiply(slant, 1.35 * self._width * (not self._is_numbered))
        self._middle_lane = (lanes - 1) / 2

        self._middles: list[Floats] | None = None
        if (
            layout.bare
            and not is_exact
            and (centred := along_the_middle(maze, [cells[a : b + 1] for a, b, _ in self._legs]))
        ):
            self._middles = [layout.centres(line) for line in centred.lines]
            self._width = max(2 * layout.unit, min(0.3 * centred.corridor * cell, 12 * layout.unit))
        # A line wider than its cells hides the walls of narrow corridors, so a centre line shows the exact cells.
        self._has_core = self._width > cell >= 1 and not has_wide_corridors(maze.grid.walls.reshape(-1, layout.columns))

    def shapes(self, steps: int | None = None) -> list[Shape]:
        """Return the shapes of the route, or of its first `steps`."""
        steps = self._path.steps if steps is None else steps
        backs: list[Shape] = []
        fronts: list[Shape] = []
        for number, (first, last, _) in enumerate(self._legs):
            if first >= steps:
                break
            colour = palette.LEGS[number % len(palette.LEGS)]
            if self._middles is not None:
                line = self._middles[number]
                lines = [line[: 1 + len(line) * (min(steps, last) - first) // (last - first)]]
            else:
                shift = self._lane_step * (self._lanes[number] - self._middle_lane if self._lanes else 0)
                lines = [line + shift for line in self._lines(first, min(last, steps))]
                fronts += self._details(first, min(last, steps), shift, colour)
            bends = [_bends(line, snap=self._layout.shrink > 1) for line in lines]
            if self._has_core:
                backs.append(Lines(bends, colour, self._width))
                fronts.append(Lines(bends, palette.CORE, self._layout.cell))
            else:
                if self._layout.cell >= self._width + 2:
                    backs.insert(0, Lines(bends, palette.PAPER, self._width + 2))
                backs.append(Lines(bends, colour, self._width))
        if len(jumps := np.flatnonzero((self._by_portal & self._shown[:-1] & self._shown[1:])[:steps])):
            # Dashes drawn there and back would fill each other's gaps.
            pairs = {tuple(sorted(map(tuple, self._places[jump : jump + 2].tolist()))) for jump in jumps.tolist()}
            ends = np.array(sorted(pairs))
            backs.append(Lines(ends, palette.PORTAL, max(1.5 * self._layout.unit, self._width / 3), dashed=True))
        return backs + fronts

    def numbers(self, marked: Ints, steps: int | None = None) -> list[Shape]:
        """Number the cell on which each jump lands. The number goes in a corner if the cell is marked or revisited."""
        if not self._is_numbered:
            return []
        cell, shapes = self._layout.cell, list[Shape]()
        taken, done = set(map(tuple, marked.tolist())), set()
        for number, (first, last, _) in enumerate(self._legs):
            style = MarkStyle(DISC, palette.LEGS[number % len(palette.LEGS)], palette.PAPER)
            for step in range(first + 1, min(last, last if steps is None else steps) + 1):
                landing = tuple(self._path.cells[step].tolist())
                if self._shown[step]:
                    corner = (-1, 1) if landing in done else (1, -1) if landing in taken else (0, 0)
                    place = self._places[step : step + 1] + np.multiply(corner, 0.32 * cell)
                    shapes += badges(style, place, max(7, cell * (0.2 if any(corner) else 0.32)), str(step))
                    done.add(landing)
        return shapes

    def entries(self) -> list[CaptionEntry]:
        path, legs = self._path, self._legs
        cost = path.cost if path.cost.is_integer() else float(f"{path.cost:.7g}")
        total = counted(path.steps, "step") + (f", cost {cost_text(cost)}" if path.cost != path.steps else "")
        sizes = [f"{leg.last - leg.first:,}" for leg in legs]
        if isinstance(path, TracedLine):
            total = f"length {length_text(path.cost)}"
            sizes = [length_text(path.travelled[leg.last] - path.travelled[leg.first]) for leg in legs]
        if len(legs) <= 1:
            entries = [line_entry(total, palette.ROUTE)._replace(bold=True)]
        elif len(legs) <= len(palette.LEGS):
            texts = [f"{size} to {leg.goal}" for size, leg in zip(sizes, legs, strict=True)]
            entries = [CaptionEntry(total, bold=True), *map(line_entry, texts, palette.LEGS)]
        else:
            order = [Stamps(DISC * 2.4, np.array([[4.6 * n - 9, 0]]), colour) for n, colour in enumerate(palette.LEGS)]
            entries = [CaptionEntry(total, bold=True), CaptionEntry(f"{len(legs):,} legs, coloured in turn", order)]
        return entries + [line_entry("through a portal", palette.PORTAL, dashed=True)] * bool(self._by_portal.any())

    def _lines(self, first: int, last: int) -> list[Floats]:
        """Return the continuous parts of the route. A step over a wrapped edge leaves a stub on each side."""
        layout, cells, places = self._layout, self._path.cells, self._places
        cuts = first + np.flatnonzero((self._by_portal | self._wraps | self._climbs)[first:last])
        stubs = {}
        if len(wrapping := cuts[self._wraps[cuts] & ~self._climbs[cuts]]):
            beyond = layout.centres(cells[wrapping] + self._path.directions[wrapping])
            reaches = unit_vectors(beyond - places[wrapping]) * (layout.cell / 2 + 6 * layout.unit)
            stubs = dict(zip(wrapping.tolist(), reaches, strict=True))
        lines = []
        for before, end in pairwise([first - 1, *cuts.tolist(), last]):
            if self._shown[end]:
                head = [places[before + 1] - stubs[before]] if before in stubs else []
                tail = [places[end] + stubs[end]] if end in stubs else []
                lines.append(np.vstack([*head, places[before + 1 : end + 1], *tail]))
        return lines

    def _details(self, first: int, last: int, shift: Floats, colour: str) -> list[Shape]:
        """Return arrowheads along a leg, and a dot wherever it arrives from another plane."""
        if self._layout.cell < SMALLEST_DETAILED_CELL or self._is_numbered:
            return []
        places, width = self._places[first : last + 1] + shift, self._width
        plain: Mask = (~(self._by_portal | self._wraps | self._climbs) & self._shown[1:])[first:last]
        steps = np.flatnonzero(plain & np.diff(places, axis=0).any(axis=1))
        steps = steps[min(1, len(steps) // 2) :: max(3, round(110 / self._layout.cell))]
        headings = unit_vectors(places[steps + 1] - places[steps])
        middles = (places[steps] + places[steps + 1]) / 2
        shapes: list[Shape] = []
        for x, y in np.unique(headings.round(3), axis=0).tolist():
            outline = ARROWHEAD @ [[x, y], [-y, x]] * width
            shapes.append(Stamps(outline, middles[(headings.round(3) == (x, y)).all(axis=1)], colour))
        arrivals = places[1:][(self._climbs & self._shown[1:])[first:last]]
        return [*shapes, Stamps(DISC * width, arrivals, palette.PAPER, colour, width / 2)]


def _within_planes(line: TracedLine) -> Floats:
    """Return the line's points, each moved to the plane of its cell in 3-D."""
    return np.column_stack([line.cells[:, :-2], line.places[:, -2:]])


def _lanes(cells: Ints, legs: list[RouteLeg], shape: tuple[int, ...]) -> list[int]:
    """Return, for each leg, the first lane that no earlier leg uses on the same cells."""
    _, names = np.unique(indices_of(cells, shape), return_inverse=True)
    taken, lanes = np.zeros(len(names), np.uint8), []
    for number, (first, last, _) in enumerate(legs):
        inner = names[first + 1 : last + 1]
        busy = int(np.bitwise_or.reduce(taken[inner], initial=0))
        lanes.append(next((lane for lane in range(MAX_LANES) if not busy >> lane & 1), number % MAX_LANES))
        taken[inner] |= 1 << lanes[-1]
    return lanes


def _bends(line: Floats, snap: bool) -> Floats:
    """Remove the points at which a line does not bend. With `snap`, also remove detail smaller than a pixel."""
    if snap:
        line = np.floor(line) + 0.5
        line = line[np.append(True, np.diff(line, axis=0).any(axis=1))]
    is_bend = np.ones(len(line), bool)
    turns = np.abs(np.diff(line, 2, axis=0))
    is_bend[1:-1] = turns[:, 0] + turns[:, 1] > 1e-6
    return line[is_bend]
