"""Picture: a maze, a route and a field, to be saved in any format or shown in a notebook.

The painters are imported when first used, so that `import gridway` does not load Pillow.
"""

from __future__ import annotations

import io
import os
from typing import TYPE_CHECKING, BinaryIO

import numpy as np
from numpy.typing import ArrayLike

from gridway.base.arguments import number_array
from gridway.base.arrays import Ints, Mask
from gridway.base.atomic_write import file_name, replacing
from gridway.base.errors import ArgumentError
from gridway.base.wording import shape_text
from gridway.grid.field import Field
from gridway.grid.grid import Grid, grid_of
from gridway.model.path import Path
from gridway.model.plan import Plan
from gridway.model.polyline import Polyline
from gridway.model.terrain import Terrain
from gridway.puzzle.maze import Maze
from gridway.render.history import DRAWABLE, History, read_history
from gridway.render.traced_line import TracedLine
from gridway.search.engine import Engine

if TYPE_CHECKING:
    from gridway.pieces.puzzle import Pieces, Solution
    from gridway.render.scene.fleet import FleetDrawing
    from gridway.render.scene.shapes import Scene

SUFFIXES = (".png", ".svg", ".gif", ".html")
# The most pixels across the cells of a picture.
LONGEST_SIDE = 4100
LONGEST_NOTEBOOK_SIDE = 1100


class Picture:
    """What `draw` returns. It shows in a notebook, and nothing is painted until it is shown or saved."""

    _no_route: str | None = None
    _visible: Mask | None = None  # For a picture that was pickled without one.

    def __init__(self, maze: Maze, path: Path | None, field: Field | None, visible: Mask | None = None) -> None:
        self._maze, self._path, self._field, self._visible = maze, path, field, visible

    def save(self, file: str | os.PathLike[str]) -> None:
        """Write the picture. If that fails, a file of the same name stays as it was.

        Args:
            file: Its extension, in any letter case, gives the kind: `.png` or `.svg` for a still picture, `.gif` for
                a film of the search or of a fleet, or `.html` for a page to explore.

        Raises:
            ArgumentError: The extension is none of these.
            OSError: The file cannot be written.
        """
        name = file_name(file)
        suffix = os.path.splitext(name)[1].lower()
        if suffix not in SUFFIXES:
            raise ArgumentError(f"a picture's name must end in one of {', '.join(SUFFIXES)}, not {name!r}")
        with replacing(file) as output:
            self._write(suffix, output)

    def _write(self, suffix: str, file: BinaryIO, longest_side: int = LONGEST_SIDE) -> None:
        if suffix == ".png":
            from gridway.render.output.png import write_png

            write_png(self._scene(longest_side), file)
        elif suffix == ".svg":
            from gridway.render.output.svg import write_svg

            write_svg(self._scene(longest_side), file)
        elif suffix == ".gif":
            from gridway.render.output.gif import write_gif

            write_gif(self._maze, self._path, self._field, file, self._visible)
        else:
            from gridway.render.output.page import page_html

            file.write(page_html(self._maze, self._path, self._field, self._no_route, self._visible).encode())

    def _scene(self, longest_side: int) -> Scene:
        from gridway.render.scene.compose import Drawing, heat_of

        return Drawing(self._maze, self._path, longest_side, self._visible, self._field).scene(heat_of(self._field))

    def _repr_png_(self) -> bytes:
        buffer = io.BytesIO()
        self._write(".png", buffer, LONGEST_NOTEBOOK_SIDE)
        return buffer.getvalue()

    def __repr__(self) -> str:
        return f"Picture({', '.join(repr(part) for part in (self._maze, self._path, self._field) if part is not None)})"


class _FleetPicture(Picture):
    def __init__(self, grid: Grid, plan: Plan | History | Solution) -> None:
        super().__init__(Maze(grid, None, []), None, None)
        self._plan = plan

    def _write(self, suffix: str, file: BinaryIO, longest_side: int = LONGEST_SIDE) -> None:
        if suffix == ".gif":
            from gridway.render.output.fleet_gif import write_fleet_gif

            write_fleet_gif(self._drawing, file)
        elif suffix == ".html":
            file.write(self._page().encode())
        else:
            super()._write(suffix, file, longest_side)

    def _scene(self, longest_side: int) -> Scene:
        return self._drawing(longest_side).still()

    def _drawing(self, longest_side: int) -> FleetDrawing:
        if isinstance(self._plan, Plan | History):
            from gridway.render.scene.fleet import FleetDrawing

            return FleetDrawing(self._maze, self._plan, longest_side)
        from gridway.render.scene.pieces import PiecesDrawing, Playback

        return PiecesDrawing(self._maze, Playback(self._plan), longest_side)

    def _page(self) -> str:
        from gridway.render.output.page import fleet_html, pieces_html

        if isinstance(self._plan, Plan | History):
            return fleet_html(self._maze, self._plan)
        from gridway.render.scene.pieces import Playback

        return pieces_html(self._maze, Playback(self._plan))

    def __repr__(self) -> str:
        return f"Picture({self._maze.grid!r}, {self._plan!r})"


