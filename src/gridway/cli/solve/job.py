"""Read, solve and draw one file. Nothing here prints, so it can run in a worker process."""

import os
from dataclasses import dataclass
from typing import NamedTuple

from gridway.base.arrays import Floats, Ints
from gridway.base.cautions import collecting_cautions
from gridway.base.errors import ArgumentError, GridwayError, words
from gridway.cli.messages import as_flag, worded
from gridway.cli.solve.any_angle import shortest_line
from gridway.cli.solve.out_files import is_geojson
from gridway.cli.solve.rule_flags import RuleFlags
from gridway.formats.loading import PictureOptions, WorldOptions, read_maze
from gridway.model.path import Path
from gridway.puzzle.maze import Maze, origin_of, why_no_route
from gridway.render.traced_line import TracedLine


class FileFailure(NamedTuple):
    """An error message, and the file that it is about."""

    file: str
    cause: str


class FileResult(NamedTuple):
    """The result for one file. It has both a maze and a failure if only saving the picture failed."""

    file: str
    maze: Maze | None = None
    path: Path | None = None
    reason: str | None = None
    failure: FileFailure | None = None
    warnings: tuple[str, ...] = ()
    route_count: int | None = None
    letters: str | None = None


@dataclass(frozen=True)
class SolveJob:
    """The settings that apply to every file."""

    rules: RuleFlags
    format: str | None
    world: WorldOptions
    max_states: int
    heat: bool
    folder: str = ""  # The base of relative paths, for a worker that has a different working folder.
    picture: PictureOptions = PictureOptions()  # noqa: RUF009
    lines: tuple[int, int] | None = None
    any_angle: bool = False
    count: bool = False
    prefer: str | tuple[tuple[int, ...], ...] | None = None
    letters: str | None = None

    def run(self, file: str, out: str | None) -> FileResult:
        with collecting_cautions() as cautions:
            outcome = self._outcome(file, out)
        # If the file could not be solved, report only the error.
        return outcome._replace(warnings=tuple(words(each, as_flag) for each in cautions)) if outcome.maze else outcome

    def _outcome(self, file: str, out: str | None) -> FileResult:
        try:
            maze = self._read(file)
            path, reason = self._answer(maze)
            count = None if not self.count else maze.count_paths(self.max_states) if path else 0
            letters = path.letters(self.letters) if path and self.letters else None
        except (GridwayError, OSError, MemoryError) as error:
            heights = self.rules.keywords.get("elevation")
            failed_file = getattr(error, "filename", None)
            is_in_heights = heights is not None and failed_file == os.path.join(self.folder, heights)
            return FileResult(file, failure=_failure(str(heights) if is_in_heights else file, error))
        outcome = FileResult(file, maze, path, reason, route_count=count, letters=letters)
        try:
            if out is not None and is_geojson(out):
                self._save_geojson(maze, path, reason, out)
            elif out is not None:
                self._draw(maze, path, reason, out)
        except (GridwayError, OSError, MemoryError) as error:
            return outcome._replace(failure=_failure(out or file, error))
        return outcome

    def _read(self, file: str) -> Maze:
        name = None if file == "-" else os.path.join(self.folder, file)
        keywords = dict(self.rules.keywords)
        if "elevation" in keywords:
            keywords["elevation"] = os.path.join(self.folder, keywords["elevation"])
        with open(0 if name is None else name, "rb", closefd=name is not None) as stream:
            maze = read_maze(
                stream, name, self.format, self.rules.legend, self.world, keywords, self.picture, self.lines
            )
        maze = self.rules.apply(maze)
        _check_ends(maze)
        return maze

    def _answer(self, maze: Maze) -> tuple[Path | None, str | None]:
        """Return the route, or None and the reason why there is none."""
        if self.any_angle:
            if line := shortest_line(maze):
                return TracedLine(maze, line), None
            # Lines connect exactly the cells that orthogonal steps connect, so the reason is the same.
            maze = maze.replace(moves="orthogonal")
        elif path := maze.solve(self.max_states, prefer=self.prefer):
            return path, None
        advice = " To end once the stops and collecting are done, pass --no-exit." if _needs_no_exit(maze) else ""
        return None, why_no_route(maze, self.max_states) + advice

    def _save_geojson(self, maze: Maze, path: Path | None, reason: str | None, out: str) -> None:
        from gridway.formats.geo.geojson import save_geojson

        properties = {"cost": path.cost, "steps": path.steps} if path else {"reason": reason}
        points: Ints | Floats | None = None if path is None else path.cells
        if isinstance(path, TracedLine):
            points, properties = path.line.points, {"length": path.line.length}
        save_geojson(os.path.join(self.folder, out), origin_of(maze), points, properties, wraps=maze.grid.wrap[-1])

    def _draw(self, maze: Maze, path: Path | None, reason: str | None, out: str) -> None:
        from gridway.render.picture import draw_answer

        field = maze.field(self.max_states) if self.heat else None
        draw_answer(maze, path, field, reason).save(os.path.join(self.folder, out))


def _needs_no_exit(maze: Maze) -> bool:
    """Return True if the maze has no exit, but has a stop or an item at which a route could end."""
    return maze.exits is not None and len(maze.exits) == 0 and bool(maze.via or len(maze.collect))


def _check_ends(maze: Maze) -> None:
    has_no_exit = maze.exits is not None and len(maze.exits) == 0
    if found := origin_of(maze).no_ends:
        missing = ["--start ROW,COL"] * (maze.start is None) + ["--goal ROW,COL"] * has_no_exit
        in_metres = ", or X,Y with --metres" if origin_of(maze).frame else ""
        if missing:
            instead = ", or --no-exit in place of a goal" if _needs_no_exit(maze) else ""
            raise ArgumentError(f"{found}; pass {' and '.join(missing)}{in_metres}{instead}")
    if maze.start is None:
        raise ArgumentError("the maze has no start; mark one with S, or pass --start ROW,COL")
    if maze.exits is None and not maze.via and len(maze.collect) == 0:
        raise ArgumentError("--no-exit needs a stop or a cell to collect, and the maze has neither")


def _failure(file: str, error: Exception) -> FileFailure:
    if isinstance(error, MemoryError):
        from gridway.formats.geo.raster import USE_FIELD

        advice = f"; {USE_FIELD}" if file.lower().endswith((".tif", ".tiff")) else ""
        return FileFailure(file, f"there is not enough memory for this input{advice}")
    return FileFailure(file, os.strerror(error.errno) if isinstance(error, OSError) and error.errno else worded(error))
