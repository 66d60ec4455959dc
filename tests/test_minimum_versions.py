"""The pins that `make test-minimum` installs follow pyproject.toml."""

import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
pins = runpy.run_path(str(ROOT / "scripts/minimum_versions.py"))["pins"]

PYPROJECT = """
build-system.requires = ["Cython>=3.1"]
[project]
requires-python = ">=3.11"
dependencies = ["mslex>=1.3; python_version >= '3'"]
optional-dependencies = { lint = ["ruff>=0.5"], tiled = ["pytiled-parser<3,>=2.2.9"] }
"""


def test_every_group_is_pinned():
    assert pins(PYPROJECT) == {
        "python": ["python==3.11"],
        "lint": ["ruff==0.5"],
        "packages": ["Cython==3.1", "mslex==1.3; python_version >= '3'", "pytiled-parser==2.2.9"],
    }


def test_a_requirement_with_no_minimum_is_refused():
    with pytest.raises(ValueError, match=r"mslex.* declares no minimum"):
        pins(PYPROJECT.replace("mslex>=1.3", "mslex"))


def test_each_package_of_the_project_has_one_minimum():
    names = [pin.split("==")[0] for pin in pins((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["packages"]]
    assert "numpy" in names and len(names) == len(set(names))
