"""Finds where a unit of some shape does not fit, by dilating the walls with its footprint.

The walls are flattened to bits, so an offset is a shift. Each row of the footprint is cut into bytes, and the walls are
dilated once by each distinct byte (the method of Four Russians). A run of equal bytes down a column then takes two ORs.
A footprint with very many runs goes to a fast Fourier transform instead, whose time does not depend on it.
"""

import math
from collections import defaultdict
from dataclasses import replace
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from gridway._kernels.geometry.shifted_or import or_shifted
from gridway.base.arrays import Mask
from gridway.model.terrain import Terrain
from gridway.model.thin_walls import sides_from_planes, wall_planes

Bits: TypeAlias = NDArray[np.uint8]
# For each byte of a footprint, and each power of two: the offsets, in bytes, at which a column of that many begins.
Columns: TypeAlias = dict[int, dict[int, list[int]]]

# The Fourier transforms of a grid take about as long as this many ORs of its bits.
ORS_PER_TRANSFORM = 8000
# About how many bytes of the result are worked on at once, so that they stay in the processor's cache.
BAND = 2**17


def for_footprint(terrain: Terrain, footprint: Mask) -> Terrain:
    """Return the terrain on which a single cell moves as the shape does on this one."""
    wrap = terrain.wrap
    walls = collisions(terrain.blocked, wrap, footprint)
    if terrain.thin_walls is None:
        return replace(terrain, walls=walls)
    is_inside, planes = ~collisions(np.zeros_like(walls), wrap, footprint), []
    for axis, plane in enumerate(wall_planes(terrain.thin_walls, terrain.moves)):
        has_next = footprint & np.roll(footprint, -1, axis)
        has_next.swapaxes(0, axis)[-1] = False
        if has_next.any():
            walls |= collisions(plane, wrap, has_next)
        planes.append(collisions(plane, wrap, footprint) & is_inside & np.roll(is_inside, -1, axis))
    return replace(terrain, walls=walls, thin_walls=sides_from_planes(planes, terrain.moves, wrap))


def collisions(blocked: Mask, wrap: tuple[bool, ...], footprint: Mask) -> Mask:
    """Return a mask of where a shape, with its first corner on the cell, would cover a wall or leave the grid."""
    fitting = []
    for axis, (wraps, size) in enumerate(zip(wrap, blocked.shape, strict=True)):
        others = tuple(other for other in range(footprint.ndim) if other != axis)
        span = int(np.flatnonzero(footprint.any(axis=others))[-1]) + 1
        if span > size and not wraps:
            return np.ones(blocked.shape, bool)
        footprint = _folded(footprint, axis, min(span, size))
        fitting.append(size if wraps else size - span + 1)
    walls, inside = np.ones(blocked.shape, bool), tuple(map(slice, fitting))
    walls[inside] = _dilated(blocked, footprint, fitting)[inside]
    return walls


def _folded(footprint: Mask, axis: int, size: int) -> Mask:
    """Return the footprint, wrapped round an axis of this size."""
    layers = np.moveaxis(footprint, axis, 0)
    laps = np.zeros((math.ceil(len(layers) / size) * size, *layers.shape[1:]), bool)
    laps[: len(layers)] = layers
    return np.moveaxis(np.asarray(laps.reshape(-1, size, *layers.shape[1:]).any(axis=0)), 0, axis)


