"""The game runs with no screen, and keeps its own rules."""

import runpy
from pathlib import Path

import numpy as np
import pytest


@pytest.fixture
def example(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    yield (names := runpy.run_path(str(Path(__file__).parents[2] / "examples" / "games" / "tower_defence.py")))
    names["pygame"].quit()


def test_units_near_the_base_while_towers_go_up(example):
    before, game = example["Game"](), example["play"](30)
    assert len(game.towers) == game.grid.walls.sum() >= 28
    assert not game.grid.walls[tuple(game.units.T)].any()
    assert game.field.distance[tuple(game.units.T)].mean() < before.field.distance[tuple(before.units.T)].mean() - 10


def test_the_tower_that_would_close_the_last_route_is_refused(example):
    game, (row, col) = example["Game"](), example["BASE"]
    assert [game.build(cell) for cell in [(row - 1, col), (row + 1, col), (row, col - 1)]] == [True, True, False]
    assert game.refused == (row, col - 1)
    assert np.isfinite(game.grid.distance(example["GATE"], example["BASE"]))
