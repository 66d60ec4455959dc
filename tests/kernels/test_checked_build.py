"""`make test` runs twice, and the second run must really import the kernels with bounds checks."""

import importlib
import os
import pkgutil
from pathlib import Path

import pytest

from gridway import _kernels


@pytest.mark.skipif(os.environ.get("GRIDWAY_CHECKED") != "1", reason="this run uses the fast build")
def test_the_checked_kernels_are_the_ones_imported():
    checked = Path(__file__).resolve().parents[2] / "build" / "checked"
    names = [module.name for module in pkgutil.iter_modules(_kernels.__path__)]
    assert names
    for name in names:
        kernel = importlib.import_module(f"gridway._kernels.{name}")
        assert Path(kernel.__file__).resolve().is_relative_to(checked)
