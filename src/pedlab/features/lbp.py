"""Haar-LBP: local binary patterns of small box sums. 55 blocks x 58 uniform patterns."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy import float32 as f32
from numpy import uint8, uint16, uint64

from pedlab.features.blocks import Blocks, pool
from pedlab.features.window import STRIDE
from pedlab.native.jit import kernel

PATTERNS = 58
NEIGHBOURS = (-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1)
BOX = 4
REACH = 2  # pixels to the centres of the neighbouring boxes
TOLERANCE = 3 * BOX**2  # a neighbour must be three grey levels brighter
UNIT = 400
"""A feature is this times the square root of its pattern's share of the block."""

# A pattern is uniform if its bits change at most twice round the circle. Others go to a spare bin.
_IS_UNIFORM = np.array(
    [(code ^ (code >> 1 | code << 7 & 255)).bit_count() <= 2 for code in range(256)]
)
_BIN = np.where(_IS_UNIFORM, np.cumsum(_IS_UNIFORM) - 1, PATTERNS).astype(np.uint32)


@dataclass(frozen=True)
class Lbp(Blocks):
    CHANNELS = PATTERNS

    def _bordered_maps(self, pixels: np.ndarray) -> np.ndarray:
        grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
        sums = cv2.boxFilter(grey, cv2.CV_16U, (BOX, BOX), normalize=False)
        block = np.array([0] + [1] * (2 * self.cell // STRIDE), uint16)
        counts = pool(_pattern_counts(sums)[:PATTERNS], block, block)
        return _square_roots(counts.ravel(), f32(UNIT / (2 * self.cell))).reshape(counts.shape)


@kernel
def _pattern_counts(sums: np.ndarray) -> np.ndarray:
    """(patterns + 1, rows, columns) counts over 4x4 pixels, from pixel (2, 2) on."""
    height, width = sums.shape[0] - 4, sums.shape[1] - 4
    counts = np.zeros((PATTERNS + 1, height // STRIDE, width // STRIDE), uint16)
    codes = np.empty(width, uint8)
    for y in range(height):
        for x in range(width):
            code, centre = 0, sums[y + 2, x + 2] + TOLERANCE
            for bit in range(8):
                down, across = NEIGHBOURS[bit]
                neighbour = sums[uint64(y + 2 + REACH * down), uint64(x + 2 + REACH * across)]
                code |= (neighbour > centre) << bit
            codes[x] = code
        for x in range(width):
            counts[_BIN[codes[x]], y // STRIDE, x // STRIDE] += 1
    return counts


@kernel
def _square_roots(counts: np.ndarray, gain: f32) -> np.ndarray:
    levels = np.empty(len(counts), uint8)
    for i in range(len(counts)):
        levels[i] = min(np.int32(np.sqrt(f32(counts[i])) * gain + f32(0.5)), np.int32(255))
    return levels
