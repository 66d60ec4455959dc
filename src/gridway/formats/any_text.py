"""Telling which kind of text a file holds: a map, a drawing, a list, a table or plain rows."""

from collections.abc import Callable
from typing import Any

from gridway.formats.maps import movingai
from gridway.formats.tables import delimited, nested_lists
from gridway.formats.text import plain, string_list, thin_walls
from gridway.puzzle.maze import Maze
from gridway.puzzle.origin import Origin
from gridway.puzzle.text.legend import Legend, meanings
from gridway.puzzle.text.lines import Line
from gridway.puzzle.text.preamble import MOST_TITLE_LINES, first_filled


def read_any_text(lines: list[Line], legend: Legend, rules: dict[str, Any], origin: Origin) -> Maze:
    return _reader(lines, legend)(lines, legend, rules, origin)


def _reader(lines: list[Line], legend: Legend) -> Callable[[list[Line], Legend, dict[str, Any], Origin], Maze]:
    top = [lines[place] for place in first_filled(lines, MOST_TITLE_LINES)]
    if movingai.has_map_header(top):
        return movingai.read_map_maze
    if thin_walls.has_thin_walls(lines, top, legend):
        return thin_walls.read_thin_walls
    if {mark for _, text in top[:2] for mark in "[{(" if mark in text} - meanings(legend).keys():
        if nested_lists.is_nested(top):
            return nested_lists.read_nested
        if nested_lists.is_row_a_line(top):
            return nested_lists.read_row_a_line
        if string_list.starts_list(top[0][1]) and any(string_list.has_string(text) for _, text in top):
            return plain.read_strings
    return delimited.read_delimited if delimited.is_table(lines, legend) else plain.read_plain
