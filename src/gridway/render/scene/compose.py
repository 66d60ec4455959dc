"""Assemble a scene: the background, borders and rulers, the route, the marks and the caption."""

from collections.abc import Sequence

import numpy as np

from gridway.base.arrays import Mask
from gridway.grid.field import Field
from gridway.model.path import Path
from gridway.puzzle.maze import Maze
from gridway.render import palette
from gridway.render.scene.background import Background, HeatMap, fogged, source_picture, span_of
from gridway.render.scene.caption import CaptionEntry, line_entry, with_caption
from gridway.render.scene.edges import edge_shapes, wall_width
from gridway.render.scene.layout import PanelLayout
from gridway.render.scene.marks import SQUARE, marks, surface_signs
from gridway.render.scene.route import Route
from gridway.render.scene.shapes import Label, Lines, Scene, Shape, Stamps
from gridway.render.thin_walls import has_barriers

SAMPLED_CELLS, MIN_SAMPLES, CAP_QUANTILE = 100_000, 1000, 0.99


class MazeDrawing:
    """A maze and a route, laid out once for any number of scenes."""

    def __init__(
        self,
        maze: Maze,
        path: Path | None,
        longest_side: int,
        visible: Mask | None = None,
        field: Field | None = None,
        preferred_zoom: int = 1,
    ) -> None:
        self._maze, self._path, self._visible, self._field = maze, path, visible, field
        self.layout = PanelLayout(
            maze.grid, path, longest_side, bare=source_picture(maze) is not None, preferred_zoom=preferred_zoom
        )
        self.route = None if path is None else Route(maze, path, self.layout)

    def scene(
        self,
        heat: HeatMap | None = None,
        steps: int | None = None,
        over: Sequence[Shape] = (),
        over_entries: Sequence[CaptionEntry] = (),
    ) -> Scene:
        """Return the scene, with only the first `steps` of the route if given.

        The shapes in `over` are drawn on top, and `over_entries` are their entries in the caption.
        """
        maze, path, layout, route = self._maze, self._path, self.layout, self.route
        background = Background(maze, layout, heat)
        if self._visible is not None:
            background.add_fog(self._visible)
        badges, entries, marked = marks(maze, path, self._field, layout, background)
        lines, more_entries = edge_shapes(maze, layout, background)
        signs, surface_entries = surface_signs(layout, background)
        entries += surface_entries + more_entries
        if background.has_unreached_floor:
            entries.append(
                CaptionEntry("not reached", [Stamps(SQUARE * 9, np.zeros((1, 2)), palette.FLOOR, palette.MUTED)])
            )
        if self._visible is not None:
            entries.append(CaptionEntry("not visible", [Stamps(SQUARE * 9, np.zeros((1, 2)), fogged(palette.FLOOR))]))
        shapes = background.shapes() + signs
        if not more_entries and not over:
            shapes += background.numbers(marked if path is None or steps == 0 else np.concatenate([marked, path.cells]))
        shapes += lines
        if not layout.bare:
            shapes += self._borders() + self._headings()
        shapes += badges if route is None else [*route.shapes(steps), *badges, *route.numbers(marked, steps)]

        if layout.bare and not background.scales and all(entry.text in ("start", "exit") for entry in entries):
            return Scene(layout.width, layout.height, shapes)
        entries = ([] if route is None else route.entries()) + entries + self._notes()
        return with_caption(layout, [*shapes, *over], [*over_entries, *entries], background.scales)

    def _borders(self) -> list[Shape]:
        """Return a line along each side of each panel, dashed where the grid wraps."""
        layout, grid = self.layout, self._maze.grid
        thickness = wall_width(layout) if has_barriers(grid) else 1.5 * layout.unit
        gap = 3 if layout.is_hex else 0 if has_barriers(grid) else thickness / 2
        left, top, right, bottom = -gap, -gap, layout.panel[0] + gap, layout.panel[1] + gap
        horizontal = [[(left, y), (right, y)] for y in (top, bottom)]
        vertical = [[(x, top), (x, bottom)] for x in (left, right)]
        shapes: list[Shape] = []
        for sides, wraps in zip((horizontal, vertical), grid.wrap[-2:], strict=True):
            lines = (layout.corners[:, None, None] + np.array(sides, float)).reshape(-1, 2, 2)
            if wraps:
                shapes.append(Lines(lines, palette.BLUE, 2 * layout.unit, dashed=True))
            elif not layout.has_hexagons:
                shapes.append(Lines(lines, palette.WALL, thickness))
        return shapes

    def _headings(self) -> list[Shape]:
        """Return labels for the planes or, in 2-D, for some of the rows and columns."""
        layout, unit = self.layout, self.layout.unit
        if layout.is_3d:
            return [
                Label(x, y - 12 * unit, f"plane {plane}", 12 * unit, palette.MUTED, "start")
                for plane, (x, y) in zip(layout.planes.tolist(), layout.corners.tolist(), strict=True)
            ]
        room = (10 + 7 * len(str(max(layout.rows, layout.columns)))) * unit * (1 if layout.cell >= 24 else 2)
        every = next(n * 10**power for power in range(10) for n in (1, 2, 5) if n * 10**power * layout.cell >= room)
        left, top = (layout.corners[0] - 12 * unit).tolist()
        labels: list[Shape] = []
        for number in range(0, max(layout.rows, layout.columns), every):
            (x, _), (_, y) = layout.centres(np.array([[0, number], [number, 0]])).tolist()
            if number < layout.columns:
                labels.append(Label(x, top, str(number), 10 * unit, palette.MUTED))
            if number < layout.rows:
                labels.append(Label(left + 4 * unit, y, str(number), 10 * unit, palette.MUTED, "end"))
        return labels

    def _notes(self) -> list[CaptionEntry]:
        layout, notes = self.layout, []
        if any(self._maze.grid.wrap[-2:]) and not layout.bare:
            notes.append(line_entry("edges that join", palette.BLUE, dashed=True))
        if len(layout.planes) < layout.depth:
            notes.append(CaptionEntry(f"{len(layout.planes)} of {layout.depth:,} planes"))
        if layout.shrink > 1:
            notes.append(CaptionEntry(f"{layout.shrink:,} x {layout.shrink:,} cells per pixel"))
        return notes


def heat_of(field: Field | None) -> HeatMap | None:
    """Return a field's heat map. The scale is capped if a few distant cells would take up most of it."""
    if field is None:
        return None
    low, high = span_of(field.distance)
    sample = field.distance.ravel()[:: field.distance.size // SAMPLED_CELLS | 1]
    reached = sample[np.isfinite(sample)]
    cap = float(np.quantile(reached, CAP_QUANTILE)) if len(reached) >= MIN_SAMPLES else high
    is_capped = 0 < 2 * (cap - low) < high - low
    return HeatMap(field.distance, (low, cap if is_capped else high), is_capped=is_capped)
