"""The warehouse's robots keep clear of one another from plan to plan."""

import re
import runpy
from pathlib import Path

import numpy as np
from fleet_oracle import checked_cost

SCRIPT = str(Path(__file__).parents[2] / "examples" / "fleets" / "warehouse.py")


def test_the_joined_plans_have_no_collision():
    example = runpy.run_path(SCRIPT)
    history = example["work"](30, 60)
    starts, goals = example["first_orders"](30, np.random.default_rng(0))
    checked_cost(example["grid"], starts, history[:, -1], history)
    assert (history == goals[:, None]).all(axis=2).any(axis=1).sum() > 20


def test_the_script_reports_and_draws(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", [SCRIPT, str(tmp_path / "plan.svg")])
    runpy.run_path(SCRIPT, run_name="__main__")
    assert re.fullmatch(r"Plan\(30 agents, .*\)\n30 robots picked 200 orders in \d+ ticks\n", capsys.readouterr().out)
    assert "30 agents, cost" in (tmp_path / "plan.svg").read_text()
