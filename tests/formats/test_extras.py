"""The advice for a missing library names real packages and this Python."""

import re
import sys
import tomllib
from pathlib import Path

import pytest

from gridway.base import shell
from gridway.formats.extras import PACKAGES, how_to_install


@pytest.mark.parametrize("extra", PACKAGES)
def test_the_command_installs_the_packages_of_the_extra(extra):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))["project"]
    names = [re.match(r"[\w-]+", requirement)[0] for requirement in project["optional-dependencies"][extra]]
    command = how_to_install(extra)[1].partition("run: ")[2]
    assert shell.split(command) == [sys.executable, "-m", "pip", "install", *PACKAGES[extra]]
    assert set(PACKAGES[extra]) <= set(names)
