"""Reads text with one character per cell, as bare rows or as a pasted list of strings."""

from typing import Any

from gridway.base.errors import FormatError, counted_in
from gridway.formats.text.string_list import read_lists
from gridway.puzzle.maze import Maze, maze_from
from gridway.puzzle.origin import Origin
from gridway.puzzle.text.characters import to_characters
from gridway.puzzle.text.legend import Legend, meanings
from gridway.puzzle.text.lines import Line


def read_plain(lines: list[Line], legend: Legend, rules: dict[str, Any], origin: Origin) -> Maze:
    return maze_from(to_characters(lines, meanings(legend)), legend, rules, origin)


def read_strings(lines: list[Line], legend: Legend, rules: dict[str, Any], origin: Origin) -> Maze:
    lists = read_lists(lines)
    rows = next(lists, [])
    if second := next(lists, None):
        raise FormatError("a second list begins here; give one maze at a time", second[0][0])
    # Number the strings consecutively. Gaps in their line numbers would look like empty lines in the maze.
    try:
        return read_plain([(place, text) for place, (_, text) in enumerate(rows, 1)], legend, rules, origin)
    except FormatError as error:
        if error.line is None:
            raise
        raise counted_in("string", error, rows[error.line - 1][0]) from None
