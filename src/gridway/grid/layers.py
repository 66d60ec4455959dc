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

# Float costs give nearly every cell its own layer, and building so many arrays takes far longer than the search.
MAX_EAGER_LAYERS = 2**14
FEW_TOTALS = 1024


def layers_of(cells: NDArray[Any], totals: Floats, shape: tuple[int, ...], is_whole: bool) -> list[Ints]:
    """Group sorted flat `cells` by their totals. Unless the totals are whole, rounding differences are ignored."""
    if len(cells) == 0:
        return []
    order, ordered = _sorted(totals)
    cells, bounds = cells.astype(np.int32, copy=False).take(order), layer_bounds(ordered, is_whole)
    if len(bounds) <= MAX_EAGER_LAYERS:
        return split_layers(cells, bounds, shape)
    return cast(list[Ints], LazyLayers.of(cells, bounds, shape))


def _sorted(totals: Floats) -> tuple[Ints, Floats]:
    """Return a stable sort order and the sorted totals.

    Sorting coarse integer keys that include their positions is three times as fast as argsort.
    """
    if len(totals) <= FEW_TOTALS:
        order = totals.argsort(kind="stable")
        return order, totals.take(order)
    bits, lowest = len(totals).bit_length(), totals.min()
    scaled = totals - lowest
    scaled *= 2.0 ** (62 - bits) / max(float(totals.max() - lowest), 1e-280)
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
    """A list that builds each array when it is read, until an operation needs them all."""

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
        return [self[layer] for layer in chosen] if len(chosen) < MAX_EAGER_LAYERS else self.data[index]

    def __iter__(self) -> Iterator[Ints]:
        return iter(self.data)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | UserList) and len(self) == len(other) and self.data == list(other)

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (self.data,)

    def __copy__(self) -> Any:
        return self.data.copy()