def _dilated(blocked: Mask, footprint: Mask, fitting: list[int]) -> Mask:
    """Return a mask of where the footprint covers a wall. It is valid for the first `fitting` cells along each axis."""
    pieces = np.packbits(footprint, axis=-1, bitorder="little")
    changes = np.diff(pieces, axis=0, prepend=np.uint8(0), append=np.uint8(0)) != 0
    shape = [count + span - 1 for count, span in zip(fitting, footprint.shape, strict=True)]
    if np.count_nonzero(changes) * fitting[0] * math.prod(shape[1:]) > ORS_PER_TRANSFORM * max(blocked.size, BAND):
        return _dilated_by_transform(blocked, footprint)
    if tuple(shape) != blocked.shape:
        blocked = np.pad(blocked, [(0, new - old) for new, old in zip(shape, blocked.shape, strict=True)], "wrap")
    rows = np.ascontiguousarray(np.packbits(blocked, axis=-1, bitorder="little"))
    strides = [math.prod(rows.shape[axis + 1 :]) for axis in range(rows.ndim)]
    columns, stride = _columns(pieces, changes, strides), strides[0]
    # The last cells of a row read on into the next, but the footprint does not fit there anyway.
    bits, reach = np.append(rows, np.zeros(stride + 1, np.uint8)), len(pieces) * stride
    result = np.zeros(fitting[0] * stride, np.uint8)
    band = math.ceil(len(result) / max(len(result) // max(BAND, reach), 1))
    for begin in range(0, len(result), band):
        _dilate_band(result[begin : begin + band], bits[begin : begin + band + reach + 1], columns, stride)
    return np.unpackbits(result.reshape(-1, *rows.shape[1:]), axis=-1, bitorder="little").view(bool)


def _columns(pieces: Bits, changes: Mask, strides: list[int]) -> Columns:
    """Cover each run of equal bytes along the first axis by one or two columns."""
    *others, marks = np.nonzero(np.moveaxis(changes, 0, -1))
    is_run = np.all([other[:-1] == other[1:] for other in others], axis=0)
    firsts = marks[:-1][is_run], *(other[:-1][is_run] for other in others)
    offsets = np.dot(strides, firsts)
    columns: Columns = defaultdict(lambda: defaultdict(list))
    runs = zip(pieces[firsts].tolist(), offsets.tolist(), np.diff(marks)[is_run].tolist(), strict=True)
    for byte, offset, length in runs:
        if byte:
            height = 1 << length.bit_length() - 1
            columns[byte][height].append(offset)
            if length > height:
                columns[byte][height].append(offset + (length - height) * strides[0])
    return columns


def _dilate_band(result: Bits, bits: Bits, columns: Columns, stride: int) -> None:
    planes, scratch = {1: bits[:-1]}, np.empty_like(bits[:-1])
    for byte, by_height in sorted(columns.items()):  # In order, so that a high half stays in the cache.
        halves = [_dilated_by(half, bits, planes) for half in (byte & 15, byte & 240) if half]
        plane, height = np.bitwise_or(halves[0], halves[-1], out=scratch), 1
        for wanted, offsets in sorted(by_height.items()):
            while height < wanted:
                plane, height = plane[: -height * stride] | plane[height * stride :], 2 * height
            or_shifted(result, plane, offsets)


def _dilated_by(byte: int, bits: Bits, planes: dict[int, Bits]) -> Bits:
    """Return the OR of the bits shifted by the place of each 1 in a byte. `planes` caches it."""
    if byte not in planes:
        if rest := byte & byte - 1:
            planes[byte] = np.bitwise_or(_dilated_by(rest, bits, planes), _dilated_by(byte - rest, bits, planes))
        else:
            # NumPy vectorises the division and multiplication of bytes, but not always their shifts.
            planes[byte] = np.bitwise_or(bits[:-1] // np.uint8(byte), bits[1:] * np.uint8(256 // byte))
    return planes[byte]


def _dilated_by_transform(blocked: Mask, footprint: Mask) -> Mask:
    """Count the walls under the footprint by a cyclic correlation. Its rounding error is far below a half."""
    axes = range(blocked.ndim)
    spectrum = np.fft.rfftn(footprint.astype(np.float64), blocked.shape, axes)
    np.conjugate(spectrum, out=spectrum)
    spectrum *= np.fft.rfftn(blocked.astype(np.float64))
    return np.asarray(np.fft.irfftn(spectrum, blocked.shape, axes) > 0.5)
