"""A field's cells, grouped by distance."""

from __future__ import annotations

from collections import UserList
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from gridway.base.arrays import Floats, Ints
from gridway.base.cached import cached_property
from gridway.model.cells import cells_at

# Real costs give nearly every cell a layer of its own, and making so many arrays takes far longer than the search.
MOST_MADE_AT_ONCE = 2**14
ROUNDING = 1e-12


def layers_of(cells: NDArray[Any], totals: Floats, shape: tuple[int, ...], is_whole: bool) -> list[Ints]:
    """`cells` are flat and in order. Unless the totals are whole, those that differ only by rounding are one."""
    if len(cells) == 0:
        return []
    order, ordered = _sorted(totals)
    is_bound = np.ones(len(cells) + 1, bool)
    # A sum that began below 0 was rounded at that size.
    ceiling = ordered[:-1] if is_whole else ordered[:-1] * (1 + ROUNDING) - 2 * ROUNDING * min(ordered[0], 0)
    np.greater(ordered[1:], ceiling, out=is_bound[1:-1])
    bounds = np.flatnonzero(is_bound)
    cells = order if cells[-1] == len(cells) - 1 else cells[order]
    layers = LazyLayers.of(cells, bounds, shape)
    return layers.data if len(bounds) <= MOST_MADE_AT_ONCE else cast(list[Ints], layers)


def _sorted(totals: Floats) -> tuple[Ints, Floats]:
    """A stable order and the totals in it. Sorting coarse keys that hold their positions beats argsort threefold."""
    bits, least = len(totals).bit_length(), totals.min()
    scaled = totals - least
    scaled *= 2.0 ** (62 - bits) / max(float(totals.max() - least), 1e-280)
    order = scaled.astype(np.int64)
    order <<= bits
    order |= np.arange(len(totals), dtype=np.int32)
    order.sort()
    order &= (1 << bits) - 1
    ordered = totals.take(order, out=scaled, mode="clip")
    if (ordered[1:] < ordered[:-1]).any():
        finer = ordered.argsort(kind="stable")
        return order[finer], ordered[finer]
    return order, ordered


class LazyLayers(UserList[Ints]):
    """A list whose arrays are made as they are read, until something needs them all."""

    _cells: NDArray[Any]
    _bounds: Ints
    _shape: tuple[int, ...]

    @classmethod
    def of(cls, cells: NDArray[Any], bounds: Ints, shape: tuple[int, ...]) -> LazyLayers:
        layers = cls.__new__(cls)
        layers._cells, layers._bounds, layers._shape = cells, bounds, shape
        return layers

    @cached_property
    def data(self) -> list[Ints]:  # type: ignore[override]
        cells = cells_at(self._cells, self._shape)
        return [cells[first:end] for first, end in pairwise(self._bounds.tolist())]

    def __len__(self) -> int:
        return len(self.data) if "data" in vars(self) else len(self._bounds) - 1

    def __getitem__(self, index: Any) -> Any:
        if "data" in vars(self):
            return self.data[index]
        chosen = range(len(self))[index]
        if not isinstance(chosen, range):
            return cells_at(self._cells[self._bounds[chosen] : self._bounds[chosen + 1]], self._shape)
        return [self[layer] for layer in chosen] if len(chosen) < MOST_MADE_AT_ONCE else self.data[index]

    def __iter__(self) -> Iterator[Ints]:
        return iter(self.data)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | UserList) and len(self) == len(other) and self.data == list(other)

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (self.data,)

    def __copy__(self) -> Any:
        return self.data.copy()
