"""Draw a puzzle's solution like a fleet. Pieces are discs, boxes are crates, and a tick is one cell of a move."""

from itertools import accumulate

import numpy as np

from gridway.base.arrays import Floats, Ints, Mask
from gridway.base.wording import cost_text, counted
from gridway.grid.grid import Grid
from gridway.model.cells import cells_at
from gridway.model.moves import offsets_by_row
from gridway.model.plan import Plan
from gridway.pieces.arguments import ANYWHERE
from gridway.pieces.puzzle import Solution, puzzle_of, setup_of
from gridway.puzzle.maze import Maze
from gridway.render import palette
from gridway.render.scene.caption import CaptionEntry
from gridway.render.scene.fleet import MAX_ROUTES, FleetDrawing, colour_of
from gridway.render.scene.marks import DISC, SQUARE
from gridway.render.scene.shapes import Lines, Scene, Shape, Stamps, polygon

CROSS = np.array([[[-1, -1], [1, 1]], [[-1, 1], [1, -1]]])


class Playback:
    """A solution split into steps of one cell. The agents of `plan` are the pieces, followed by the boxes."""

    def __init__(self, solution: Solution) -> None:
        grid, self.setup = puzzle_of(solution).grid, setup_of(puzzle_of(solution))
        self.pieces, self.moves = len(solution.cells), len(solution.moves)
        self.summary = f"{counted(self.moves, 'move')}, cost {cost_text(float(solution.cost))}"
        cells = np.concatenate([solution.cells, solution.boxes])
        parts = [
            self._steps(grid, cells[:, move], cells[:, move + 1], offset)
            for move, (_, offset) in enumerate(solution.moves)
        ]
        self.plan = Plan(np.concatenate([cells[:, :1], *parts], axis=1), 0)
        self.move_ends = list(accumulate(part.shape[1] for part in parts))  # In ticks.

    def _steps(self, grid: Grid, before: Ints, after: Ints, offset: tuple[int, ...]) -> Ints:
        """Return the cell of each piece and box after each tick of one move."""
        by_row = offsets_by_row(grid.moves)[:, grid.moves.offsets.index(offset)]
        trails = [[tuple(cell)] for cell in before.tolist()]
        for item, (trail, end) in enumerate(zip(trails, map(tuple, after.tolist()), strict=True)):
            while trail[-1] != end:
                trail.append(tuple(((trail[-1] + by_row[trail[-1][0] % 2]) % grid.shape).tolist()))
            if item >= self.pieces and len(trail) > 1:  # A box waits for the first piece to reach it.
                arrivals = (other.index(trail[0], 1) for other in trails[: self.pieces] if trail[0] in other[1:])
                trail[:0] = trail[:1] * (min(arrivals, default=1) - 1)
        ticks = max(map(len, trails))
        return np.array([trail[1:] + trail[-1:] * (ticks - len(trail)) for trail in trails])


