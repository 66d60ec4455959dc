"""Maze: a grid with a start, exits and rules."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from importlib import import_module
from operator import methodcaller
from typing import TYPE_CHECKING, Any, Generic, Never, TypeVar, Unpack

from numpy.typing import ArrayLike

from gridway.base import notebook
from gridway.base.arguments import count
from gridway.base.arrays import Floats, Ints, Mask
from gridway.base.errors import ArgumentError, LimitError, argument
from gridway.base.limits import MAX_STATES
from gridway.base.wording import shape_text
from gridway.grid.field import Field
from gridway.grid.grid import Grid, engine_of, grid_of
from gridway.model.cells import Cells
from gridway.model.letters import Preference
from gridway.model.moves import given_spacing
from gridway.model.path import Path
from gridway.model.terrain_input import read_moves, stated_charge, with_movement
from gridway.puzzle.frame import Frame, is_staggered
from gridway.puzzle.keywords import MazeChanges, MazeKeywords, uses_metres
from gridway.puzzle.origin import Origin, origin_state, restored_origin
from gridway.puzzle.pixel_moves import with_pixel_moves
from gridway.puzzle.rule import Rule
from gridway.puzzle.rules import FIELD_OF, TABLE, Rules, check_long_moves, read_rules
from gridway.puzzle.solving.blame import blame
from gridway.puzzle.solving.fields import RuledField, cells_on_best_paths, without_goal_conditions
from gridway.puzzle.solving.no_route import obstacle
from gridway.puzzle.solving.strategy import best_path
from gridway.puzzle.solving.ties import count_paths, preferred_path
from gridway.puzzle.text.characters import Characters, numbered_rows, to_characters
from gridway.puzzle.text.fire import burning_times
from gridway.puzzle.text.legend import Legend, meanings
from gridway.puzzle.text.meaning import maze_arguments
from gridway.puzzle.world_places import with_places_as_cells

ARGUMENTS = ("grid", *FIELD_OF)
GRID_ARGUMENTS = ("moves", "wrap", "charge", "spacing", "corners", "elevation", "max_slope")
DEFAULT_LEGEND = Legend()
T = TypeVar("T")


class ArgumentProperty(property, Generic[T]):
    """A read-only attribute that returns the argument of the same name."""

    def __init__(self, doc: str) -> None:
        super().__init__(self._value_in)
        self.__doc__ = doc

    def __set_name__(self, owner: type, name: str) -> None:
        self._field = FIELD_OF[name]

    def _value_in(self, maze: Maze) -> Any:
        return TABLE[self._field].form.to_public(getattr(maze._rules, self._field), maze._grid.shape)

    if TYPE_CHECKING:

        def __get__(self, maze: Any, owner: type | None = None, /) -> T: ...  # type: ignore[override]
        def __set__(self, maze: Any, value: Never, /) -> None: ...


class Maze:
    """A grid with a start, exits and rules, which can be combined. It is immutable.

    Each argument can be read back as an attribute, with cells as `(n, ndim)` arrays.

    Args:
        grid: The walls, costs and moves.
        start: One cell or several. The best one is used.
        exits: Reaching any exit ends the route once `via` and `collect` are done. Until then an exit is an ordinary
            cell. With None, the route ends as soon as they are done.
        via: Stops to make in order: `[a, b]` is a and then b, and `[[a, b]]` is either.
        collect: Cells that must all be visited, in any order.
        keys: Cells by name. Stepping on a key opens every door of that name permanently.
        doors: Cells by the name of their key.
        breaks: How many steps may land on a wall, each at a cost of 1 or the cell's finite cost. Landing on the same
            wall again counts again, and so does arriving on a wall through a portal. Doors, thin walls and forbidden
            moves cannot be broken. A broken wall still counts as a wall for the corner rule.
        turn_cost: The cost of a quarter turn. Other turns pay in proportion to their angle: double for a reversal, and
            two thirds for a hex turn. A portal keeps the heading.
        facing: The direction at the start, as an offset. Without it the first move pays no turn cost.
        deadlines: For each cell, the total cost that a route must stay below while it is there, including at the
            start and during waits. A total within a relative 1e-9 of the deadline (at most 0.25) is too late.
        rule: A custom `Rule`.
        wait: The cost of staying in place for a step. With None there is no waiting.
        hazards: Bools of shape `(period, *shape)`. After `t` steps, waits included, a route may not be where
            `hazards[t % period]` is true.
        slides: Slippery cells. A move that enters one repeats until it enters one that is not, or is blocked.
            Exits, stops, keys and cells to collect count only where the route stops. Each cell of a slide is a step
            for `hazards`.
        slide_cost: The fraction of a move's usual cost that each repeat pays: 1 counts cells, and 0 counts moves.
        opens: For each cell, the total cost before which no step into it may begin; inf is never. A route waits until
            then, and the wait adds to its cost. The wait is an event, not a step: no cell repeats, a `Rule` does not
            see it, and its cost is part of the next step's. The start's own time matters only on a return, and a
            closed cell is not a wall for the corner rule. It does not work with `hazards`, `slides`, sixteen moves,
            `count_paths` or `prefer`. It is fastest when all moves have one length and there is no other rule.

    Example:
        >>> maze = Maze.parse("a.S.AE", legend=Legend(keys="a", doors="A"))
        >>> [(event.step, event.kind) for event in maze.solve().events]
        [(2, 'key'), (6, 'door')]
    """

    def __init__(
        self,
        grid: Grid,
        start: Cells | None,
        exits: Cells | None,
        *,
        via: Iterable[Cells] | None = None,
        collect: Cells | None = None,
        keys: Mapping[str, Cells] | None = None,
        doors: Mapping[str, Cells] | None = None,
        breaks: int = 0,
        turn_cost: float = 0,
        facing: Sequence[int] | None = None,
        deadlines: ArrayLike | None = None,
        rule: Rule | None = None,
        wait: float | None = None,
        hazards: ArrayLike | None = None,
        slides: Cells | None = None,
        slide_cost: float = 1,
        opens: ArrayLike | None = None,
    ) -> None:
        self._build(locals(), Origin())

    def _build(self, arguments: Mapping[str, Any], origin: Origin) -> None:
        if not isinstance(grid := arguments["grid"], Grid):
            raise ArgumentError(f"a maze needs a Grid, not {type(grid).__name__}; Maze.parse reads text")
        self._grid = grid
        self._rules = read_rules(engine_of(grid), arguments, origin.characters and origin.characters.codes)
        self._origin = origin
        if is_staggered(origin.frame) and not grid.moves.row_shift and grid.move_costs is not None:
            # One offset is two directions there, depending on the line that it starts from.
            for name, is_used in ("turn_cost", self.turn_cost), ("slides", len(self.slides)):
                if is_used:
                    cause = " does not work on staggered cells, except hexagons whose odd rows are shifted"
                    raise ArgumentError([argument(name), cause])

    @classmethod
    def parse(
        cls, text: str | Iterable[Iterable[str]], legend: Legend | None = None, **rules: Unpack[MazeKeywords]
    ) -> Maze:
        """Read a maze from text, or from a list of rows.

        Args:
            text: One character per cell.
            legend: What the characters mean, beyond the defaults that `Legend` lists.
            **rules: Any keyword of `Maze`, and the grid's `moves`, `corners`, `wrap`, `charge`, `spacing`,
                `elevation` and `max_slope`. They replace what the text says.

        Raises:
            FormatError: The text is empty or ragged, or has a character with no meaning.
        """
        legend = checked_legend(legend)
        return maze_from(to_characters(numbered_rows(text), meanings(legend)), legend, dict(rules), Origin())

    def replace(self, **changes: Unpack[MazeChanges]) -> Maze:
        """Return a copy with some arguments changed. It also takes the same grid keywords as `parse`.

        If the grid changes, fire that came from the text is spread again. Deadlines that were given directly are kept.
        With `metres=True` (or `meters=True`), every place given here, such as `start` or `keys`, is `(x, y)` in the
        maze's `frame`.
        """
        if uses_metres(changes.pop("metres", None), changes.pop("meters", None)):
            return self.replace(**with_places_as_cells(changes, self._grid, self._origin))
        check_keywords(changes)
        origin = self._origin._replace(overridden=self._origin.overridden | set(changes).intersection(ARGUMENTS))
        characters, legend = origin.characters, origin.legend
        arguments: dict[str, Any] = {name: getattr(self, name) for name in ARGUMENTS} | dict(changes)
        grid_options = {name: arguments.pop(name) for name in GRID_ARGUMENTS if name in changes}
        if origin.picture is not None and origin.reading:
            grid_options = with_pixel_moves(grid_options, self._grid.moves)
        if grid_options and characters and origin.text_gives("grid"):
            # Arrows and thin walls depend on the moves, so the text is read again.
            kept = {name: arguments[name] for name in origin.overridden}
            moves = read_moves(grid_options.get("moves", self._grid.moves), len(self._grid.shape))
            grid_options = {
                "moves": moves,
                "wrap": self._grid.wrap,
                "charge": stated_charge(engine_of(self._grid).terrain),
                "spacing": given_spacing(self._grid.moves),
                "elevation": self._grid.elevation,
                "max_slope": None if grid_options.get("elevation", True) is None else self._grid.max_slope,
            } | grid_options
            return maze_from(characters, legend, kept | grid_options, origin)
        if isinstance(grid := arguments["grid"], Grid):
            if grid_options:
                terrain = engine_of(grid).terrain
                if grid_options.get("elevation", True) is None:
                    terrain = dataclasses.replace(terrain, elevation=None, max_slope=None)
                if grid_options.get("max_slope", True) is None:
                    terrain = dataclasses.replace(terrain, max_slope=None)
                grid = arguments["grid"] = grid_of(with_movement(terrain, **grid_options))
            if grid.shape != self._grid.shape:
                origin = Origin(characters=characters, legend=legend, overridden=origin.overridden)
            recomputes_fire = grid is not self._grid and origin.text_gives("deadlines")
            if recomputes_fire and characters and characters.codes.shape == grid.shape:
                arguments["deadlines"] = burning_times(characters, legend, grid)
        return build_maze(arguments, origin)

    def solve(self, max_states: int = MAX_STATES, *, prefer: Preference | None = None) -> Path | None:
        """Return the cheapest route that follows the rules, or None if there is none.

        The path's `events` list what happened along it. Ctrl-C stops the search.

        With many keys or cells to collect, the search runs between those points instead of cell by cell, and needs far
        fewer states. That is not possible with more than 400 points, with deadlines or opening times, with a start or
        exit on a door, or with doors and moves that do not always cut corners. Such mazes reach the limit sooner.

        Args:
            max_states: The maximum number of (cell, progress) states in the search, at about 20 bytes each. A state
                that is far from the others takes about 50 bytes, and counts as three.
            prefer: An order of moves that breaks ties, as in `Grid.path`.

        Raises:
            ArgumentError: The maze has no start, or has sixteen moves and a rule that they would skip.
            LimitError: The search needs more states. The message names the rule that made it large.
        """
        if prefer is not None:
            return preferred_path(engine_of(self._grid), self._rules, self._check_solvable(max_states), prefer, self)
        return best_path(engine_of(self._grid), self._rules, self._check_solvable(max_states), self)

    def count_paths(self, max_states: int = MAX_STATES) -> int:
        """Return the number of cheapest routes that follow the rules, as in `Grid.count_paths`."""
        return count_paths(engine_of(self._grid), self._rules, self._check_solvable(max_states))

    def field(self, max_states: int = MAX_STATES) -> Field:
        """Return a `Field` of the lowest cost from the start to each cell under the rules.

        A cell that the route only slides across is not reached. The exits, `via`, `collect` and a rule's `done` are
        ignored, since they only say when a route may end. `max_states` is as for `solve`.
        """
        max_states, rules = self._check_solvable(max_states), without_goal_conditions(self._rules)
        if rules.has_only_stops:
            return self._grid.field(self.start)
        return RuledField(engine_of(self._grid), rules, max_states, (methodcaller("field", max_states), (self,)))

    def on_best_paths(self, max_states: int = MAX_STATES) -> Mask:
        """Return a mask of every cell that lies on some cheapest route that follows the rules.

        With `opens`, this includes every detour that a later wait leaves time for.
        """
        return cells_on_best_paths(engine_of(self._grid), self._rules, self._check_solvable(max_states))

    def why_unsolvable(self, max_states: int = MAX_STATES) -> str | None:
        """Return a sentence that explains why there is no route, or None if there is one.

        It names a missing start, exit or stop, an unreachable cell, a door and the problem with its key, or the rule
        that blocks every route. If only the combination of rules fails, it says so.
        """
        try:
            if self._rules.starts is not None and self.solve(max_states) is not None:
                return None
        except LimitError:
            if sentence := _obstacle(self, max_states):
                return sentence
            raise
        return why_no_route(self, max_states)

    @property
    def grid(self) -> Grid:
        """The walls, costs and moves."""
        return self._grid

    @property
    def frame(self) -> Frame | None:
        """The `Frame` that places a ROS map, a GeoTIFF or a Tiled map in its world, or None for any other maze."""
        return self._origin.frame

    start = ArgumentProperty[Ints | None]("The starts as an `(n, ndim)` array, or None if the maze has none.")
    exits = ArgumentProperty[Ints | None](
        "The exits as an `(n, ndim)` array, or None if the route ends on finishing `via` and `collect`."
    )
    via = ArgumentProperty[list[Ints]]("The stops in order, each an array of the cells that count as that stop.")
    collect = ArgumentProperty[Ints]("The cells that must all be visited, as an `(n, ndim)` array.")
    keys = ArgumentProperty[dict[str, Ints]]("The cells of each key, by name.")
    doors = ArgumentProperty[dict[str, Ints]]("The cells of each door, by its key's name.")
    breaks = ArgumentProperty[int]("How many steps may land on a wall.")
    turn_cost = ArgumentProperty[float]("The cost of a quarter turn.")
    facing = ArgumentProperty[tuple[int, ...] | None]("The direction at the start as an offset, or None.")
    deadlines = ArgumentProperty[Floats | None]("The read-only deadline of each cell, or None.")
    rule = ArgumentProperty[Rule | None]("The custom `Rule`, or None.")
    wait = ArgumentProperty[float | None]("The cost of a wait, or None.")
    hazards = ArgumentProperty[Mask | None]("The read-only hazard masks, one per step of their cycle, or None.")
    slides = ArgumentProperty[Ints]("The slippery cells, as an `(n, ndim)` array.")
    slide_cost = ArgumentProperty[float]("The fraction of a move's cost that each repeat of a slide pays.")
    opens = ArgumentProperty[Floats | None]("The read-only opening time of each cell, or None.")

    def __getstate__(self) -> dict[str, Any]:
        rules = {item.name: getattr(self._rules, item.name) for item in dataclasses.fields(Rules)}
        return {"grid": self._grid, "rules": rules, "origin": origin_state(self._origin)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_grid" in state:  # Pickled by gridway 0.1.0.
            state = import_module("gridway._old_pickles").maze_state(state)
        self._grid, self._rules = state["grid"], Rules(**state["rules"])
        self._origin = restored_origin(**state["origin"])

    def _repr_png_(self) -> bytes | None:
        return notebook.painter(self, None, None)

    def __repr__(self) -> str:
        return f"Maze({', '.join([shape_text(self._grid.shape), *self._rules.summary()])})"

    def _check_solvable(self, max_states: int) -> int:
        if self._rules.starts is None:
            raise ArgumentError("the maze has no start; mark one with S, or give its cell")
        check_long_moves(self._rules, self._grid.moves)
        return count(max_states, "max_states", least=1)


def build_maze(arguments: Mapping[str, Any], origin: Origin) -> Maze:
    """As `Maze(**arguments)`, but with an origin."""
    maze = Maze.__new__(Maze)
    maze._build(arguments, origin)
    return maze


def maze_from(characters: Characters, legend: Legend, rules: dict[str, Any], origin: Origin) -> Maze:
    """Build a maze from parsed characters. `rules` override what the characters say."""
    check_keywords(rules)
    if "grid" in rules:
        raise ArgumentError("the text gives the grid; to swap it for another, use replace(grid=...)")
    origin = origin._replace(characters=characters, legend=legend, overridden=frozenset(rules).intersection(ARGUMENTS))
    return build_maze(maze_arguments(characters, legend, rules), origin)


def origin_of(maze: Maze) -> Origin:
    return maze._origin


def rules_of(maze: Maze) -> Rules:
    return maze._rules


def why_no_route(maze: Maze, max_states: int) -> str:
    """As `Maze.why_unsolvable`, for a caller who has already searched."""
    has_fire = maze._origin.text_gives("deadlines")
    return _obstacle(maze, max_states) or blame(engine_of(maze.grid), maze._rules, max_states, has_fire)


def _obstacle(maze: Maze, max_states: int) -> str | None:
    return obstacle(engine_of(maze.grid), maze._rules, max_states, maze._origin.has_lever(len(maze._rules.stops)))


def checked_legend(legend: object) -> Legend:
    if legend is not None and not isinstance(legend, Legend):
        raise ArgumentError(f"legend must be a Legend, like Legend(wall='1'), not {type(legend).__name__}")
    return legend or DEFAULT_LEGEND


def check_keywords(keywords: Iterable[str]) -> None:
    for name in keywords:
        if name not in (*ARGUMENTS, *GRID_ARGUMENTS):
            raise ArgumentError(f"a maze takes no {name!r}; it takes {', '.join(ARGUMENTS[1:] + GRID_ARGUMENTS)}")
