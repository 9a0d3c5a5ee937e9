"""Two cheap measures of a window, by which FairTrain drops most of them unseen."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy import float32 as f32
from numpy import uint64

from pedlab.core.boxes import ASPECT
from pedlab.features.blocks import Blocks, pool
from pedlab.features.gradient import average_across
from pedlab.features.window import STRIDE
from pedlab.native.jit import kernel


@dataclass(frozen=True)
class Edges(Blocks):
    """Edgeness: the share of the gradient in the person's box that lies on vertical edges.

    Symmetry: how much of those edges' left-to-right profile its mirror image shares.
    """

    CHANNELS = 2

    @cached_property
    def layout(self) -> np.ndarray:
        return np.array([[0, 1], [0, 0], [0, 0]], np.int32)

    def _bordered_maps(self, pixels: np.ndarray) -> np.ndarray:
        grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
        top = max(0, round((self.height - self.person_height) / 2 / STRIDE))
        left = max(0, round((self.width - ASPECT * self.person_height) / 2 / STRIDE))
        rows, columns = self.height // STRIDE - 2 * top, self.width // STRIDE - 2 * left
        down = np.array([0] * (1 + top) + [1 / rows] * rows, f32)
        profiles = pool(_differences(grey), down, np.ones(1, f32))
        return _measure(profiles, 1 + left, columns)


@kernel
def _differences(grey: np.ndarray) -> np.ndarray:
    """Mean absolute central differences, across and down, over 4x4 pixels from (2, 2) on."""
    height, width = grey.shape[0] - 4, grey.shape[1] - 4
    cells = np.empty((2, height // STRIDE, width // STRIDE), f32)
    sums = np.empty((2, width), f32)
    for row in range(height // STRIDE):
        for x in range(width):
            across = down = f32(0)
            for k in range(STRIDE):
                y = STRIDE * row + k + 2
                across += abs(f32(grey[y, x + 3]) - f32(grey[y, x + 1]))
                down += abs(f32(grey[y + 1, x + 2]) - f32(grey[y - 1, x + 2]))
            sums[0, x], sums[1, x] = across, down
        average_across(sums, cells, row)
    return cells


@kernel
def _measure(profiles: np.ndarray, first: int, columns: int) -> np.ndarray:
    across, down = profiles[0].ravel(), profiles[1].ravel()
    count = uint64(max(len(across) - first - columns, 0))
    sums = np.zeros((3, count), f32)
    for k in range(columns):
        here, mirrored = uint64(first + k), uint64(first + columns - 1 - k)
        for i in range(count):
            a, b = across[i + here], across[i + mirrored]
            sums[0, i] += a
            sums[1, i] += a + down[i + here] + f32(1)  # a grey level more, so flat means no edge
            sums[2, i] += a if a < b else b
    maps = np.zeros((2, len(across)), np.uint8)
    for i in range(count):
        maps[0, i] = np.int32(f32(255) * sums[0, i] / sums[1, i])
        maps[1, i] = np.int32(f32(255) * sums[2, i] / (sums[0, i] + f32(1e-6)))
    return maps.reshape(profiles.shape)
