"""Maze: a grid with a start, exits and rules."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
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
from gridway.puzzle.keywords import MazeChanges, MazeKeywords
from gridway.puzzle.origin import Origin, origin_state, restored_origin
from gridway.puzzle.pixel_moves import with_pixel_moves
from gridway.puzzle.rule import Rule
from gridway.puzzle.rules import FIELD_OF, TABLE, Rules, check_long_moves, read_rules
from gridway.puzzle.solving.blame import blame
from gridway.puzzle.solving.no_route import obstacle
from gridway.puzzle.solving.spread import RuledField, cells_on_best_paths, without_errands
from gridway.puzzle.solving.strategy import best_path
from gridway.puzzle.solving.ties import count_paths, preferred_path
from gridway.puzzle.text.characters import Characters, numbered_rows, to_characters
from gridway.puzzle.text.fire import burning_times
from gridway.puzzle.text.legend import Legend, meanings
from gridway.puzzle.text.meaning import maze_arguments
from gridway.puzzle.world_places import with_places_as_cells

ARGUMENTS = ("grid", *FIELD_OF)
GRID_ARGUMENTS = ("moves", "wrap", "charge", "spacing", "corners", "elevation", "max_slope")
PLAIN_LEGEND = Legend()
T = TypeVar("T")


class ReadBack(property, Generic[T]):
    """A read-only attribute that gives the argument of the same name."""

    def __init__(self, doc: str) -> None:
        super().__init__(self._value_in)
        self.__doc__ = doc

    def __set_name__(self, owner: type, name: str) -> None:
        self._field = FIELD_OF[name]

    def _value_in(self, maze: Maze) -> Any:
        return TABLE[self._field].form.read_back(getattr(maze._rules, self._field), maze._grid.shape)

    if TYPE_CHECKING:

        def __get__(self, maze: Any, owner: type | None = None, /) -> T: ...  # type: ignore[override]
        def __set__(self, maze: Any, value: Never, /) -> None: ...


class Maze:
    """A grid with a start, exits and rules, which all work together. It never changes.

    Each argument can be read back as an attribute, with cells as `(n, ndim)` arrays.

    Args:
        grid: The walls, costs and moves.
        start: One cell or several, of which the best is taken.
        exits: Any one ends the route once `via` and `collect` are done; until then it is floor.
            With None, the route ends on finishing them.
        via: Stops to make in order: `[a, b]` is a and then b, and `[[a, b]]` is either.
        collect: Cells that must all be visited, in any order.
        keys: Cells by name. Stepping on a key opens every door of that name for good.
        doors: Cells by name.
        breaks: How many steps may land on a wall, each at a cost of 1 or the cell's finite cost.
        turn_cost: Added for each quarter turn, in proportion to the true angle.
        facing: The offset faced at the start. Without it the first move pays for no turn.
        deadlines: For each cell, a total cost that a route must stay below to be there.
        rule: A `Rule` of your own.
        wait: The price of staying in place for a step. With None there is no waiting.
        hazards: Bools of shape `(period, *shape)`. After `t` steps, waits included, a route may not be where
            `hazards[t % period]` is true.
        slides: Slippery cells. A move that enters one repeats until it enters one that is not, or is blocked.
            Exits, stops, keys and cells to collect count only at rest.
        slide_cost: The share of a move's usual price that each repeat pays: 1 counts cells, and 0 counts moves.
        opens: For each cell, the total cost before which no step into it may begin; inf is never. A route waits until
            then, and the wait adds to its cost. It does not work with `hazards`, `slides` or sixteen moves.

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
            text: A character a cell.
            legend: What the characters mean, beyond the defaults that `Legend` lists.
            **rules: Any keyword of `Maze`, and the grid's `moves`, `corners`, `wrap`, `charge`, `spacing`,
                `elevation` and `max_slope`. They replace what the text says.

        Raises:
            FormatError: The text is empty or ragged, or has a character with no meaning.
        """
        legend = checked_legend(legend)
        return maze_from(to_characters(numbered_rows(text), meanings(legend)), legend, dict(rules), Origin())

    def replace(self, **changes: Unpack[MazeChanges]) -> Maze:
        """A copy with some arguments changed. It also takes the grid's keywords that `parse` does.

        The fire of a text spreads anew over a changed grid. Deadlines that were given stay as they are.
        With `metres=True`, every place given here, such as `start` or `keys`, is `(x, y)` in the maze's `frame`.
        """
        if changes.pop("metres", False):
            return self.replace(**with_places_as_cells(changes, self._grid, self._origin))
        check_keywords(changes)
        origin = self._origin._replace(overridden=self._origin.overridden | set(changes).intersection(ARGUMENTS))
        characters, legend = origin.characters, origin.legend
        arguments: dict[str, Any] = {name: getattr(self, name) for name in ARGUMENTS} | dict(changes)
        moulding = {name: arguments.pop(name) for name in GRID_ARGUMENTS if name in changes}
        if origin.picture is not None and origin.reading:
            moulding = with_pixel_moves(moulding, self._grid.moves)
        if moulding and characters and origin.text_gives("grid"):
            # Arrows and thin walls depend on the moves, so the text is read again.
            kept = {name: arguments[name] for name in origin.overridden}
            moves = read_moves(moulding.get("moves", self._grid.moves), len(self._grid.shape))
            moulding = {
                "moves": moves,
                "wrap": self._grid.wrap,
                "charge": stated_charge(engine_of(self._grid).terrain),
                "spacing": given_spacing(self._grid.moves),
                "elevation": self._grid.elevation,
                "max_slope": None if moulding.get("elevation", True) is None else self._grid.max_slope,
            } | moulding
            return maze_from(characters, legend, kept | moulding, origin)
        if isinstance(grid := arguments["grid"], Grid):
            if moulding:
                terrain = engine_of(grid).terrain
                if moulding.get("elevation", True) is None:
                    terrain = dataclasses.replace(terrain, elevation=None, max_slope=None)
                if moulding.get("max_slope", True) is None:
                    terrain = dataclasses.replace(terrain, max_slope=None)
                grid = arguments["grid"] = grid_of(with_movement(terrain, **moulding))
            if grid.shape != self._grid.shape:
                origin = Origin(characters=characters, legend=legend, overridden=origin.overridden)
            is_spread_anew = grid is not self._grid and origin.text_gives("deadlines")
            if is_spread_anew and characters and characters.codes.shape == grid.shape:
                arguments["deadlines"] = burning_times(characters, legend, grid)
        return build_maze(arguments, origin)

    def solve(self, max_states: int = MAX_STATES, *, prefer: Preference | None = None) -> Path | None:
        """The cheapest route that keeps the rules, or None. Its `events` tell the story.

        Args:
            max_states: The most (cell, progress) states that the search may hold, at about 20 bytes each.
            prefer: An order of moves that breaks ties, as in `Grid.path`.

        Raises:
            ArgumentError: The maze has no start, or has sixteen moves and a rule that they would skip.
            LimitError: The search needs more states. The message names the rule that made it large.
        """
        if prefer is not None:
            return preferred_path(engine_of(self._grid), self._rules, self._ready(max_states), prefer, self)
        return best_path(engine_of(self._grid), self._rules, self._ready(max_states), self)

    def count_paths(self, max_states: int = MAX_STATES) -> int:
        """The number of cheapest routes that keep the rules, as in `Grid.count_paths`."""
        return count_paths(engine_of(self._grid), self._rules, self._ready(max_states))

    def field(self, max_states: int = MAX_STATES) -> Field:
        """Each cell's least total from the start, at rest and under the rules. `max_states` is as for `solve`.

        The exits, `via`, `collect` and a rule's `done` say when a route may end, and play no part here.
        """
        most, rules = self._ready(max_states), without_errands(self._rules)
        if rules.has_only_stops:
            return self._grid.field(self.start)
        return RuledField(engine_of(self._grid), rules, most, (methodcaller("field", most), (self,)))

    def on_best_paths(self, max_states: int = MAX_STATES) -> Mask:
        """A mask of every cell that lies on some cheapest route that keeps the rules."""
        return cells_on_best_paths(engine_of(self._grid), self._rules, self._ready(max_states))

    def why_unsolvable(self, max_states: int = MAX_STATES) -> str | None:
        """A sentence that says what blocks the way, or None if there is a route."""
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
        """Where a ROS map, a GeoTIFF or a Tiled map lies in its world. Any other maze has None."""
        return self._origin.frame

    start = ReadBack[Ints | None]("The starts as an `(n, ndim)` array, or None if the maze has none.")
    exits = ReadBack[Ints | None](
        "The exits as an `(n, ndim)` array, or None if the route ends on finishing `via` and `collect`."
    )
    via = ReadBack[list[Ints]]("The stops in order, each an array of the cells that will do.")
    collect = ReadBack[Ints]("The cells that must all be visited, as an `(n, ndim)` array.")
    keys = ReadBack[dict[str, Ints]]("The cells of each key, by name.")
    doors = ReadBack[dict[str, Ints]]("The cells of each door, by its key's name.")
    breaks = ReadBack[int]("How many steps may land on a wall.")
    turn_cost = ReadBack[float]("What each quarter turn adds.")
    facing = ReadBack[tuple[int, ...] | None]("The offset faced at the start, or None.")
    deadlines = ReadBack[Floats | None]("The read-only deadline of each cell, or None.")
    rule = ReadBack[Rule | None]("The rule of your own, or None.")
    wait = ReadBack[float | None]("The price of a wait, or None.")
    hazards = ReadBack[Mask | None]("The read-only frames of hazards, or None.")
    slides = ReadBack[Ints]("The slippery cells, as an `(n, ndim)` array.")
    slide_cost = ReadBack[float]("The share of its price that each repeat of a slide pays.")
    opens = ReadBack[Floats | None]("The read-only opening time of each cell, or None.")

    def __getstate__(self) -> dict[str, Any]:
        rules = {item.name: getattr(self._rules, item.name) for item in dataclasses.fields(Rules)}
        return {"grid": self._grid, "rules": rules, "origin": origin_state(self._origin)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._grid, self._rules = state["grid"], Rules(**state["rules"])
        self._origin = restored_origin(**state["origin"])

    def _repr_png_(self) -> bytes | None:
        return notebook.painter(self, None, None)

    def __repr__(self) -> str:
        return f"Maze({', '.join([shape_text(self._grid.shape), *self._rules.summary()])})"

    def _ready(self, max_states: int) -> int:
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
    """The maze that some characters show, with `rules` in place of what they say."""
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
    return legend or PLAIN_LEGEND


def check_keywords(keywords: Iterable[str]) -> None:
    for name in keywords:
        if name == "meters":
            raise ArgumentError("the keyword is spelt metres=, not meters=")
        if name not in (*ARGUMENTS, *GRID_ARGUMENTS):
            raise ArgumentError(f"a maze takes no {name!r}; it takes {', '.join(ARGUMENTS[1:] + GRID_ARGUMENTS)}")
