"""Detects which kind of text a file holds: a map, a drawing, a list, a table or plain rows."""

from collections.abc import Callable
from typing import Any, TypeAlias

from gridway.formats.maps import movingai
from gridway.formats.tables import delimited, nested_lists, pyamaze
from gridway.formats.text import plain, string_list, thin_walls
from gridway.puzzle.maze import Maze
from gridway.puzzle.origin import Origin
from gridway.puzzle.text.legend import Legend, meanings
from gridway.puzzle.text.lines import Line
from gridway.puzzle.text.preamble import MAX_TITLE_LINES, first_filled

Reader: TypeAlias = Callable[[list[Line], Legend, dict[str, Any], Origin], Maze]


def read_any_text(lines: list[Line], legend: Legend, rules: dict[str, Any], origin: Origin) -> Maze:
    return _reader(lines, legend)(lines, legend, rules, origin)


def read_any_table(lines: list[Line], legend: Legend, rules: dict[str, Any], origin: Origin) -> Maze:
    return (_list_reader(_top(lines), legend) or delimited.read_delimited)(lines, legend, rules, origin)


def _top(lines: list[Line]) -> list[Line]:
    return [lines[place] for place in first_filled(lines, MAX_TITLE_LINES)]


def _reader(lines: list[Line], legend: Legend) -> Reader:
    top = _top(lines)
    if movingai.has_map_header(top):
        return movingai.read_map_maze
    if thin_walls.has_thin_walls(lines, top, legend):
        return thin_walls.read_thin_walls
    if reader := _list_reader(top, legend):
        return reader
    return delimited.read_delimited if delimited.is_table(lines, legend) else plain.read_plain


def _list_reader(top: list[Line], legend: Legend) -> Reader | None:
    """Return the reader for text whose commas separate list items rather than table cells, or None."""
    if pyamaze.has_sides_header(top):
        return pyamaze.read_pyamaze
    if {mark for _, text in top[:2] for mark in "[{(" if mark in text} - meanings(legend).keys():
        if nested_lists.is_nested(top):
            return nested_lists.read_nested
        if nested_lists.has_list_per_line(top):
            return nested_lists.read_list_per_line
        if string_list.starts_list(top[0][1]) and any(string_list.has_string(text) for _, text in top):
            return plain.read_strings
    return None
