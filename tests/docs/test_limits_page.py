"""The page of limits gives the figures that the code enforces."""

import pkgutil
import re
from pathlib import Path

from gridway.puzzle.text.characters import KEY_LETTERS

PAGE = Path(__file__).resolve().parents[2] / "docs" / "limits.md"
# The constant behind each row, by the row's first words.
CONSTANTS = {
    "Cells in a grid": "core.limits:MAX_CELLS",
    "Moves": "core.limits:MAX_MOVES",
    "A finite cost": "core.limits:MAX_COST",
    "Kinds of doors": "core.automaton:MOST_FLAGS",
    "States": "core.limits:MAX_STATES",
    "Threads": "core.batches:MOST_WORKERS",
    "Lines": "formats.lines:MAX_ROWS",
    "Characters": "formats.lines:MAX_LINE_LENGTH",
    "Rows": "puzzle.text:MOST_ROWS",
    "Bytes of JSON": "formats.json_array:MAX_JSON_BYTES",
    "Pixels in": "formats.picture_pixels:MAX_PIXELS",
    "Pixels for": "formats.picture_pixels:MAX_PIXELS_A_BYTE",
    "Bytes of a picture": "formats.image.reader:MAX_PIPED_PICTURE_BYTES",
    "Bytes in a ROS": "formats.ros:MAX_YAML_BYTES",
    "Levels": "formats.ros:MAX_NESTING",
    "Cells in an": "render.page.contents:MAX_PAGE_CELLS",
    "Cells along": "generate._perfect:LONGEST_WILSON_SIDE",
    "Inputs": "problems._sets:MOST_INPUTS",
    "Bytes that a solution": "stress.keeper:MOST_OUTPUT",
    "Processes": "stress.keeper:MOST_PROCESSES",
    "`--jobs`": "cli.stress_job:MOST_JOBS",
    "`--runs`": "cli.stress_job:MOST_RUNS",
}


def test_each_figure_is_the_enforced_one():
    enforced = {words: pkgutil.resolve_name(f"gridway.{name}") for words, name in CONSTANTS.items()}
    enforced["Keys"] = len(KEY_LETTERS)
    rows = re.findall(r"(?m)^\| (.*) \| ([\d,e+]+) \|$", PAGE.read_text(encoding="utf-8"))
    stated = {
        next((words for words in enforced if row.startswith(words)), row): float(figure.replace(",", ""))
        for row, figure in rows
    }
    assert stated == enforced
