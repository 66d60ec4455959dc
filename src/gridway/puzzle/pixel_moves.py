"""The moves allowed on a grid made from a picture, where a wall may be a line one pixel thick."""

from typing import Any

from gridway.base.errors import ArgumentError, argument
from gridway.model.moves import Moves, has_jumps, with_corners
from gridway.model.terrain_input import read_moves


def with_pixel_moves(arguments: dict[str, Any], current: Moves | None = None) -> dict[str, Any]:
    """Return a grid's arguments with moves that cannot cross a drawn wall, or raise if that is impossible."""
    if arguments.get("moves") is None and arguments.get("corners") is None:
        return arguments
    named = arguments.get("moves")
    moves = read_moves((current or "orthogonal") if named is None else named, 2, corners=arguments.get("corners"))
    if has_jumps(moves) or moves.row_shift:
        raise ArgumentError(
            f"{moves.name or 'these'} moves could cross a wall that is drawn in a picture",
            advice=[
                "pass ",
                argument("moves", "octile"),
                " or ",
                argument("moves", "king"),
                ", or give the maze as text",
            ],
        )
    if moves.corners != "always" or not any(all(offset) for offset in moves.offsets):
        return arguments
    if arguments.get("corners") is not None:
        raise ArgumentError(
            [argument("corners", "always"), " could cross a slanted wall that is drawn in a picture"],
            advice=["pass ", argument("corners", "one"), ", or give the maze as text"],
        )
    return arguments | {"moves": with_corners(moves, "one")}
