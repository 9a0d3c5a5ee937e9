"""The gradient of whichever colour channel changes most, and its histograms."""

import numpy as np
from numpy import float32 as f32

from pedlab.features.window import STRIDE
from pedlab.native.jit import kernel


@kernel
def gradient_row(
    above: np.ndarray, row: np.ndarray, below: np.ndarray, magnitude: np.ndarray, angle: np.ndarray
) -> None:
    """Central differences. Rows are (3, width + 2), with one pixel beyond each end.

    The angle is unsigned, as a share of a half turn.
    """
    for x in range(len(magnitude)):
        dx = dy = strongest = f32(0)
        for channel in range(3):
            across = f32(row[channel, x + 2]) - f32(row[channel, x])
            down = f32(below[channel, x + 1]) - f32(above[channel, x + 1])
            energy = across * across + down * down
            if energy > strongest:
                dx, dy, strongest = across, down, energy
        magnitude[x] = f32(0.5) * np.sqrt(strongest)
        angle[x] = _half_turns(dx, dy)


@kernel
def _half_turns(dx: f32, dy: f32) -> f32:
    # An odd quintic is within 3e-4 of arctan(t) / pi on -1..1, and it vectorises.
    t = (abs(dy) - abs(dx)) / (abs(dy) + abs(dx) + f32(1e-30))
    acute = f32(0.25) + t * (f32(0.316702) + t * t * (f32(-0.091373) + t * t * f32(0.024671)))
    return acute if dx * dy >= f32(0) else f32(1) - acute


@kernel
def sum_orientations(magnitude: np.ndarray, angle: np.ndarray, sums: np.ndarray) -> None:
    """Sum one cell's rows into (bins, width). Bin k is centred on k / bins of a half turn.

    Each gradient is split linearly between its two nearest bins.
    """
    bins = f32(len(sums))
    for index in range(len(sums)):
        for x in range(sums.shape[1]):
            total = f32(0)
            for y in range(STRIDE):
                distance = abs(angle[y, x] * bins - f32(index))
                if index == 0 and distance > f32(1):
                    distance = bins - distance
                total += magnitude[y, x] * (f32(1) - distance if distance < f32(1) else f32(0))
            sums[index, x] = total


@kernel
def average_across(sums: np.ndarray, cells: np.ndarray, row: int) -> None:
    """Turn (channels, width) sums over one cell's rows into that row of cell means."""
    for channel in range(len(sums)):
        for x in range(cells.shape[2]):
            total = f32(0)
            for k in range(STRIDE):
                total += sums[channel, STRIDE * x + k]
            cells[channel, row, x] = total * f32(1 / STRIDE**2)
