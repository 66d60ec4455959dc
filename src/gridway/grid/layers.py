"""A field's cells, grouped by distance."""

from __future__ import annotations

from collections import UserList
from collections.abc import Iterator
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from gridway._kernels.fields.field_views import layer_bounds, split_layers
from gridway.base.arrays import Floats, Ints
from gridway.base.cached import cached_property
from gridway.model.cells import cells_at

# Real costs give nearly every cell a layer of its own, and making so many arrays takes far longer than the search.
MAX_MADE_AT_ONCE = 2**14
FEW_TOTALS = 1024


def layers_of(cells: NDArray[Any], totals: Floats, shape: tuple[int, ...], is_whole: bool) -> list[Ints]:
    """`cells` are flat and in order. Unless the totals are whole, those that differ only by rounding are one."""
    if len(cells) == 0:
        return []
    order, ordered = _sorted(totals)
    cells, bounds = cells.astype(np.int32, copy=False).take(order), layer_bounds(ordered, is_whole)
    if len(bounds) <= MAX_MADE_AT_ONCE:
        return split_layers(cells, bounds, shape)
    return cast(list[Ints], LazyLayers.of(cells, bounds, shape))


def _sorted(totals: Floats) -> tuple[Ints, Floats]:
    """A stable order and the totals in it. Sorting coarse keys that hold their positions beats argsort threefold."""
    if len(totals) <= FEW_TOTALS:
        order = totals.argsort(kind="stable")
        return order, totals.take(order)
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
        return split_layers(self._cells, self._bounds, self._shape)

    def __len__(self) -> int:
        return len(self.data) if "data" in vars(self) else len(self._bounds) - 1

    def __getitem__(self, index: Any) -> Any:
        if "data" in vars(self):
            return self.data[index]
        chosen = range(len(self))[index]
        if not isinstance(chosen, range):
            return cells_at(self._cells[self._bounds[chosen] : self._bounds[chosen + 1]], self._shape)
        return [self[layer] for layer in chosen] if len(chosen) < MAX_MADE_AT_ONCE else self.data[index]

    def __iter__(self) -> Iterator[Ints]:
        return iter(self.data)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | UserList) and len(self) == len(other) and self.data == list(other)

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (self.data,)

    def __copy__(self) -> Any:
        return self.data.copy()
