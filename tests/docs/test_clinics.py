"""The worked example for rasters agrees with scikit-image."""

import runpy
from pathlib import Path

import numpy as np
from PIL import Image
from skimage.graph import MCP_Geometric

SCRIPT = str(Path(__file__).parents[2] / "examples" / "rasters" / "clinics.py")


def test_times_zones_and_corridor():
    example = runpy.run_path(SCRIPT)
    friction = example["make_friction"]()
    minutes, zones, through = example["analyse"](friction)
    costs = np.nan_to_num(friction, nan=np.inf) * example["CELL_METRES"]
    each = np.array([MCP_Geometric(costs).find_costs([clinic])[0] for clinic in example["CLINICS"]])
    np.testing.assert_allclose(minutes, each.min(axis=0))
    np.testing.assert_allclose(minutes, np.take_along_axis(each, zones[None], 0)[0])
    np.testing.assert_allclose(through, each[0] + each[3])


def test_the_script_reports_and_draws(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", [SCRIPT, str(tmp_path / "clinics.png")])
    runpy.run_path(SCRIPT, run_name="__main__")
    assert "From clinic 0 to clinic 3 takes 339 minutes" in capsys.readouterr().out
    with Image.open(tmp_path / "clinics.png") as picture:
        assert picture.size == (900, 540)
