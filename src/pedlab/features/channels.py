"""Aggregate channels (Dollár et al. 2014): L, U, V, gradient magnitude and six orientations.

The image streams through row by row. Each step keeps only the few rows that the next one needs,
so the work stays in cache at any image size.
"""

import numpy as np
from numpy import float32 as f32

from pedlab.features.colour import luv_row
from pedlab.features.gradient import average_across, gradient_row, sum_orientations
from pedlab.features.window import STRIDE
from pedlab.native.aligned import aligned_zeros
from pedlab.native.jit import kernel
from pedlab.native.lanes import LANES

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
    wide = -(-width // LANES) * LANES  # spares each loop a scalar tail; the surplus is junk
    # Bordered rows start early, so that their first pixel lies on a cache line.
    bordered = aligned_zeros((_RING + 1) * COLOURS * (wide + LANES) + LANES, f32)[LANES - 1 : -1]
    colours = bordered.reshape(_RING + 1, COLOURS, wide + LANES)
    luv, smooth = colours[0], colours[1:]
    blurred = aligned_zeros(wide + 2 * LANES, f32)[LANES - _RADIUS :]
    across = aligned_zeros(4 * COLOURS * wide, f32).reshape(4, COLOURS, wide)
    magnitude = aligned_zeros(_RING * wide, f32).reshape(_RING, wide)
    angle = aligned_zeros(_RING * wide, f32).reshape(_RING, wide)
    normalised = aligned_zeros(CELL * wide, f32).reshape(CELL, wide)
    sums = aligned_zeros(CHANNELS * wide, f32).reshape(CHANNELS, wide)
    cells = np.empty((CHANNELS, height // CELL, width // CELL), f32)

    for step in range(height + 2 + _RADIUS):
        if step < height:
            luv_row(pixels, step, width, luv)
            _smooth_across(luv, width, step, across)

        y = step - 1
        if 0 <= y < height:
            _smooth_down(across, width, y, height, smooth)

        y = step - 2
        if 0 <= y < height:
            before, here, after = (y - 1) % _RING, y % _RING, (y + 1) % _RING
            if y == 0:
                _extrapolate(smooth, here, after, before)
            if y == height - 1:
                _extrapolate(smooth, here, before, after)
            gradient_row(smooth[before], smooth[here], smooth[after], magnitude[here], angle[here])

        y = step - 2 - _RADIUS
        if y >= 0:
            _normalise(magnitude, width, y, height, blurred, normalised)
            if y % CELL == CELL - 1:
                top = (y - CELL + 1) % _RING
                _sum_down(smooth, top, normalised, sums)
                sum_orientations(normalised, angle[top : top + CELL], sums[COLOURS + 1 :])
                average_across(sums, cells, y // CELL)
    return cells


@kernel
def _smooth(before: f32, here: f32, after: f32) -> f32:
    return f32(0.25) * (before + after) + f32(0.5) * here


@kernel
def _smooth_across(luv: np.ndarray, width: int, y: int, across: np.ndarray) -> None:
    for c in range(COLOURS):
        luv[c, 0], luv[c, width + 1] = luv[c, 1], luv[c, width]
        for x in range(across.shape[2]):
            across[y % 4, c, x] = _smooth(luv[c, x], luv[c, x + 1], luv[c, x + 2])


@kernel
def _smooth_down(across: np.ndarray, width: int, y: int, height: int, out: np.ndarray) -> None:
    above, below, row = max(y - 1, 0) % 4, min(y + 1, height - 1) % 4, y % _RING
    for c in range(COLOURS):
        for x in range(across.shape[2]):
            before, after = across[above, c, x], across[below, c, x]
            out[row, c, x + 1] = _smooth(before, across[y % 4, c, x], after)
        out[row, c, 0] = _beyond(out[row, c, 1], out[row, c, 2])
        out[row, c, width + 1] = _beyond(out[row, c, width], out[row, c, width - 1])


@kernel
def _beyond(edge: f32, inner: f32) -> f32:
    """The value past a border that makes a central difference there a one-sided one."""
    return edge + edge - inner


@kernel
def _extrapolate(rows: np.ndarray, edge: int, inner: int, outer: int) -> None:
    for c in range(COLOURS):
        for x in range(rows.shape[2]):
            rows[outer, c, x] = _beyond(rows[edge, c, x], rows[inner, c, x])


@kernel
def _normalise(
    magnitude: np.ndarray, width: int, y: int, height: int, blurred: np.ndarray, out: np.ndarray
) -> None:
    """Divide row `y` of the magnitude by its triangle blur, which mirrors at the borders."""
    for x in range(out.shape[1]):
        total = f32(0)
        for k in range(-_RADIUS, _RADIUS + 1):
            total += f32(_RADIUS + 1 - abs(k)) * magnitude[_mirror(y + k, height) % _RING, x]
        blurred[x + _RADIUS] = total
    for k in range(_RADIUS):
        blurred[k] = blurred[_RADIUS + _mirror(k - _RADIUS, width)]
        blurred[_RADIUS + width + k] = blurred[_RADIUS + _mirror(width + k, width)]
    for x in range(out.shape[1]):
        total = f32(0)
        for k in range(2 * _RADIUS + 1):
            total += f32(_RADIUS + 1 - abs(k - _RADIUS)) * blurred[x + k]
        blur = total * f32((_RADIUS + 1.0) ** -4)
        out[y % CELL, x] = magnitude[y % _RING, x] / (blur + f32(0.005))


@kernel
def _mirror(index: int, size: int) -> int:
    return max(min(max(index, -1 - index), 2 * size - 1 - index), 0)


@kernel
def _sum_down(colour: np.ndarray, top: int, magnitude: np.ndarray, sums: np.ndarray) -> None:
    """Sum the colours and the magnitude over the rows of one cell."""
    for c in range(COLOURS):
        for x in range(sums.shape[1]):
            total = f32(0)
            for y in range(CELL):
                total += colour[top + y, c, x + 1]
            sums[c, x] = total
    for x in range(sums.shape[1]):
        total = f32(0)
        for y in range(CELL):
            total += magnitude[y, x]
        sums[COLOURS, x] = total
