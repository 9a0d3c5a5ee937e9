"""Resample, smooth and pad planes of cells, in 16-bit fixed point.

Blending whole rows vectorises and blending along a row does not, so the planes are transposed
between the two passes.
"""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from numpy import uint16

from pedlab.native.aligned import aligned_zeros
from pedlab.native.fixed_point import FRACTION_BITS, RUN, TAPS, TILE, blend, transpose_tile
from pedlab.native.jit import kernel


@kernel
def to_fixed_point(planes: np.ndarray, lows: np.ndarray, highs: np.ndarray) -> np.ndarray:
    """(columns, channels, rows) uint16, with each channel's low..high mapped to 0..255."""
    channels, rows, columns = planes.shape
    length, area = channels * rows, rows * columns
    if length < TILE:
        raise ValueError("too few cells to resample")
    levels = np.empty(planes.size + TILE, uint16)
    for c in range(channels):
        low, gain = lows[c], np.float32((255 << FRACTION_BITS) / (highs[c] - lows[c]))
        for i in range(np.uint64(c * area), np.uint64((c + 1) * area)):
            level: Any = np.int32((planes.flat[i] - low) * gain)
            levels[i] = min(max(level, 0), 1 << 15)
    fixed = np.empty((columns + TILE) * length, uint16)
    first = np.intp(0)  # a literal would be compiled apart
    _transpose(levels, first, columns, length, columns, fixed, length)
    return fixed[: planes.size].reshape(columns, channels, rows)


def resample(
    fixed: np.ndarray, ratio: float, gains: np.ndarray, replicated: int, padding: tuple[int, int]
) -> np.ndarray:
    """(channels, rows, columns) uint8. Padding repeats the first channels and zeroes the rest."""
    columns, channels, rows = fixed.shape
    if min(columns, rows) < TAPS or channels * rows < RUN:
        raise ValueError("too few cells to resample")
    taps = *_known_taps(rows, ratio, padding[0]), *_known_taps(columns, ratio, padding[1])
    return _resample(fixed, *taps, gains, replicated, padding)


@lru_cache(1024)  # a video's frames all need the same
def _known_taps(size: int, ratio: float, padding: int) -> tuple[np.ndarray, np.ndarray]:
    return _taps(size, float(ratio), padding)


@kernel
def _resample(
    fixed: np.ndarray,
    first_row: np.ndarray,
    row_weights: np.ndarray,
    first_column: np.ndarray,
    column_weights: np.ndarray,
    gains: np.ndarray,
    replicated: int,
    padding: tuple[int, int],
) -> np.ndarray:
    _, channels, old_rows = fixed.shape
    length, rows, columns = channels * old_rows, len(first_row), len(first_column)

    narrowed = np.empty((columns + TILE) * length, uint16)
    cells, across = fixed.ravel(), _fixed(column_weights, 1.0)
    for x in range(columns):
        for run in range(0, length, RUN):
            i = min(run, length - RUN)  # the last run overlaps, so as not to read past the end
            blend(cells, first_column[x] * length + i, length, across, x, narrowed, x * length + i)
        if not padding[1] <= x < columns - padding[1]:
            for i in range(replicated * old_rows, length):
                narrowed[np.uint64(x * length + i)] = 0

    pitch = -(-columns // RUN) * RUN
    plane = aligned_zeros((old_rows + TILE) * pitch, uint16)
    maps = np.empty(channels * rows * columns + RUN, np.uint8)
    for c in range(channels):
        _transpose(narrowed, c * old_rows, length, max(columns, TILE), old_rows, plane, pitch)
        down = _fixed(row_weights, gains[c])
        for y in range(rows):
            if c >= replicated and not padding[0] <= y < rows - padding[0]:
                for tap in range(TAPS):
                    down[y, tap] = 0
            first, start = first_row[y] * pitch, (c * rows + y) * columns
            for x in range(0, columns, RUN):
                blend(plane, first + x, pitch, down, y, maps, start + x)
    return maps[:-RUN].reshape(channels, rows, columns)


@kernel
def _taps(size: int, ratio: float, padding: int) -> tuple[np.ndarray, np.ndarray]:
    """For each output, its first input and the weights: resampling, then [1 2 1] / 4."""
    inner = round(size * ratio)
    first = np.empty(inner + 2 * padding, np.int64)
    weights = np.zeros((len(first), TAPS), np.float32)
    span = max(1 / ratio, 1.0)  # area averaging when shrinking, linear when enlarging
    for i in range(len(first)):
        centre = min(max(i - padding, 0), inner - 1)
        first[i] = min(max(math.floor((centre - 0.5) / ratio - span / 2), 0), size - TAPS)
        for step in range(-1, 2):
            left = (min(max(centre + step, 0), inner - 1) + 0.5) / ratio - span / 2
            for j in range(math.floor(left), math.ceil(left + span)):
                overlap = min(j + 1, left + span) - max(j, left)
                tap = min(max(min(j, size - 1) - first[i], 0), TAPS - 1)
                weights[i, tap] += overlap / span * (2 - abs(step)) / 4
    return first, weights


@kernel
def _fixed(weights: np.ndarray, gain: float) -> np.ndarray:
    fixed = np.empty(weights.shape, uint16)
    for i in range(weights.size):
        fixed.flat[i] = np.int32(np.float32(65535 * gain) * weights.flat[i])
    return fixed


@kernel
def _transpose(
    source: np.ndarray,
    first: int,
    step: int,
    rows: int,
    columns: int,
    target: np.ndarray,
    pitch: int,
) -> None:
    """Rows lie `step` apart in `source`, and columns go `pitch` apart in `target`.

    There must be a tile's rows or more, and room in both arrays for whole tiles of columns.
    """
    for top in range(0, rows, TILE):
        y = min(top, rows - TILE)
        for x in range(0, columns, TILE):
            transpose_tile(source, first + y * step + x, step, target, x * pitch + y, pitch)
