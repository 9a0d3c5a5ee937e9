"""Haar-LBP: local binary patterns of small box sums. 55 blocks x 58 uniform patterns."""

from dataclasses import dataclass
from typing import Annotated, Literal

import cv2
import numpy as np
from numpy import float32 as f32
from numpy import int16, uint8, uint16, uint64

from pedlab.features.blocks import Blocks, pool
from pedlab.features.window import STRIDE
from pedlab.native.jit import kernel
from pedlab.parts import Range

PATTERNS = 58
NEIGHBOURS = (-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1)
REACH = 2  # pixels to the centres of the neighbouring boxes
UNIT = 400
"""A feature is this times the square root of its pattern's share of the block."""

# A pattern is uniform if its bits change at most twice round the circle. Others go to a spare bin.
_IS_UNIFORM = np.array(
    [(code ^ (code >> 1 | code << 7 & 255)).bit_count() <= 2 for code in range(256)]
)
_BIN = np.where(_IS_UNIFORM, np.cumsum(_IS_UNIFORM) - 1, PATTERNS).astype(np.uint32)


@dataclass(frozen=True)
class Lbp(Blocks):
    box: Literal[2, 4] = 4
    """The side of the boxes that are compared, in pixels."""
    tolerance: Annotated[int, Range(at_least=0, at_most=255)] = 3
    """A neighbour must be this many levels brighter."""
    colour: bool = False
    """Each pixel takes the pattern of its colour channel of most contrast, and not that of grey."""

    CHANNELS = PATTERNS

    def _bordered_maps(self, pixels: np.ndarray) -> np.ndarray:
        planes = cv2.split(pixels) if self.colour else [cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)]
        box = self.box, self.box
        sums = np.stack([cv2.boxFilter(each, cv2.CV_16S, box, normalize=False) for each in planes])
        block = (uint16(0),) + (uint16(1),) * (2 * self.cell // STRIDE)
        counts = pool(_pattern_counts(sums, self.tolerance * self.box**2)[:PATTERNS], block, block)
        return _square_roots(counts.ravel(), f32(UNIT / (2 * self.cell))).reshape(counts.shape)


@kernel
def _pattern_counts(sums: np.ndarray, tolerance: int) -> np.ndarray:
    """(patterns + 1, rows, columns) counts over 4x4 pixels, from pixel (2, 2) on."""
    height, width = sums.shape[1] - 4, sums.shape[2] - 4
    counts = np.zeros((PATTERNS + 1, height // STRIDE, width // STRIDE), uint16)
    codes, strongest = np.empty(width, uint8), np.empty(width, int16)
    patterns, contrasts = np.empty(width, uint8), np.empty(width, int16)
    for y in range(height):
        strongest[:] = -1
        for plane in range(len(sums)):
            _row_patterns(sums[plane], y + 2, int16(tolerance), patterns, contrasts)
            for x in range(width):
                old, new = codes[x], patterns[x]
                codes[x] = new if contrasts[x] > strongest[x] else old
                strongest[x] = max(contrasts[x], strongest[x])
        row = uint64(y // STRIDE)
        for x in range(uint64(width)):
            counts[_BIN[codes[x]], row, x // uint64(STRIDE)] += 1
    return counts


@kernel
def _row_patterns(
    plane: np.ndarray, y: int, tolerance: int16, patterns: np.ndarray, contrasts: np.ndarray
) -> None:
    """A neighbour at a time, so that the loop vectorises."""
    patterns[:], contrasts[:] = 0, 0
    centres = plane[y, 2:]
    for bit, (down, across) in enumerate(NEIGHBOURS):
        neighbours, mask = plane[y + REACH * down, 2 + REACH * across :], uint8(1 << bit)
        for x in range(len(patterns)):
            rise = int16(neighbours[x] - centres[x])
            patterns[x] |= mask if rise > tolerance else uint8(0)
            contrasts[x] += abs(rise)


@kernel
def _square_roots(counts: np.ndarray, gain: f32) -> np.ndarray:
    levels = np.empty(len(counts), uint8)
    for i in range(len(counts)):
        levels[i] = min(np.int32(np.sqrt(f32(counts[i])) * gain + f32(0.5)), np.int32(255))
    return levels
