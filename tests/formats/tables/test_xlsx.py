"""A sheet reads as its CSV file does, and what a CSV file would lose is an error."""

import csv
import io
import sys
import tracemalloc
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

import gridway as gw
from gridway.cli.app import app

openpyxl = pytest.importorskip("openpyxl")

MAZE = [["S", "#", "E"], [".", ".", "."]]
BLACK = openpyxl.styles.PatternFill("solid", "000000")
SHEET = "xl/worksheets/sheet1.xml"


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


@pytest.fixture
def load(tmp_path):
    def run(book, *edits, name="a.xlsx", **options):
        """Each edit is a part's name, some of its bytes, and their replacement."""
        book.save(saved := io.BytesIO())
        with zipfile.ZipFile(saved) as old, zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED) as new:
            parts = {part: old.read(part) for part in old.namelist()}
            for part, before, after in edits:
                assert before in parts[part]
                parts[part] = parts[part].replace(before, after)
            for part, data in parts.items():
                new.writestr(part, data)
        return gw.load(tmp_path / name, **options)

    return run


def test_the_command_picks_a_sheet():
    file = Path(__file__).parents[1] / "faults" / "sheet.xlsx"
    assert CliRunner().invoke(app, ["solve", str(file), "--layer", "m"]).stdout.startswith("4 steps")


@pytest.mark.parametrize(
    ("rows", "cost"),
    [
        (MAZE, 4),
        ([["Level one; the yard, at night"], [], *MAZE, []], 4),
        ([[], [None, *MAZE[0]], [], [None, *MAZE[1]]], 4),
        ([["left", "middle\nlane", "right"], *MAZE], 4),
        ([[None, 0, 1, 2], [0, *MAZE[0]], [1, *MAZE[1]]], 4),
        ([[2, 3], *MAZE], 4),
        ([["S#E"], ["..."]], 4),
        ([["S", "#", "E"], [None, None, None], ["#", None, "#"]], 4),
        ([["S", 12, "E"], [1, 2.5, " 1 "]], 5.5),
        ([["S", "inf", "E"], [2.0, 2, 2]], 7),
    ],
)
def test_a_sheet_reads_as_its_csv(load, tmp_path, rows, cost):
    width = max(map(len, rows))
    with open(tmp_path / "a.csv", "w", newline="") as file:
        padded = (row + [None] * (width - len(row)) for row in rows)
        csv.writer(file).writerows([str(cell).replace("\n", " ") * (cell is not None) for cell in r] for r in padded)
    maze, same = load(workbook(a=rows)), gw.load(tmp_path / "a.csv")
    assert maze.grid.walls.tolist() == same.grid.walls.tolist()
    assert maze.solve().cost == same.solve().cost == cost


def test_a_workbook_is_recognised_by_its_content(load):
    assert load(workbook(a=MAZE), name="download").solve().steps == 4


def test_several_sheets_ask_unless_the_others_are_empty(load):
    book = workbook(blank=[], one=MAZE, two=[["S", "E"]])
    with pytest.raises(gw.FormatError, match="pass layer with a name or number: 1 'blank', 2 'one', 3 'two'"):
        load(book)
    assert [load(book, layer=layer).solve().steps for layer in ("one", "two", 2)] == [4, 1, 4]
    with pytest.raises(gw.FormatError, match="'blank' is empty"):
        load(book, layer=1)
    assert load(workbook(blank=[], one=MAZE)).solve().steps == 4


def test_lines_pick_rows_and_errors_count_them(load):
    book = workbook(a=[["S", "E"], [], *MAZE, ["key:", "# is a wall"]])
    assert load(book, lines=(3, 4)).solve().steps == 4
    with pytest.raises(gw.FormatError, match="line 5: "):
        load(book, lines=(3, 5))


def test_a_comma_may_be_a_cell(load):
    assert load(workbook(a=[["S", ",", "E"], list("...")]), legend=gw.Legend(wall=",")).solve().steps == 4


def test_a_formula_needs_its_stored_value(load):
    book = workbook(a=[["S", "=3*4", "E"], [5, 5, 5]])
    formula = b"<f>3*4</f>"
    assert load(book, (SHEET, formula, formula + b"<v>12</v>")).solve().cost == 13
    for edits in [], [(SHEET, formula, formula + b"<v>0</v>")]:
        with pytest.raises(gw.FormatError, match="formula in B1 has no stored value"):
            load(book, *edits)
    book.calculation.fullCalcOnLoad = False
    assert load(book, (SHEET, formula, formula + b"<v>0</v>"), legend=gw.Legend(costs="digits")).solve().cost == 1
    assert load(workbook(a=[["S", '=""', "E"]]), (SHEET, b'r="B1"', b'r="B1" t="str"')).solve().steps == 2


