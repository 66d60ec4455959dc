"""The warehouse's robots keep clear of one another, and all of them deliver."""

import re
import runpy
from pathlib import Path

import numpy as np
from fleet_oracle import checked_cost

SCRIPT = str(Path(__file__).parents[2] / "examples" / "fleets" / "warehouse.py")


def test_every_robot_reaches_a_station_without_a_collision():
    example = runpy.run_path(SCRIPT)
    history, delivered = example["work"](40, 150)
    routes = np.stack(history, axis=1)
    checked_cost(example["grid"], history[0], history[-1], routes)
    visits = (routes[:, :, None] == example["STATIONS"]).all(axis=3).sum(axis=(1, 2))
    assert visits.all() and 40 <= delivered <= visits.sum()


def test_the_script_reports_and_draws(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", [SCRIPT, str(tmp_path / "robots.svg")])
    runpy.run_path(SCRIPT, run_name="__main__")
    assert re.fullmatch(r"40 robots delivered \d+ orders in 500 ticks\n", capsys.readouterr().out)
    assert "40 agents, 30 ticks" in (tmp_path / "robots.svg").read_text()
