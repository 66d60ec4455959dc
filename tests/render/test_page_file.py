"""Checks of the HTML page that need no browser."""

import numpy as np
import pytest
from click.testing import CliRunner

import gridway as gw
from gridway.cli.app import app
from gridway.render.output.page import page_html


def test_a_saved_picture_is_this_page(tmp_path):
    maze = gw.Maze.parse("S.#\n#..\n##E")
    gw.draw(maze, maze.solve()).save(tmp_path / "maze.HTML")
    assert (tmp_path / "maze.HTML").read_text() == page_html(maze, maze.solve(), None)


def test_a_million_random_cells_take_under_a_byte_each():
    walls = np.random.default_rng(3).random((1000, 1000)) < 0.2
    walls[:3, :3] = False
    assert len(page_html(gw.Maze(gw.Grid(walls=walls), (0, 0), []), None, None)) < 1_000_000


def test_too_many_cells_are_refused():
    with pytest.raises(gw.LimitError, match="16,777,216 cells"):
        page_html(gw.Maze(gw.Grid(walls=np.zeros((4097, 4096), bool)), (0, 0), []), None, None)


def test_the_command_gives_its_reason_however_long_the_search(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = ["S" + "." * 599, *["." * 600] * 598, "." * 598 + "FE"]
    (tmp_path / "maze.txt").write_text("\n".join(rows))
    CliRunner().invoke(app, "solve maze.txt --legend fire=F --out maze.html", catch_exceptions=False)
    assert '"noRoute":"The fire cuts off every route."' in (tmp_path / "maze.html").read_text()
