"""Find a browser and its driver. Tests skip if either is missing, unless GRIDWAY_REQUIRE_BROWSER is set."""

import importlib
import os
import shutil

import pytest


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or _skip_or_fail(f"there is no {names[0]} on the PATH")


def driver(module):
    try:
        return importlib.import_module(module)
    except ImportError as error:
        return _skip_or_fail(f"{module} cannot be imported: {error}")


def _skip_or_fail(reason):
    (pytest.fail if os.environ.get("GRIDWAY_REQUIRE_BROWSER") else pytest.skip)(reason)
