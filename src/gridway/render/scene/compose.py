"""Putting a scene together: the ground, its borders and rulers, the route, the marks and the key."""

from collections.abc import Sequence

import numpy as np

from gridway.base.arrays import Mask
from gridway.grid.field import Field
from gridway.model.path import Path
from gridway.puzzle.maze import Maze
from gridway.render import palette
from gridway.render.scene.caption import Entry, line_entry, with_key
from gridway.render.scene.edges import edge_shapes, wall_width
from gridway.render.scene.ground import Ground, Heat, fogged, original, span_of
from gridway.render.scene.layout import Layout
from gridway.render.scene.marks import SQUARE, marks, surface_signs
from gridway.render.scene.route import Route
from gridway.render.scene.shapes import Label, Lines, Scene, Shape, Stamps
from gridway.render.thin_walls import has_barriers

SAMPLED_CELLS, MIN_SAMPLES, USUAL_SHARE = 100_000, 1000, 0.99


class Drawing:
    """A maze and a route, laid out once for any number of scenes."""

    def __init__(
        self,
        maze: Maze,
        path: Path | None,
        longest_side: int,
        visible: Mask | None = None,
        field: Field | None = None,
        wanted_zoom: int = 1,
    ) -> None:
        self._maze, self._path, self._visible, self._field = maze, path, visible, field
        self.layout = Layout(maze.grid, path, longest_side, bare=original(maze) is not None, wanted_zoom=wanted_zoom)
        self.route = None if path is None else Route(maze, path, self.layout)

    def scene(
        self,
        heat: Heat | None = None,
        steps: int | None = None,
        over: Sequence[Shape] = (),
        named: Sequence[Entry] = (),
    ) -> Scene:
        """The whole picture, or with just the first steps of the route. `over` lies on top, and `named` is its key."""
        maze, path, layout, route = self._maze, self._path, self.layout, self.route
        ground = Ground(maze, layout, heat)
        if self._visible is not None:
            ground.lay_fog(self._visible)
        badges, entries, marked = marks(maze, path, self._field, layout, ground)
        lines, more_entries = edge_shapes(maze, layout, ground)
        signs, surface_entries = surface_signs(layout, ground)
        entries += surface_entries + more_entries
        if ground.has_unreached_floor:
            entries.append(Entry("not reached", [Stamps(SQUARE * 9, np.zeros((1, 2)), palette.FLOOR, palette.MUTED)]))
        if self._visible is not None:
            entries.append(Entry("not visible", [Stamps(SQUARE * 9, np.zeros((1, 2)), fogged(palette.FLOOR))]))
        shapes = ground.shapes() + signs
        if not more_entries and not over:
            shapes += ground.numbers(marked if path is None or steps == 0 else np.concatenate([marked, path.cells]))
        shapes += lines
        if not layout.bare:
            shapes += self._borders() + self._headings()
        shapes += badges if route is None else [*route.shapes(steps), *badges, *route.numbers(marked, steps)]

        if layout.bare and not ground.scales and all(entry.text in ("start", "exit") for entry in entries):
            return Scene(layout.width, layout.height, shapes)
        entries = ([] if route is None else route.entries()) + entries + self._notes()
        return with_key(layout, [*shapes, *over], [*named, *entries], ground.scales)

    def _borders(self) -> list[Shape]:
        """A line along each side of each panel, dashed where the grid wraps."""
        layout, grid = self.layout, self._maze.grid
        thickness = wall_width(layout) if has_barriers(grid) else 1.5 * layout.unit
        gap = 3 if layout.is_hex else 0 if has_barriers(grid) else thickness / 2
        left, top, right, bottom = -gap, -gap, layout.panel[0] + gap, layout.panel[1] + gap
        level = [[(left, y), (right, y)] for y in (top, bottom)]
        upright = [[(x, top), (x, bottom)] for x in (left, right)]
        shapes: list[Shape] = []
        for sides, wraps in zip((level, upright), grid.wrap[-2:], strict=True):
            lines = (layout.corners[:, None, None] + np.array(sides, float)).reshape(-1, 2, 2)
            if wraps:
                shapes.append(Lines(lines, palette.BLUE, 2 * layout.unit, dashed=True))
            elif not layout.has_hexagons:
                shapes.append(Lines(lines, palette.WALL, thickness))
        return shapes

    def _headings(self) -> list[Shape]:
        """The number of each plane or, in 2-D, of some rows and columns."""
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

    def _notes(self) -> list[Entry]:
        layout, notes = self.layout, []
        if any(self._maze.grid.wrap[-2:]) and not layout.bare:
            notes.append(line_entry("edges that join", palette.BLUE, dashed=True))
        if len(layout.planes) < layout.depth:
            notes.append(Entry(f"{len(layout.planes)} of {layout.depth:,} planes"))
        if layout.shrink > 1:
            notes.append(Entry(f"{layout.shrink:,} x {layout.shrink:,} cells a pixel"))
        return notes


def heat_of(field: Field | None) -> Heat | None:
    """A few remote cells must not take up most of the scale, or the rest would have one colour."""
    if field is None:
        return None
    low, high = span_of(field.distance)
    sample = field.distance.ravel()[:: field.distance.size // SAMPLED_CELLS | 1]
    reached = sample[np.isfinite(sample)]
    usual = float(np.quantile(reached, USUAL_SHARE)) if len(reached) >= MIN_SAMPLES else high
    is_capped = 0 < 2 * (usual - low) < high - low
    return Heat(field.distance, (low, usual if is_capped else high), is_capped=is_capped)
