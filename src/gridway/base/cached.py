"""`functools.cached_property` without a lock, as in Python 3.12."""

import functools
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from functools import cached_property as cached_property
else:

    class cached_property(functools.cached_property):
        """Python 3.11 takes one lock for all instances, which is slow and makes threads wait for each other's grids."""

        def __get__(self, instance: object, owner: type | None = None) -> Any:
            return self if instance is None else instance.__dict__.setdefault(self.attrname, self.func(instance))
