"""The page of limits gives the figures that the code enforces."""

import pkgutil
import re
from pathlib import Path

from gridway.puzzle.text.characters import KEY_LETTERS

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "docs/reference/limits.md"
SOURCE = ROOT / "src"
# The constant behind each row, by the row's first words.
CONSTANTS = {
    "Cells in a grid": "MAX_CELLS",
    "Cells in one Dask chunk": "MAX_CELLS",
    "Moves": "MAX_MOVES",
    "A finite cost": "MAX_COST",
    "A spacing": "MAX_SPACING",
    "A move's length": "MAX_SLOPED_LENGTH",
    "Kinds of doors": "MAX_FLAGS",
    "States in a puzzle": "MAX_STATES",
    "States in a count": "MAX_MERGED_STATES",
    "Distinct states": "MAX_RULE_STATES",
    "Calls of": "MAX_RULE_CALLS",
    "Agents times": "MAX_FLEET_DISTANCES",
    "Open cells times": "MAX_FLEET_STEPS",
    "Distinct patterns": "MAX_FLEET_PATTERN_STEPS",
    "Bytes to find": "MAX_FLEET_MEMORY",
    "Open cells of `Pieces`": "MAX_PIECE_TABLES",
    "Threads": "MAX_WORKERS",
    "Lines": "MAX_ROWS",
    "Characters": "MAX_LINE_LENGTH",
    "Rows": "MAX_TEXT_ROWS",
    "Bytes of JSON": "MAX_JSON_BYTES",
    "Bytes in an `.xlsx`": "MAX_WORKBOOK_BYTES",
    "Bytes in its styles": "MAX_PART_BYTES",
    "Cells in a sheet": "MAX_SHEET_CELLS",
    "Pixels in": "MAX_PIXELS",
    "Pixels per": "MAX_PIXELS_PER_BYTE",
    "Bytes of a piped": "MAX_PIPED_PICTURE_BYTES",
    "Bytes in a ROS": "MAX_YAML_BYTES",
    "Bytes in a GeoTIFF": "MAX_RASTER_BYTES",
    "Bytes in a file of sources": "MAX_POINTS_BYTES",
    "Bytes in an `.aux.xml`": "MAX_SIDECAR_BYTES",
    "Bytes in a Tiled": "MAX_TILED_BYTES",
    "Tiles": "MAX_TILES",
    "Total tiles": "MAX_CHOSEN_TILES",
    "Crossings": "MAX_CROSSINGS",
    "Levels": "MAX_NESTING",
    "Numbers in one range": "MAX_IN_RANGE",
    "Cells in an": "MAX_PAGE_CELLS",
    "Cells along": "MAX_WILSON_SIDE",
    "Inputs": "MAX_INPUTS",
    "Bytes that a solution": "MAX_OUTPUT",
    "Processes": "MAX_PROCESSES",
    "Size of a sample": "MAX_SAMPLE",
    "Bytes that a generator": "MAX_GENERATED",
    "Side of": "LARGEST_SIDE",
    "Failures that": "MAX_FAILURES",
    "`--jobs`": "MAX_JOBS",
    "`--runs`": "MAX_RUNS",
}


def constant(name):
    """Return the value of a constant that exactly one module defines."""
    (file,) = (file for file in SOURCE.rglob("*.py") if re.search(rf"(?m)^{name} =", file.read_text(encoding="utf-8")))
    return pkgutil.resolve_name(f"{'.'.join(file.relative_to(SOURCE).with_suffix('').parts)}:{name}")


def test_each_figure_is_the_enforced_one():
    enforced = {words: constant(name) for words, name in CONSTANTS.items()}
    enforced["Keys"] = len(KEY_LETTERS)
    rows = re.findall(r"(?m)^\| (.*) \| ([\d,e+]+) \|$", PAGE.read_text(encoding="utf-8"))
    stated = {
        next((words for words in enforced if row.startswith(words)), row): float(figure.replace(",", ""))
        for row, figure in rows
    }
    assert stated == enforced
