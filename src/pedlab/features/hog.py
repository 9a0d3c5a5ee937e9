"""Histograms of oriented gradients (Dalal and Triggs 2005): 55 blocks x 4 cells x 12 bins."""

from dataclasses import dataclass

import numpy as np
from numpy import float32 as f32
from numpy import uint64

from pedlab.features.blocks import Blocks, pool
from pedlab.features.gradient import average_across, gradient_row, sum_orientations
from pedlab.features.window import STRIDE
from pedlab.native.jit import kernel

BINS = 12
UNIT = 400
"""A block's L2 norm. With all blocks at that, normalising a whole window is a constant factor."""
_FLOOR = 0.002  # added to each bin, so that a flat block is uniform and not amplified noise


@dataclass(frozen=True)
class Hog(Blocks):
    CHANNELS = 4 * BINS

    @property
    def centre_rows(self) -> np.ndarray:
        in_lower_cell = self.layout[0] // (2 * BINS)
        return super().centre_rows + (in_lower_cell - 0.5) * self.cell

    def _bordered_maps(self, pixels: np.ndarray) -> np.ndarray:
        span = self.cell // STRIDE
        # Each gradient is shared linearly between the nearest cells.
        tent = (1 - abs(np.arange(span + 2, dtype=f32) - (span + 1) / 2) / span) / span
        return _normalised_blocks(pool(_orientations(pixels), tuple(tent), tuple(tent)), span)


@kernel
def _orientations(pixels: np.ndarray) -> np.ndarray:
    """(bins, rows, columns) means over 4x4 pixels, from pixel (2, 2) on."""
    height, width = pixels.shape[0] - 4, pixels.shape[1] - 4
    roots = np.empty((4, 3, width + 2), f32)
    magnitude, angle = np.empty((STRIDE, width), f32), np.empty((STRIDE, width), f32)
    sums = np.empty((BINS, width), f32)
    cells = np.empty((BINS, height // STRIDE, width // STRIDE), f32)
    for y in range(-2, height):
        _square_roots(pixels[y + 3].ravel(), roots[(y + 1) % 4])
        if y >= 0:
            above, here, below = roots[(y - 1) % 4], roots[y % 4], roots[(y + 1) % 4]
            gradient_row(above, here, below, magnitude[y % STRIDE], angle[y % STRIDE])
            if y % STRIDE == STRIDE - 1:
                sum_orientations(magnitude, angle, sums)
                average_across(sums, cells, y // STRIDE)
    return cells


@kernel
def _square_roots(rgb: np.ndarray, out: np.ndarray) -> None:
    """Dalal and Triggs's gamma compression, from the row's second pixel on."""
    for x in range(out.shape[1]):
        for channel in range(3):
            out[channel, x] = np.sqrt(f32(rgb[3 * x + 3 + channel]))


@kernel
def _normalised_blocks(cells: np.ndarray, span: int) -> np.ndarray:
    _, rows, columns = cells.shape
    values = cells.reshape(BINS, -1)
    corners = (uint64(0), uint64(span), uint64(span * columns), uint64(span * columns + span))
    count = uint64(max(rows * columns - span * columns - span, 0))
    energy, gain = np.zeros(rows * columns, f32), np.empty(count, f32)
    for index in range(BINS):
        for i in range(rows * columns):
            energy[i] += (values[index, i] + f32(_FLOOR)) ** 2
    for i in range(count):
        total = energy[i] + energy[i + corners[1]] + energy[i + corners[2]] + energy[i + corners[3]]
        gain[i] = f32(UNIT) / np.sqrt(total)
    maps = np.zeros((4 * BINS, rows * columns), np.uint8)
    for index in range(BINS):
        for place, corner in enumerate(corners):
            for i in range(count):
                level = (values[index, i + corner] + f32(_FLOOR)) * gain[i] + f32(0.5)
                maps[place * BINS + index, i] = min(np.int32(level), np.int32(255))
    return maps.reshape(4 * BINS, rows, columns)
