"""From what a reader found to a Maze."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gridway.grid.grid import Grid
from gridway.model.terrain_input import read_moves
from gridway.puzzle.maze import GRID_ARGUMENTS, Maze, build_maze
from gridway.puzzle.origin import Origin
from gridway.puzzle.world_places import PLACES


def unmarked_maze(
    walls: ArrayLike | None, costs: ArrayLike | None, rules: dict[str, Any], origin: Origin, **usual: Any
) -> Maze:
    """A maze of bare terrain. Any ends come from the rules, which also overrule the `usual` arguments of its grid."""
    arguments: dict[str, Any] = {"start": None, "exits": []} | rules
    moulding = {name: arguments.pop(name) for name in GRID_ARGUMENTS if name in rules}
    options = usual | moulding
    if (corners := options.pop("corners", None)) is not None:
        ndim = np.ndim(costs if walls is None else walls)  # type: ignore[arg-type]
        options["moves"] = read_moves(options.get("moves", "orthogonal"), ndim, corners=corners)
    grid = Grid(walls=walls, costs=costs, **options)
    return build_maze({"grid": grid, **arguments}, origin)


def without_places(rules: dict[str, Any], metres: bool) -> tuple[dict[str, Any], dict[str, Any]]:
    """The rules that a maze can be built with, and the places in metres that must wait for its frame."""
    places = {place: rules[place] for place in PLACES if metres and rules.get(place) is not None}
    return {rule: value for rule, value in rules.items() if rule not in places}, places
