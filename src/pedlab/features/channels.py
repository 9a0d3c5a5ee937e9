"""Aggregate channels (Dollár et al. 2014): L, U, V, gradient magnitude and six orientations.

The image streams through row by row. Each step keeps only the few rows that the next one needs,
so the work stays in cache at any image size.
"""

import numpy as np
from numpy import float32 as f32

from pedlab.features.colour import luv_row
from pedlab.features.gradient import average_across, gradient_row, sum_orientations
from pedlab.features.window import STRIDE
from pedlab.jit import kernel

CELL = STRIDE
COLOURS = 3
ORIENTATIONS = 6
CHANNELS = COLOURS + 1 + ORIENTATIONS
_RADIUS = 5  # of the triangle that normalises the magnitude
_RING = 16  # rows kept; at least the triangle's height


@kernel
def aggregate_channels(image: np.ndarray) -> np.ndarray:
    """(channels, rows, columns) float32 means over 4x4 cells, of (height, width, 3) RGB bytes."""
    height, width = image.shape[0] // CELL * CELL, image.shape[1] // CELL * CELL
    pixels = image.reshape(len(image), -1)
    luv = np.empty((COLOURS, width + 2), f32)
    across = np.empty((4, COLOURS, width), f32)
    smooth = np.empty((_RING, COLOURS, width + 2), f32)
    magnitude, angle = np.empty((_RING, width), f32), np.empty((_RING, width), f32)
    blurred, normalised = np.empty(width + 2 * _RADIUS, f32), np.empty((CELL, width), f32)
    sums = np.empty((CHANNELS, width), f32)
    cells = np.empty((CHANNELS, height // CELL, width // CELL), f32)

    for step in range(height + 2 + _RADIUS):
        y = step
        if y < height:
            luv_row(pixels[y], luv[0, 1:-1], luv[1, 1:-1], luv[2, 1:-1])
            for c in range(COLOURS):
                luv[c, 0], luv[c, -1] = luv[c, 1], luv[c, -2]
                _smooth(luv[c, :-2], luv[c, 1:-1], luv[c, 2:], across[y % 4, c])

        y = step - 1
        above, below = max(y - 1, 0), min(y + 1, height - 1)
        if 0 <= y < height:
            for c in range(COLOURS):
                row = smooth[y % _RING, c]
                _smooth(across[above % 4, c], across[y % 4, c], across[below % 4, c], row[1:-1])
                row[0], row[-1] = _beyond(row[1], row[2]), _beyond(row[-2], row[-3])

        y = step - 2
        if 0 <= y < height:
            here = y % _RING
            before, after = smooth[(y - 1) % _RING], smooth[(y + 1) % _RING]
            if y == 0:
                _extrapolate(smooth[here], after, before)
            if y == height - 1:
                _extrapolate(smooth[here], before, after)
            gradient_row(before, smooth[here], after, magnitude[here], angle[here])

        y = step - 2 - _RADIUS
        if y >= 0:
            _normalise(magnitude, y, height, blurred, normalised[y % CELL])
            if y % CELL == CELL - 1:
                top = (y - CELL + 1) % _RING
                _sum_down(smooth[top : top + CELL], normalised, angle[top : top + CELL], sums)
                average_across(sums, cells, y // CELL)
    return cells


@kernel
def _smooth(before: np.ndarray, here: np.ndarray, after: np.ndarray, out: np.ndarray) -> None:
    for x in range(len(out)):
        out[x] = f32(0.25) * (before[x] + after[x]) + f32(0.5) * here[x]


@kernel
def _beyond(edge: f32, inner: f32) -> f32:
    """The value past a border that makes a central difference there a one-sided one."""
    return edge + edge - inner


@kernel
def _extrapolate(edge: np.ndarray, inner: np.ndarray, out: np.ndarray) -> None:
    for c in range(COLOURS):
        for x in range(out.shape[1]):
            out[c, x] = _beyond(edge[c, x], inner[c, x])


@kernel
def _normalise(
    magnitude: np.ndarray, y: int, height: int, blurred: np.ndarray, out: np.ndarray
) -> None:
    """Divide row `y` of the magnitude by its triangle blur, which mirrors at the borders."""
    width = len(out)
    for x in range(width):
        total = f32(0)
        for k in range(-_RADIUS, _RADIUS + 1):
            total += f32(_RADIUS + 1 - abs(k)) * magnitude[_mirror(y + k, height) % _RING, x]
        blurred[x + _RADIUS] = total
    for k in range(_RADIUS):
        blurred[k] = blurred[_RADIUS + _mirror(k - _RADIUS, width)]
        blurred[_RADIUS + width + k] = blurred[_RADIUS + _mirror(width + k, width)]
    for x in range(width):
        total = f32(0)
        for k in range(2 * _RADIUS + 1):
            total += f32(_RADIUS + 1 - abs(k - _RADIUS)) * blurred[x + k]
        out[x] = magnitude[y % _RING, x] / (total * f32((_RADIUS + 1.0) ** -4) + f32(0.005))


@kernel
def _mirror(index: int, size: int) -> int:
    return max(min(max(index, -1 - index), 2 * size - 1 - index), 0)


@kernel
def _sum_down(
    colour: np.ndarray, magnitude: np.ndarray, angle: np.ndarray, sums: np.ndarray
) -> None:
    """Sum each channel over the rows of one cell."""
    width = sums.shape[1]
    for c in range(COLOURS):
        for x in range(width):
            total = f32(0)
            for y in range(CELL):
                total += colour[y, c, x + 1]
            sums[c, x] = total
    for x in range(width):
        total = f32(0)
        for y in range(CELL):
            total += magnitude[y, x]
        sums[COLOURS, x] = total
    sum_orientations(magnitude, angle, sums[COLOURS + 1 :])
