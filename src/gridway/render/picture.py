"""`draw` and `Picture`: draw a maze, a route and a field, to save or to show in a notebook.

The writers are imported on first use, so that `import gridway` does not load Pillow.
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
# The maximum size of the grid in a picture, in pixels. Margins and the caption are extra.
LONGEST_SIDE = 4100
LONGEST_NOTEBOOK_SIDE = 1100


class Picture:
    """A picture made by `draw`. Save it with `save`, or let a notebook display it.

    Nothing is painted until the picture is saved or displayed.

    Large grids are simplified. Several cells share a pixel if the grid is more than 4,100 cells across, or 1,100 in a
    notebook, or 800 in a GIF of a search. Of more than 64 planes, a sample of those on the route is shown. In an SVG,
    a plane of more than 60,000 cells is an embedded PNG, while the route and marks remain shapes.

    If cells are under 6 pixels, hexagons become bricks, and arrows and forbidden steps are left out. So are thin
    walls, on a hex grid or under 2 pixels. More than 64 marks of one kind that do not fit their cells only colour
    those cells. Thin walls between the planes of a 3-D grid are never shown, and the caption says so.
    """

    _no_route: str | None = None
    _visible: Mask | None = None  # The default for old pickles, which lack this attribute.

    def __init__(self, maze: Maze, path: Path | None, field: Field | None, visible: Mask | None = None) -> None:
        self._maze, self._path, self._field, self._visible = maze, path, field, visible

    def save(self, file: str | os.PathLike[str]) -> None:
        """Save the picture to a file. If that fails, an existing file of the same name is left unchanged.

        A `.png` or `.svg` file is a still picture with a caption. Both show the same thing.

        A `.gif` file animates a fleet, or else the search and then the route, in at most 70 frames. Each leg is
        searched from its own start, and locked doors block it. A route of more than five legs is shown as one search.
        If you passed a field, that field is animated. With turn costs, deadlines, slides, hazards, a `Rule` or no
        route, `Maze.field` is animated, unless that needs a large search.

        An `.html` file is an interactive page. Its Content-Security-Policy allows only its own script and style. By
        default it shows the distances of `Maze.field`, which follow the rules but ignore stops and cells to collect.
        Under such rules it shows no route for the cell under the pointer, and if they need a large search it shows no
        distances. If you passed a field, the page shows it and names the rules that it ignores. With no path, the page
        says that there is no route only if a search of 100,000 states proves it. Distances have up to ten significant
        digits. If there are more than 65,536 different costs or deadlines, they are rounded and labelled "about".
        Zoom in to 12 pixels per cell to see arrows, forbidden steps and the walls of hexagons.

        Args:
            file: The file name. Its extension, in upper or lower case, selects the format.

        Raises:
            ArgumentError: The extension is not one of these four, or a GIF has no path, field or start to animate.
            LimitError: An HTML page would have more than 16,777,216 cells.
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
        from gridway.render.scene.compose import MazeDrawing, heat_of

        return MazeDrawing(self._maze, self._path, longest_side, self._visible, self._field).scene(heat_of(self._field))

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
    """Draw a maze or a grid, with an optional route and heat map. This does not search for a route.

    A maze that was read from a picture is drawn over that picture, unless its moves are hex. The line then follows the
    middle of the corridors, although the shortest route touches the corners. It follows the exact cells on a ROS map,
    and with doors, breaks, deadlines, portals, wrapping or jumps. A `Polyline` is always drawn exactly, but a heat map
    or an animation behind it still uses the grid's moves.

    A notebook also displays a `Maze`, `Field` or `Path` as a picture, without `draw`. For this, a path keeps its grid
    in memory under IPython, and elsewhere only if the grid has at most 16,384 cells. A pickled path does not include
    its grid, so pass it to `draw` after loading.

    Args:
        maze_or_grid: The maze or grid whose walls, terrain and marks are drawn. For a `Pieces` puzzle, its grid.
        path: The route to draw: a `Path`, a `Polyline`, or None for no route. It may also be a fleet's `Plan`, a
            puzzle's `Solution`, or a history of traffic. A history is a list of the arrays that `Traffic.step`
            returned, or an `(agents, ticks, ndim)` array. These three are drawn on the grid alone, and cannot be
            combined with `field` or `visible`.
        field: Distances to show as a heat map. The field's sources are marked.
        visible: A boolean mask, such as the result of `Grid.visible`. Cells where it is False are greyed out.

    Returns:
        A `Picture`, to save or to display in a notebook.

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
    shape, has_overlay = maze.grid.shape, field is not None or visible is not None
    if isinstance(path, list) or (isinstance(path, np.ndarray) and path.dtype != np.bool_):
        return _draw_plan(maze.grid, read_history(path, maze.grid), has_overlay=has_overlay)
    if isinstance(path, Plan):
        return _draw_plan(maze.grid, path, has_overlay=has_overlay)
    if isinstance(path, Polyline):
        path = TracedLine(maze, path)
    elif path is not None:
        if not isinstance(path, Path):
            from gridway.pieces.puzzle import Solution, puzzle_of

            if isinstance(path, Solution):
                if puzzle_of(path).grid.shape != shape:
                    raise ArgumentError(f"the solution is from another grid than this one of {shape_text(shape)}")
                return _draw_plan(maze.grid, path, has_overlay=has_overlay)
            advice = "; pass a field as field=..." if isinstance(path, Field) else ""
            if isinstance(path, np.ndarray) and path.dtype == bool:
                advice = "; pass a mask as visible=..."
            raise ArgumentError(f"path must be {DRAWABLE}, not {type(path).__name__}{advice}")
        if path.cells.shape[1] != len(shape) or (path.cells >= shape).any():
            raise ArgumentError(f"the path does not fit in this grid of {shape_text(shape)}; is it from another grid?")
    if field is not None:
        if not isinstance(field, Field):
            raise ArgumentError(f"field must be a Field or None, not {type(field).__name__}")
        if field.distance.shape != shape:
            raise ArgumentError(f"the field is {shape_text(field.distance.shape)} but the grid is {shape_text(shape)}")
    return Picture(maze, path, field, None if visible is None else _read_mask(visible, shape))


def _draw_plan(grid: Grid, plan: Plan | History | Solution, *, has_overlay: bool) -> Picture:
    if has_overlay:
        raise ArgumentError(f"a {type(plan).__name__} cannot be drawn with field or visible")
    if plan.cells.shape[-1] != len(grid.shape) or (plan.cells >= grid.shape).any():
        raise ArgumentError(f"the plan does not fit in this grid of {shape_text(grid.shape)}; is it from another grid?")
    return _FleetPicture(grid, plan) if len(plan.cells) else draw(grid)


def _read_mask(visible: ArrayLike, shape: tuple[int, ...]) -> Mask:
    mask = number_array(visible, "visible")
    if mask.shape != shape or not ((mask == 0) | (mask == 1)).all():
        raise ArgumentError(f"visible must be a mask of {shape_text(shape)}, with True or False for each cell")
    return mask.astype(bool)


def draw_answer(maze: Maze, path: Path | None, field: Field | None, no_route: str | None) -> Picture:
    """Like `draw`, for a caller that has already searched. `no_route` is the reason why there is no route, if so."""
    picture = draw(maze, path, field)
    picture._no_route = no_route
    return picture


def write_picture(picture: Picture, suffix: str, file: BinaryIO) -> None:
    """Like `Picture.save`, for a file that is already open."""
    picture._write(suffix, file)


def notebook_png(source: object, path: Path | None = None, field: Field | None = None) -> bytes | None:
    """Return the PNG that a notebook shows for a maze, grid, engine or terrain. None makes it show text instead."""
    if isinstance(source, Engine):
        source = source.terrain
    if isinstance(source, Terrain):
        source = grid_of(source)
    return draw(source, path, field)._repr_png_() if isinstance(source, Maze | Grid) else None
