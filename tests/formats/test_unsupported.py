"""Formats that are not read are named, by every command that opens a file."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import gridway as gw
from gridway.cli.app import app

FAULTS = Path(__file__).parent / "faults"
LDTK, AGENTS = ((FAULTS / name).read_text() for name in ("level.ldtk", "agents.yaml"))
FILES = [
    ("a.ldtk", LDTK, "LDtk"),
    ("a.json", LDTK, "LDtk"),
    ("a.ldtkl", '{"identifier": "A", "layerInstances": []}', "LDtk"),
    ("a.yaml", AGENTS, "planner's YAML"),
    ("a.txt", "\ufeff# two robots\r\n---\r\n" + AGENTS.replace("\n", "\r\n"), "planner's YAML"),
    ("a.yml", "agents:\n-   goal: [2, 0]\n    start: [0, 0]\nmap:\n    dimensions: [3, 2]\n", "planner's YAML"),
    ("a.yaml", "map:\n  dimensions: [3, 2]\n  obstacles:\n    - !!python/tuple [0, 1]\n", "planner's YAML"),
    ("a.yaml", "world:\n  height: 10\nrobot:\n  - goal: [9, 9, 0]\n", "planner's YAML"),
    ("a.json", json.dumps({"mapFile": "a.map", "agentFile": "a.agents", "teamSize": 2}), "planner's JSON"),
    ("a.json", json.dumps({"agents": [{"start": [0, 0]}], "map": {"obstacles": [[0, 1]]}}), "planner's JSON"),
    ("a.json", json.dumps({"obstacles": [[5, 5, 1], [3, 6, 2]]}), "planner's JSON"),
    ("a.json", json.dumps({"agents": ["r1", "r2"]}), "planner's JSON"),
]


@pytest.mark.parametrize("command", ["solve", "fleet", "scen"])
@pytest.mark.parametrize(("name", "text", "kind"), FILES, ids=range(len(FILES)))
def test_the_format_is_named(tmp_path, command, name, text, kind):
    (tmp_path / name).write_bytes(text.encode())
    done = CliRunner().invoke(app, [command, str(tmp_path / name)], catch_exceptions=False)
    assert done.exit_code == 2
    assert kind in done.stderr and "which is not supported" in done.stderr


@pytest.mark.parametrize("name", ["a.xls", "a.ods"])
def test_other_spreadsheets_are_named(tmp_path, name):
    (tmp_path / name).write_bytes(b"\xd0\xcf\x11\xe0\0\0")
    with pytest.raises(gw.FormatError, match=r"not supported; save it as \.xlsx or CSV"):
        gw.load(tmp_path / name)


@pytest.mark.parametrize(
    "text",
    [
        '{"obstacles": [[0, 1, 0], [0, 0, 0]]}',
        '{"agents": [{"start": [0, 0]}], "grid": [".#.", "..."]}',
        "agents: several\n\n.#.\n...\n",
    ],
)
def test_a_grid_beside_a_planners_words_is_still_read(tmp_path, text):
    (tmp_path / "a.txt").write_text(text)
    assert gw.load(tmp_path / "a.txt", legend=gw.Legend(wall="1"), start=(0, 0), exits=(0, 2)).solve().steps == 4
