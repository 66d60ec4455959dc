"""The libraries that only some formats need."""

from importlib import import_module
from typing import Any

from gridway.base.errors import FormatError, Phrase


def from_extra(module: str, extra: str, kind: str, advice: Phrase = ()) -> Any:
    """A module, or an error that says how to install it."""
    try:
        return import_module(module)
    except ImportError:
        package = module.partition(".")[0]
        raise FormatError(f"{kind} needs {package}: pip install 'gridway[{extra}]'", advice=advice) from None
