"""A fleet's plan or history as shapes: each agent is a disc, and its goal a square of the same colour."""

import math
from itertools import pairwise

import numpy as np

from gridway.base.arrays import Floats, Ints, Mask
from gridway.base.wording import counted
from gridway.model.cells import indices_of
from gridway.model.plan import Plan
from gridway.puzzle.maze import Maze
from gridway.render import palette
from gridway.render.history import History
from gridway.render.scene.background import HeatMap
from gridway.render.scene.caption import CaptionEntry
from gridway.render.scene.compose import MazeDrawing
from gridway.render.scene.marks import DISC, MARK_STYLES, SQUARE, badges
from gridway.render.scene.shapes import Label, Lines, Scene, Shape, Stamps

MAX_ROUTES = 30  # With more agents, routes are unreadable, so a heat map of the traffic is shown instead.
PREFERRED_CELL = 10  # Pixels, if the picture's size allows.
RADIUS = 0.36  # In cells. Any larger, and an agent would overlap one that it follows round a corner.
SMALLEST_RADIUS = 2.2
MIN_FONT_SIZE = 7
LANES = 5
CORNERS = np.sign(SQUARE)
CLIMB = MARK_STYLES["to plane"]._replace(text_colour=palette.PAPER)


class FleetDrawing:
    def __init__(self, maze: Maze, plan: Plan | History, longest_side: int) -> None:
        self._grid, self._plan, self.makespan = maze.grid, plan, plan.makespan
        self._drawing = MazeDrawing(maze, None, longest_side, preferred_zoom=PREFERRED_CELL)
        self._layout = self._drawing.layout
        self._reach = np.abs(maze.grid.moves.offsets).max(axis=0)
        self.radius = max(RADIUS * self._layout.cell, SMALLEST_RADIUS)

    def still(self) -> Scene:
        """Return a scene with every agent at its start, and with the routes or a heat map of the traffic."""
        agents = self.agents(*self.places(0))
        if len(self._plan.cells) > MAX_ROUTES:
            return self._drawing.scene(
                self._traffic(), over=self._goals() + agents, over_entries=self._entries("start")
            )
        routes: list[Shape] = [self._route(agent, colour_of(agent)) for agent in range(len(self._plan.cells))]
        entries = self._entries("start")
        if climbs := self._climbs():
            entries.append(CaptionEntry("to plane", badges(CLIMB, np.zeros((1, 2)), 8.5, "", colour_of(0))))
        return self._drawing.scene(over=routes + self._goals() + agents + climbs, over_entries=entries)

    def backdrop(self) -> Scene:
        """Return the part of the scene that stays the same while the agents move."""
        return self._drawing.scene(over=self._goals(), over_entries=self._entries("agent"))

    def clock(self, time: float) -> str:
        return f"tick {int(time):,} of {self.makespan:,}"

    def covers(self, down: Ints, right: Ints) -> Mask:
        """Return, for each agent, a mask of the pixels that it covers at these offsets from its centre."""
        return np.tile(np.hypot(down + 0.5, right + 0.5) <= self.radius, (len(self.places(0)[0]), 1))

    def places(self, time: float) -> tuple[Floats, Mask]:
        """Return each agent's position, and whether its plane is shown. Steps that wrap or change plane are instant."""
        before, after = (self._plan.cells[:, tick] for tick in (math.floor(time), math.ceil(time)))
        shares = np.where(self._is_jump(after - before), round(time % 1), time % 1)[:, None]
        places = self._layout.centres(before) * (1 - shares) + self._layout.centres(after) * shares
        return places, self._layout.shows(np.where(shares > 0.5, after, before))

    def agents(self, places: Floats, shown: Mask) -> list[Shape]:
        discs: list[Shape] = [
            Stamps(DISC * self.radius, its_places, colour) for colour, its_places in _by_colour(places, shown)
        ]
        return discs + self._numbers(places, shown, self.radius, is_on_colour=True)

    def _goals(self) -> list[Shape]:
        if isinstance(self._plan, History):
            return []
        places, shown = self.places(self._plan.makespan)
        half = 1.15 * self.radius
        squares: list[Shape] = [
            Stamps(SQUARE * half, its_places, palette.PAPER, colour, max(0.7, half / 7))
            for colour, its_places in _by_colour(places, shown)
        ]
        return squares + self._numbers(places, shown, self.radius, is_on_colour=False)

    def _numbers(self, places: Floats, shown: Mask, radius: float, *, is_on_colour: bool) -> list[Shape]:
        size = radius * min(1.15, 2.7 / len(str(len(places) - 1)))
        return [
            Label(x, y, str(agent), size, palette.PAPER if is_on_colour else colour_of(agent), bold=is_on_colour)
            for agent, (x, y) in enumerate(places.tolist() if size >= MIN_FONT_SIZE else [])
            if shown[agent]
        ]

    def _route(self, agent: int, colour: str) -> Lines:
        """Return an agent's route, offset into a lane so that routes in one corridor can be distinguished."""
        layout, cells = self._layout, self._plan.cells[agent]
        cells = cells[np.append(True, np.diff(cells, axis=0).any(axis=1))]
        steps, shown = np.diff(cells, axis=0), layout.shows(cells)
        shift = ((agent + LANES // 2) % LANES - LANES // 2) * layout.cell * np.array([0.13, 0.11])
        places = layout.centres(cells) + shift
        cuts = np.flatnonzero(self._is_jump(steps)).tolist()
        lines = [places[before + 1 : end + 1] for before, end in pairwise([-1, *cuts, len(steps)]) if shown[end]]
        for cut in (cut for cut in cuts if shown[cut] and not steps[cut, :-2].any()):
            # Half of the step leaves by one edge, and half arrives by the other.
            laps = np.where(np.abs(steps[cut]) > self._reach, np.sign(steps[cut]) * self._grid.shape, 0)
            half = (layout.centres(cells[cut + 1 : cut + 2] - laps)[0] + shift - places[cut]) / 2
            lines += [places[cut] + [[0], [1]] * half, places[cut + 1] - [[0], [1]] * half]
        return Lines(lines, colour, max(1.5, layout.cell / 11))

    def _climbs(self) -> list[Shape]:
        """Return a symbol in a corner of each cell from which an agent steps to another plane."""
        layout, cells, signs = self._layout, self._plan.cells, list[Shape]()
        for agent, tick in np.argwhere(np.diff(cells[..., :-2], axis=1).any(axis=2)).tolist():
            if layout.shows(here := cells[agent, tick : tick + 1])[0]:
                place = layout.centres(here) + 0.3 * layout.cell * CORNERS[agent % len(CORNERS)]
                signs += badges(CLIMB, place, 0.6 * self.radius, str(cells[agent, tick + 1, 0]), colour_of(agent))
        return signs

    def _is_jump(self, steps: Ints) -> Mask:
        """Return a mask of the steps that wrap or change plane."""
        is_jump: Mask = (np.abs(steps) > self._reach).any(axis=1) | steps[:, :-2].any(axis=1)
        return is_jump

    def _traffic(self) -> HeatMap:
        cells, shape = self._plan.cells, self._grid.shape
        entered = cells[:, 1:][np.diff(cells, axis=1).any(axis=2)]
        counts = np.bincount(indices_of(entered, shape), minlength=math.prod(shape)).reshape(shape)
        return HeatMap(np.where(counts > 0, counts, math.inf), (0, float(counts.max())), title="times entered")

    def _entries(self, disc: str) -> list[CaptionEntry]:
        middle, colour = np.zeros((1, 2)), colour_of(0)
        goal = CaptionEntry("goal", [Stamps(SQUARE * 8, middle, palette.PAPER, colour, 1.5)])
        return [
            CaptionEntry(f"{counted(len(self._plan.cells), 'agent')}, {summary_of(self._plan)}", bold=True),
            CaptionEntry(disc, [Stamps(DISC * 8, middle, colour)]),
            *([goal] if isinstance(self._plan, Plan) else []),
        ]


def summary_of(plan: Plan | History) -> str:
    if isinstance(plan, History):
        return counted(plan.makespan, "tick")
    return f"cost {plan.cost:,}, " + ("optimal" if plan.optimal else f"lower bound {plan.lower_bound:,}")


def colour_of(agent: int) -> str:
    return palette.AGENTS[agent % len(palette.AGENTS)]


def _by_colour(places: Floats, shown: Mask) -> list[tuple[str, Floats]]:
    every = len(palette.AGENTS)
    return [(colour, places[first::every][shown[first::every]]) for first, colour in enumerate(palette.AGENTS)]
