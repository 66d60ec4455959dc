"""A hook that lets results display as pictures in a notebook, although their layer cannot import the drawing code."""

from collections.abc import Callable
from typing import Any

# Given a maze or a terrain, a path and a field, of which any may be None, it returns a PNG, or None to show text.
# `gridway/__init__.py` sets it.
painter: Callable[[object, Any, Any], bytes | None]