class PiecesDrawing(FleetDrawing):
    """The sprites are, in order: a lid for each piece's hole, the boxes, and the pieces."""

    def __init__(self, maze: Maze, playback: Playback, longest_side: int) -> None:
        super().__init__(maze, playback.plan, longest_side)
        self._playback, self._setup, self._pieces = playback, playback.setup, playback.pieces

    def still(self) -> Scene:
        """Return a scene of the starting position, with the route of each piece and box."""
        items = range(len(self._plan.cells) if len(self._plan.cells) <= MAX_ROUTES else 0)
        routes = [self._route(item, colour_of(item) if item < self._pieces else palette.BOX_EDGE) for item in items]
        shapes = [*routes, *self._goals(), *self.agents(*self.places(0))]
        return self._drawing.scene(over=shapes, over_entries=self._entries("piece"))

    def clock(self, time: float) -> str:
        move = np.searchsorted(self._playback.move_ends, time) + 1 if time else 0
        return f"move {move:,} of {self._playback.moves:,}"

    def places(self, time: float) -> tuple[Floats, Mask]:
        (places, shown), pieces, cells = super().places(time), self._pieces, self._plan.cells
        has_hole = (np.array(self._setup.goals) != ANYWHERE) & self._setup.holes
        has_dropped = has_hole & (cells[:pieces, int(time)] == cells[:pieces, -1]).all(axis=1)
        return (
            np.concatenate([places[:pieces], places[pieces:], places[:pieces]]),
            np.concatenate([shown[:pieces] & has_dropped, shown[pieces:], shown[:pieces] & ~has_dropped]),
        )

    def agents(self, places: Floats, shown: Mask) -> list[Shape]:
        pieces = self._pieces
        lids, boxes = places[:pieces][shown[:pieces]], places[pieces:-pieces][shown[pieces:-pieces]]
        under: list[Shape] = [Stamps(DISC * self.radius, lids, palette.GRID_LINE), *_crates(boxes, self.radius)]
        return under + super().agents(places[-pieces:], shown[-pieces:])

    def covers(self, down: Ints, right: Ints) -> Mask:
        covers = super().covers(down, right)
        covers[self._pieces : -self._pieces] = np.maximum(abs(down + 0.5), abs(right + 0.5)) <= 0.9 * self.radius
        return covers

    def _goals(self) -> list[Shape]:
        radius, setup = self.radius, self._setup
        shapes: list[Shape] = [*_targets(self._centres(setup.targets), radius)]
        places, shown = super().places(self._plan.makespan)
        shown = shown[: self._pieces] & (np.array(setup.goals) != ANYWHERE)
        for piece in np.flatnonzero(shown).tolist():
            shapes += _goal(places[piece : piece + 1], radius, colour_of(piece), is_hole=setup.holes)
        for piece, cells in enumerate(setup.fatal):
            corner = 0.36 * self._layout.cell * np.sign(SQUARE[piece % 4])
            shapes += _crosses(self._centres(cells) + corner, 0.22 * radius, colour_of(piece))
        return shapes + self._numbers(places[: self._pieces], shown, radius, is_on_colour=setup.holes)

    def _centres(self, indices: list[int]) -> Floats:
        cells = cells_at(np.array(indices, np.int64), self._grid.shape)
        return self._layout.centres(cells[self._layout.shows(cells)])

    def _entries(self, disc: str) -> list[CaptionEntry]:
        middle, setup = np.zeros((1, 2)), self._setup
        entries = [
            CaptionEntry(self._playback.summary, bold=True),
            CaptionEntry("piece", [Stamps(DISC * 8, middle, colour_of(0))]),
        ]
        if max(setup.goals) != ANYWHERE:
            entries.append(
                CaptionEntry("hole" if setup.holes else "goal", _goal(middle, 7, colour_of(0), is_hole=setup.holes))
            )
        entries += [CaptionEntry("box", _crates(middle, 8))] if setup.boxes else []
        entries += [CaptionEntry("target", _targets(middle, 7))] if setup.targets else []
        at_risk = [piece for piece, cells in enumerate(setup.fatal) if cells]
        return entries + [CaptionEntry("fatal", _crosses(middle, 5, colour_of(piece))) for piece in at_risk[:1]]


def _crates(places: Floats, radius: float) -> list[Stamps | Lines]:
    square = Stamps(SQUARE * 0.95 * radius, places, palette.BOX, palette.BOX_EDGE, max(0.7, radius / 8))
    return [square, *_crosses(places, 0.75 * radius, palette.BOX_EDGE, radius / 10)]


def _targets(places: Floats, radius: float) -> list[Stamps | Lines]:
    """Return a diamond for each target. Its corners stay visible under a box."""
    return [Stamps(polygon(4) * 1.35 * radius, places, palette.TARGET, palette.GREEN, max(0.7, radius / 10))]


def _goal(place: Floats, radius: float, colour: str, *, is_hole: bool) -> list[Stamps | Lines]:
    outline, fill = (DISC, palette.INK) if is_hole else (SQUARE, palette.PAPER)
    return [Stamps(outline * 1.15 * radius, place, fill, colour, max(0.7, radius / 6))]


def _crosses(places: Floats, half: float, colour: str, width: float = 2) -> list[Stamps | Lines]:
    return [Lines((places[:, None, None] + half * CROSS).reshape(-1, 2, 2), colour, width)] if len(places) else []
