"""`cost_distance` in memory gives the totals of scikit-image and of GRASS's r.cost, in little memory."""

import math
import shutil
import subprocess
import tracemalloc

import numpy as np
import pytest

import gridway as gw

SHAPE = 61, 83
# r.cost measures in cells' widths, so the cells here are 1 wide and 2 high.
R_COST = """
region="north=122 south=0 east=83 west=0 rows=61 cols=83"
r.in.bin -d input=friction output=friction $region
r.in.bin bytes=4 anull=0 input=sources output=sources $region
g.region raster=friction
r.cost "$@" input=friction start_raster=sources output=distance nearest=nearest
r.out.bin -f bytes=8 null=-1 input=distance output=distance
r.out.bin -i bytes=4 null=0 input=nearest output=nearest
"""


def any_raster(wall_share, dtype=np.float64):
    rng = np.random.default_rng(0)
    friction = np.where(rng.random(SHAPE) < wall_share, math.nan, rng.uniform(0.1, 9, SHAPE)).astype(dtype)
    return friction, rng.choice(np.argwhere(friction > 0), 12, replace=False)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(("moves", "wall_share"), [("king", 0), ("king", 0.5), ("orthogonal", 0.3)])
@pytest.mark.parametrize("spacing", [None, (30, 20)])
def test_totals_and_nearest_sources_are_scikit_images(spacing, moves, wall_share, dtype):
    graph = pytest.importorskip("skimage.graph")
    friction, sources = any_raster(wall_share, dtype)
    peer = graph.MCP_Geometric(np.fmin(friction, math.inf), fully_connected=moves == "king", sampling=spacing)
    each = np.array([peer.find_costs([source])[0].copy() for source in sources])
    found = gw.cost_distance(friction, sources, moves, spacing)
    np.testing.assert_allclose(found.distance, each.min(axis=0), rtol=1e-9)
    assert np.array_equal(found.nearest, np.where(each.min(axis=0) < math.inf, each.argmin(axis=0), -1))


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("grass"), reason="GRASS is not on the PATH")
@pytest.mark.parametrize(("moves", "flags", "wall_share"), [("king", [], 0.5), ("sixteen", ["-k"], 0)])
def test_totals_and_nearest_sources_are_r_costs(moves, flags, wall_share, tmp_path):
    friction, sources = any_raster(wall_share)
    labels = np.zeros(SHAPE, np.int32)
    labels[*sources.T] = 1 + np.arange(len(sources))
    friction.tofile(tmp_path / "friction")
    labels.tofile(tmp_path / "sources")
    command = ["grass", "--tmp-project", "XY", "--exec", "sh", "-ec", R_COST, "sh", *flags]
    subprocess.run(command, cwd=tmp_path, check=True, timeout=120)
    distance = np.fromfile(tmp_path / "distance").reshape(SHAPE)
    found = gw.cost_distance(friction, sources, moves, spacing=(2, 1))
    np.testing.assert_allclose(found.distance, np.where(distance < 0, math.inf, distance), rtol=1e-9)
    assert np.array_equal(found.nearest, np.fromfile(tmp_path / "nearest", np.int32).reshape(SHAPE) - 1)


def test_the_friction_stays_writable_and_the_result_does_not_follow_it():
    friction, sources = any_raster(0)
    expected, found = gw.cost_distance(friction.copy(), sources), gw.cost_distance(friction, sources)
    friction[:] = friction[::-1].copy()
    assert np.array_equal(found.nearest, expected.nearest)
    assert np.array_equal(found.distance, expected.distance)


def test_no_array_of_the_rasters_size_is_made_but_the_walls_and_the_results():
    friction = np.random.default_rng(0).uniform(1, 9, (400, 400))
    tracemalloc.start()
    try:
        assert gw.cost_distance(friction, [(0, 0), (399, 399)]).nearest.max() == 1
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak / friction.size < 1 + 8 + 4 + 1
