"""How results show as pictures in a notebook, though they lie below the code that draws."""

from collections.abc import Callable
from typing import Any

# Given a maze or a terrain, a path and a field, of which any may be None, it returns a PNG, or None to show text.
# The package fills this in as it loads.
painter: Callable[[object, Any, Any], bytes | None]
