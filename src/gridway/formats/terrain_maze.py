"""Builds a Maze from the walls and costs that a reader found."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gridway.grid.grid import Grid
from gridway.model.terrain_input import read_moves
from gridway.puzzle.maze import GRID_ARGUMENTS, Maze, build_maze
from gridway.puzzle.origin import Origin
from gridway.puzzle.world_places import PLACES


def unmarked_maze(
    walls: ArrayLike | None, costs: ArrayLike | None, rules: dict[str, Any], origin: Origin, **defaults: Any
) -> Maze:
    """Return a maze with no marks. Any ends come from `rules`, which also override the grid's `defaults`."""
    arguments: dict[str, Any] = {"start": None, "exits": []} | rules
    grid_options = {name: arguments.pop(name) for name in GRID_ARGUMENTS if name in rules}
    options = defaults | grid_options
    if (corners := options.pop("corners", None)) is not None:
        ndim = np.ndim(costs if walls is None else walls)  # type: ignore[arg-type]
        options["moves"] = read_moves(options.get("moves", "orthogonal"), ndim, corners=corners)
    grid = Grid(walls=walls, costs=costs, **options)
    return build_maze({"grid": grid, **arguments}, origin)


def without_places(rules: dict[str, Any], metres: bool) -> tuple[dict[str, Any], dict[str, Any]]:
    """Split the rules into those that can be applied now, and the places in metres, which need the maze's frame."""
    places = {place: rules[place] for place in PLACES if metres and rules.get(place) is not None}
    return {rule: value for rule, value in rules.items() if rule not in places}, places
