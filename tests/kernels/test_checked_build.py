"""A run on the checked or the sanitized build must really import that build's kernels."""

import importlib
import os
import pkgutil
from pathlib import Path

import numpy as np
import pytest

from gridway import _kernels
from gridway._kernels.geometry.parent_forest import climb

BUILD = os.environ.get("GRIDWAY_BUILD", "fast")


def test_an_index_out_of_range_is_an_error_in_the_checked_build_alone():
    # The root lies past the end of the view, but in memory that is safe to read.
    parents = np.array([1, 1], np.int32)[:1]
    if BUILD == "checked":
        with pytest.raises(IndexError):
            climb(parents, 0)
    else:
        assert climb(parents, 0).tolist() == [0, 1]


@pytest.mark.skipif(BUILD == "fast", reason="this run uses the fast build")
def test_the_kernels_of_that_build_are_the_ones_imported():
    folder = Path(__file__).resolve().parents[2] / "build" / BUILD
    names = [module.name for module in pkgutil.walk_packages(_kernels.__path__, "gridway._kernels.")]
    assert climb.__module__ in names
    for name in names:
        assert Path(importlib.import_module(name).__file__).resolve().is_relative_to(folder)
