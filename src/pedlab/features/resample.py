"""Resample, smooth and pad planes of cells, in 16-bit fixed point.

Blending whole rows vectorises and blending along a row does not, so the planes are transposed
between the two passes.
"""

import math
from typing import Any

import numpy as np
from numpy import uint16, uint32, uint64

from pedlab.jit import kernel

FRACTION_BITS = 7
_TAPS = 6  # enough for ratios down to 1 / sqrt(2)
_LANES = 32  # rows are rounded up to this, which spares each loop a scalar tail


@kernel
def to_fixed_point(planes: np.ndarray, lows: np.ndarray, highs: np.ndarray) -> np.ndarray:
    """(columns, channels, rows) uint16, with each channel's low..high mapped to 0..255."""
    channels, rows, columns = planes.shape
    fixed = np.empty((columns, channels, rows), uint16)
    plane = np.empty((rows, columns), uint16)
    for c in range(channels):
        low, gain = lows[c], np.float32((255 << FRACTION_BITS) / (highs[c] - lows[c]))
        values, out = planes[c].ravel(), plane.ravel()
        for i in range(len(out)):
            level: Any = np.int32((values[i] - low) * gain)
            out[i] = min(max(level, 0), 1 << 15)
        for x in range(columns):
            for y in range(rows):
                fixed[x, c, y] = plane[y, x]
    return fixed


@kernel
def resample(
    fixed: np.ndarray, ratio: float, gains: np.ndarray, replicated: int, padding: tuple[int, int]
) -> np.ndarray:
    """(channels, rows, columns) uint8. Padding repeats the first channels and zeroes the rest."""
    old_columns, channels, old_rows = fixed.shape
    if min(old_columns, old_rows) < _TAPS:
        raise ValueError("too few cells to resample")
    first_row, row_weights = _taps(old_rows, ratio, padding[0])
    first_column, column_weights = _taps(old_columns, ratio, padding[1])
    rows, columns = len(first_row), len(first_column)

    length, across = channels * old_rows, _fixed(column_weights, 1.0)
    narrowed = np.empty(columns * length, uint16)
    for x in range(columns):
        _blend(fixed.ravel(), first_column[x] * length, length, across, x, narrowed, x * length)

    plane = np.empty(old_rows * columns + _LANES, uint16)
    maps = np.empty(channels * rows * columns + _LANES, np.uint8)
    for c in range(channels):
        top, left = (0, 0) if c < replicated else padding
        down = _fixed(row_weights, gains[c])
        down[:top], down[rows - top :] = 0, 0
        plane[:] = 0
        for x in range(left, columns - left):
            source, target = uint64(x * length + c * old_rows), uint64(x)
            for y in range(uint64(old_rows)):
                plane[target + y * uint64(columns)] = narrowed[source + y]
        for y in range(rows):
            _blend(plane, first_row[y] * columns, columns, down, y, maps, (c * rows + y) * columns)
    return maps[:-_LANES].reshape(channels, rows, columns)


@kernel
def _taps(size: int, ratio: float, padding: int) -> tuple[np.ndarray, np.ndarray]:
    """For each output, its first input and the weights: resampling, then [1 2 1] / 4."""
    inner = round(size * ratio)
    first = np.empty(inner + 2 * padding, np.int64)
    weights = np.zeros((len(first), _TAPS), np.float32)
    span = max(1 / ratio, 1.0)  # area averaging when shrinking, linear when enlarging
    for i in range(len(first)):
        centre = min(max(i - padding, 0), inner - 1)
        first[i] = min(max(math.floor((centre - 0.5) / ratio - span / 2), 0), size - _TAPS)
        for step in range(-1, 2):
            left = (min(max(centre + step, 0), inner - 1) + 0.5) / ratio - span / 2
            for j in range(math.floor(left), math.ceil(left + span)):
                overlap = min(j + 1, left + span) - max(j, left)
                tap = min(max(min(j, size - 1) - first[i], 0), _TAPS - 1)
                weights[i, tap] += overlap / span * (2 - abs(step)) / 4
    return first, weights


@kernel
def _fixed(weights: np.ndarray, gain: float) -> np.ndarray:
    fixed = np.empty(weights.size, uint16)
    for i, weight in enumerate(weights.ravel()):
        fixed[i] = np.int32(np.float32(65535 * gain) * weight)
    return fixed.reshape(weights.shape)


@kernel
def _blend(
    source: np.ndarray,
    first: int,
    length: int,
    weights: np.ndarray,
    row: int,
    out: np.ndarray,
    start: int,
) -> None:
    """Blend the rows of `length` values from `first` on. Bytes out lose the fraction bits."""
    w = weights[row]
    taps = w[0], w[1], w[2], w[3], w[4], w[5]  # in registers, where no store can change them
    to_bytes = out.itemsize == 1
    for i in range(-(-length // _LANES) * _LANES if to_bytes else length):
        total = uint16(0)
        for tap in range(_TAPS):
            value = source[uint64(first + tap * length + i)]
            total = uint16(total + uint16(uint32(value) * uint32(taps[tap]) >> uint32(16)))
        if to_bytes:
            total = min(uint16(total >> uint16(FRACTION_BITS)), uint16(255))
        out[uint64(start + i)] = total
