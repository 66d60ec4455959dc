"""Imports optional dependencies, and says how to install a missing one."""

import sys
from importlib import import_module
from typing import Any

from gridway.base import shell
from gridway.base.errors import FormatError, Phrase

# The packages that every use of an extra needs. They have no version bounds here, since shells disagree on how to
# quote those.
PACKAGES = {
    "dask": ["distributed"],
    "geo": ["rasterio"],
    "tiled": ["pytiled-parser", "zstandard"],
    "xlsx": ["openpyxl"],
}


def how_to_install(extra: str) -> tuple[str, str]:
    """Return two phrases for a message: which packages are needed, and the command that installs them.

    The command names this Python, because a bare `pip` may belong to another environment.
    """
    command = shell.join([sys.executable, "-m", "pip", "install", *PACKAGES[extra]])
    return f"needs {' and '.join(PACKAGES[extra])}", f"to install, run: {command}"


def from_extra(module: str, extra: str, kind: str, advice: Phrase = ()) -> Any:
    """Import an optional module, or raise an error that says how to install it."""
    try:
        return import_module(module)
    except ImportError:
        # The command comes last, so that it can be copied to the end of the line.
        needs, command = how_to_install(extra)
        raise FormatError([f"{kind} {needs}; ", *advice, "; " if advice else "", command]) from None