def test_an_error_value_is_not_a_title(load):
    with pytest.raises(gw.FormatError, match="A1 holds the error '#N/A'"):
        load(workbook(a=[["#N/A", "#N/A"], [1, 2]]))


@pytest.mark.parametrize("rows", [[], [["S", None, "E"]], [["S", ".", "E"], list("...")], [list("S  E"), list("#  #")]])
def test_walls_drawn_by_fill_are_not_mistaken_for_floor(load, rows):
    book = workbook(a=rows)
    book["a"]["B1"].fill = BLACK
    with pytest.raises(gw.FormatError, match="fill colours may be walls"):
        load(book)


@pytest.mark.parametrize(("lines", "key"), [("column_dimensions", "B"), ("row_dimensions", 2)])
def test_a_filled_row_or_column_is_not_mistaken_for_floor(load, lines, key):
    book = workbook(a=[["S"], [], [None, None, "E"]])
    getattr(book["a"], lines)[key].fill = BLACK
    with pytest.raises(gw.FormatError, match="fill colours may be walls"):
        load(book)


@pytest.mark.parametrize("above", [[[]], [["The yard"], []]])
def test_no_route_goes_through_the_margin(load, above):
    with pytest.raises(gw.FormatError, match="floor or a margin"):
        load(workbook(a=[*above, ["S", "#", "E"], [None, "#"]]))
    assert load(workbook(a=[*above, *([None, *row] for row in ("#####", "#S#E#", "#####"))])).solve() is None


def test_walls_drawn_by_borders_are_not_ignored(load):
    book = workbook(a=[["S", None, None, "E"]])
    book["a"]["B1"].border = openpyxl.styles.Border(right=openpyxl.styles.Side("thick"))
    with pytest.raises(gw.FormatError, match="borders may be walls"):
        load(book)


def test_decoration_is_ignored(load):
    book = workbook(a=[["The yard"], *MAZE])
    book["a"].merge_cells("A1:C1")
    for cell in "A1", "B2", "A3", "F9":
        book["a"][cell].fill = BLACK
    assert load(book).solve().steps == 4


def test_a_merged_wall_is_not_read_as_floor(load):
    book = workbook(a=[["S", "#", "E"], [None], ["#", None, "#"]])
    book["a"].merge_cells("B1:B2")
    with pytest.raises(gw.FormatError, match="B1:B2 are merged"):
        load(book)


def test_a_wrong_declared_size_crops_nothing(load):
    for size in b"A1:A1", b"A1:XFD1048576":
        assert load(workbook(a=MAZE), (SHEET, b"A1:C2", size)).solve().steps == 4


def test_a_far_cell_is_refused_before_memory_is_taken(load):
    book = workbook(a=MAZE)
    book["a"]["XFD1000"] = "#"
    tracemalloc.start()
    try:
        with pytest.raises(gw.LimitError, match="4,194,304 cells"):
            load(book)
        assert tracemalloc.get_traced_memory()[1] < 2**23
    finally:
        tracemalloc.stop()


def test_oversized_parts_are_refused(load, monkeypatch):
    with pytest.raises(gw.LimitError, match="16,384 columns"):
        load(workbook(a=MAZE), (SHEET, b"</row>", b"<c/>" * 20_000 + b"</row>"))
    with pytest.raises(gw.LimitError, match=r"styles\.xml"):
        load(workbook(a=MAZE), ("xl/styles.xml", b"<fonts", b" " * 2**24 + b"<fonts"))
    monkeypatch.setattr("gridway.formats.tables.xlsx.MAX_WORKBOOK_BYTES", 10**5)
    with pytest.raises(gw.LimitError, match="unpacked"):
        load(workbook(a=MAZE), (SHEET, b"</row>", b" " * 10**5 + b"</row>"))


def test_damage_and_a_missing_library_are_named(load, tmp_path, monkeypatch):
    with pytest.raises(gw.FormatError, match="damaged"):
        load(workbook(a=MAZE), (SHEET, b"</row>", b""))
    (tmp_path / "b.xlsx").write_text("S,#,E")
    with pytest.raises(gw.FormatError, match=r"not an \.xlsx workbook"):
        gw.load(tmp_path / "b.xlsx")
    monkeypatch.setitem(sys.modules, "openpyxl.reader.excel", None)
    with pytest.raises(gw.FormatError, match=r"-m pip install openpyxl$"):
        gw.load(tmp_path / "b.xlsx")
