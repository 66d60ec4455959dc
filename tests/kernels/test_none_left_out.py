"""A new kernel fails here until it has a test of its own."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from gridway import _kernels
from gridway._kernels.fields.field_tree import FieldTree
from gridway.search.choice.table import KERNELS
from gridway.search.engine import Engine

# test_grid_kernels.py takes its kernels from the table that chooses them, so those and their parts need no entry.
TESTED_BY = {
    "test_grid_kernels.py": ["uniform.floor_bits"],
    "../grid/test_fields.py": ["fields.field_views"],
    "test_cost_survey.py": ["common.cost_survey"],
    "../grid/test_surfaces.py": ["common.surface"],
    "test_move_table.py": ["common.move_table"],
    "../search/test_edits.py": ["common.cell_store"],
    "test_rule_kernels.py": ["rules.astar_tour", "rules.dijkstra_layers", "rules.rule_searcher"],
    "test_overlay.py": ["index.overlay.block_tables", "index.overlay.overlay_query"],
    "test_edited_query.py": ["index.edited_query"],
    "test_indexes.py": [
        "index.hubs.contraction",
        "index.corners.corner_search",
        "index.corners.corner_sight",
        "index.hubs.hub_assembly",
        "index.hubs.hub_gates",
        "index.hubs.hub_labelling",
        "index.hubs.hub_query",
        "index.landmarks.landmark_distances",
        "index.landmarks.landmark_query",
        "index.corners.mutable_graph",
    ],
    "test_geometry.py": ["geometry.distance_transform", "geometry.parent_forest"],
    "../grid/test_geometry.py": ["geometry.cut_cells", "geometry.shifted_or"],
    "../puzzle/test_dynamic_rules.py": ["rules.rule_table"],
    "../puzzle/test_ties.py": ["ties.optimal_graph"],
    "../puzzle/test_opens.py": ["rules.dijkstra_opens"],
    "../grid/test_lines.py": ["lines.astar_any_angle", "lines.cone_sweeper", "lines.line_walk"],
    "../grid/test_thin_wall_lines.py": ["lines.diagonal_sweep"],
    "../grid/test_smoothing.py": ["lines.wall_snapshot"],
    "../fleet/test_planner.py": ["fleet.distances", "fleet.joint", "fleet.lacam", "fleet.lns", "fleet.pibt"],
    "../fleet/test_among.py": ["fleet.sipp", "fleet.wavefront"],
    "../fleet/test_traffic.py": [f"fleet.traffic.{name}" for name in ("areas", "gathering", "guidance", "lookahead")],
    "../fleet/test_graph.py": ["fleet.patterns"],
    "../pieces/test_pieces.py": ["pieces.search"],
    "test_carving.py": ["carving"],
    "../fleet/test_cbs.py": ["fleet.proof.constraint_tree"],
}


def test_every_kernel_has_a_test():
    folder = Path(_kernels.__file__).parent
    # A wheel has each kernel's stub in place of its source.
    kernels = {".".join(file.relative_to(folder).with_suffix("").parts) for file in folder.rglob("*.py[xi]")}
    chosen = {
        base.__module__.removeprefix("gridway._kernels.")
        for kind in (Engine, FieldTree, *(kernel.kind for kernel in KERNELS))
        for base in kind.__mro__
        if base.__module__.startswith("gridway._kernels.")
    }
    assert kernels == chosen.union(*TESTED_BY.values())


@pytest.mark.slow
def test_each_file_calls_the_kernels_listed_for_it(tmp_path):
    here, report = Path(__file__).resolve().parent, tmp_path / "unused.json"
    claims = {str((here / file).resolve()): list(kernels) for file, kernels in TESTED_BY.items()}
    claims[str(here / "test_geometry.py")].append("carving")  # A false claim, which must be noticed.
    report.write_text(json.dumps(claims))
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-xq", "-p", "kernel_watch", "--examples", "10", *claims],
        env=os.environ
        | {"GRIDWAY_WATCH": str(report), "PYTHONPATH": os.pathsep.join([str(here.parent / "support"), *sys.path])},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout
    assert json.loads(report.read_text()) == {str(here / "test_geometry.py"): ["carving"]}
