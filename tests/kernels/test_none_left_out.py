"""A new kernel fails here until it has a test of its own."""

from pathlib import Path

from forcing import GRID_KERNELS, module_of

from gridway import _kernels

# test_grid_kernels.py takes its kernels from the table that chooses them, so those need no entry.
TESTED_BY = {
    "test_grid_kernels.py": [
        "common.searcher",
        "common.one_pair",
        "uniform.floor_bits",
        "uniform.bit_tiles",
        "fields.linking_searcher",
    ],
    "../search/test_edits.py": ["common.cell_store"],
    "test_rule_kernels.py": ["rules.astar_general", "rules.astar_tour", "rules.dijkstra_layers", "rules.rule_searcher"],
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
    "../grid/test_geometry.py": ["geometry.cut_cells"],
    "../puzzle/test_dynamic_rules.py": ["rules.rule_table"],
    "../search/test_bottleneck.py": ["weighted.bottleneck_flood"],
    "../grid/test_lines.py": ["lines.astar_any_angle", "lines.cone_sweeper", "lines.line_walk"],
    "../fleet/test_planner.py": ["fleet.distances", "fleet.joint", "fleet.lacam", "fleet.lns", "fleet.pibt"],
    "../fleet/test_among.py": ["fleet.timetable", "fleet.wavefront"],
    "test_carving.py": ["carving"],
    "../fleet/test_prove.py": ["fleet.proof.constraint_tree"],
}


def test_every_kernel_has_a_test():
    folder = Path(_kernels.__file__).parent
    # A wheel has each kernel's stub in place of its source.
    kernels = {".".join(file.relative_to(folder).with_suffix("").parts) for file in folder.rglob("*.py[xi]")}
    chosen = {module_of(name).removeprefix("gridway._kernels.") for name in GRID_KERNELS}
    assert kernels == chosen.union(*TESTED_BY.values())
    assert all((Path(__file__).parent / name).exists() for name in TESTED_BY)
