"""Resample, smooth and pad planes of cells, in 16-bit fixed point.

Blending whole rows vectorises and blending along a row does not, so the planes are transposed
between the two passes.
"""

import math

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
            out[i] = min(max(np.int32((values[i] - low) * gain), 0), 1 << 15)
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
    first_row, row_weights = _taps(old_rows, ratio, padding[0])
    first_column, column_weights = _taps(old_columns, ratio, padding[1])
    rows, columns = len(first_row), len(first_column)

    source, length = fixed.ravel(), channels * old_rows
    narrowed = np.empty(columns * length, uint16)
    for x in range(columns):
        weights = _fixed_weights(column_weights, x, 1.0)
        _blend(source, first_column[x] * length, length, weights, narrowed, x * length, length, 0)

    padded = -(-columns // _LANES) * _LANES
    plane = np.empty(old_rows * columns + _LANES, uint16)
    maps = np.empty(channels * rows * columns + _LANES, np.uint8)
    for c in range(channels):
        margin = 0 if c < replicated else padding[1]
        plane[:] = 0
        _transpose(narrowed, c * old_rows, length, plane, old_rows, columns, margin)
        for y in range(rows):
            inside = c < replicated or padding[0] <= y < rows - padding[0]
            weights = _fixed_weights(row_weights, y, gains[c] if inside else 0.0)
            start = (c * rows + y) * columns
            _blend(plane, first_row[y] * columns, columns, weights, maps, start, padded, 7)
    return maps[:-_LANES].reshape(channels, rows, columns)


@kernel
def _taps(size: int, ratio: float, padding: int) -> tuple[np.ndarray, np.ndarray]:
    """For each output, its first input and the weights: resampling, then [1 2 1] / 4."""
    inner = round(size * ratio)
    first = np.empty(inner + 2 * padding, np.int64)
    weights = np.zeros((len(first), _TAPS))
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
def _fixed_weights(weights: np.ndarray, i: int, gain: float) -> tuple[uint16, ...]:
    unit = 65535 * gain
    return (
        uint16(min(unit * weights[i, 0], 65535)),
        uint16(min(unit * weights[i, 1], 65535)),
        uint16(min(unit * weights[i, 2], 65535)),
        uint16(min(unit * weights[i, 3], 65535)),
        uint16(min(unit * weights[i, 4], 65535)),
        uint16(min(unit * weights[i, 5], 65535)),
    )


@kernel
def _blend(source, first, step, weights, out, start, length, shift) -> None:
    for i in range(length):
        total = uint16(0)
        for tap in range(_TAPS):
            value = source[uint64(first + tap * step + i)]
            total = uint16(total + uint16(uint32(value) * uint32(weights[tap]) >> uint32(16)))
        if out.itemsize == 1:
            total = min(uint16(total >> uint16(FRACTION_BITS)), uint16(255))
        out[uint64(start + i)] = total


@kernel
def _transpose(source, first, step, out, rows, columns, margin) -> None:
    for y in range(rows):
        for x in range(margin, columns - margin):
            out[uint64(y * columns + x)] = source[uint64(first + x * step + y)]