def draw(
    maze_or_grid: Maze | Grid | Pieces,
    path: Path | Polyline | Plan | Solution | Ints | list[Ints] | None = None,
    field: Field | None = None,
    *,
    visible: ArrayLike | None = None,
) -> Picture:
    """A picture of a maze or a grid, to save or to show in a notebook.

    Args:
        maze_or_grid: Its walls, terrain and marks are drawn. A maze read from a picture is drawn over that. A
            `Pieces` puzzle stands for its grid.
        path: A route to draw, of steps or of straight lines. None, as from a maze with no route, draws none. A
            fleet's `Plan` or a puzzle's `Solution` is drawn on the grid alone, with no field or mask. So is a
            history of traffic: a list of the arrays that `Traffic.step` returned, or an `(agents, ticks, ndim)` array.
        field: Distances to show as a heat map, with its sources marked.
        visible: A mask, as from `Grid.visible`. The cells outside it are greyed.

    Raises:
        ArgumentError: The path, the field or the mask does not fit the grid.

    Example:
        >>> maze = Maze.parse("S.E")
        >>> draw(maze, maze.solve())
        Picture(Maze(1×3), Path(cost=2, steps=2, from (0, 0) to (0, 2)))
    """
    if not isinstance(maze_or_grid, Maze | Grid):
        from gridway.pieces.puzzle import Pieces

        if not isinstance(maze_or_grid, Pieces):
            raise ArgumentError(f"draw needs a Maze or a Grid first, not {type(maze_or_grid).__name__}")
        maze_or_grid = maze_or_grid.grid
    maze = maze_or_grid if isinstance(maze_or_grid, Maze) else Maze(maze_or_grid, None, [])
    shape = maze.grid.shape
    if isinstance(path, list) or (isinstance(path, np.ndarray) and path.dtype != np.bool_):
        return _draw_plan(maze.grid, read_history(path, maze.grid), has_more=field is not None or visible is not None)
    if isinstance(path, Plan):
        return _draw_plan(maze.grid, path, has_more=field is not None or visible is not None)
    if isinstance(path, Polyline):
        path = TracedLine(maze, path)
    elif path is not None:
        if not isinstance(path, Path):
            from gridway.pieces.puzzle import Solution, puzzle_of

            if isinstance(path, Solution):
                if puzzle_of(path).grid.shape != shape:
                    raise ArgumentError(f"the solution is from another grid than this one of {shape_text(shape)}")
                return _draw_plan(maze.grid, path, has_more=field is not None or visible is not None)
            advice = "; pass a field as field=..." if isinstance(path, Field) else ""
            if isinstance(path, np.ndarray) and path.dtype == bool:
                advice = "; pass a mask as visible=..."
            raise ArgumentError(f"path must be {DRAWABLE}, not {type(path).__name__}{advice}")
        if path.cells.shape[1] != len(shape) or (path.cells >= shape).any():
            raise ArgumentError(f"the path does not fit in this grid of {shape_text(shape)}, so it is from another")
    if field is not None:
        if not isinstance(field, Field):
            raise ArgumentError(f"field must be a Field or None, not {type(field).__name__}")
        if field.distance.shape != shape:
            raise ArgumentError(f"the field is {shape_text(field.distance.shape)} but the grid is {shape_text(shape)}")
    return Picture(maze, path, field, None if visible is None else _read_mask(visible, shape))


def _draw_plan(grid: Grid, plan: Plan | History | Solution, *, has_more: bool) -> Picture:
    if has_more:
        raise ArgumentError(f"a {type(plan).__name__} cannot be drawn with field or visible")
    if plan.cells.shape[-1] != len(grid.shape) or (plan.cells >= grid.shape).any():
        raise ArgumentError(f"the plan does not fit in this grid of {shape_text(grid.shape)}, so it is from another")
    return _FleetPicture(grid, plan) if len(plan.cells) else draw(grid)


def _read_mask(visible: ArrayLike, shape: tuple[int, ...]) -> Mask:
    mask = number_array(visible, "visible")
    if mask.shape != shape or not ((mask == 0) | (mask == 1)).all():
        raise ArgumentError(f"visible must be a mask of {shape_text(shape)}, with True or False for each cell")
    return mask.astype(bool)


def draw_answer(maze: Maze, path: Path | None, field: Field | None, no_route: str | None) -> Picture:
    """As `draw`, for a caller who has searched, and so knows why there is no route if there is none."""
    picture = draw(maze, path, field)
    picture._no_route = no_route
    return picture


def write_picture(picture: Picture, suffix: str, file: BinaryIO) -> None:
    """As `Picture.save`, to a file that is already open."""
    picture._write(suffix, file)


def notebook_png(ground: object, path: Path | None = None, field: Field | None = None) -> bytes | None:
    """What a notebook shows for a maze, or for a result on a maze or a terrain. None leaves it to show text."""
    if isinstance(ground, Engine):
        ground = ground.terrain
    if isinstance(ground, Terrain):
        ground = grid_of(ground)
    return draw(ground, path, field)._repr_png_() if isinstance(ground, Maze | Grid) else None
