"""Two cheap measures of a window, by which FairTrain drops most of them unseen."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy import float32 as f32

from pedlab.core.boxes import ASPECT
from pedlab.features.blocks import Blocks
from pedlab.features.gradient import average_across
from pedlab.features.window import STRIDE
from pedlab.native.jit import kernel
from pedlab.native.lanes import LANES, add, load, minimum, splat, store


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
        differences = _differences(grey)
        across, down = (_means_down(each, 1 + top, rows) for each in differences)
        return _measure(across, down, 1 + left, columns).reshape(differences.shape)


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
def _means_down(plane: np.ndarray, first: int, rows: int) -> np.ndarray:
    """Over `rows` entries, from `first` below each. Flat, and with a vector's room at the end."""
    width = plane.shape[1]
    shares = np.zeros(plane.size + (first + rows) * width + LANES, f32)
    for i in range(plane.size):
        shares[i] = f32(1 / rows) * plane.flat[i]
    means = np.zeros(plane.size + LANES, f32)
    for i in range(0, plane.size, LANES):
        total = splat(f32(0))
        for row in range(first, first + rows):
            total = add(total, load(shares, i + row * width))
        store(means, i, total)
    return means


@kernel
def _measure(across: np.ndarray, down: np.ndarray, first: int, columns: int) -> np.ndarray:
    size = len(across) - LANES
    count, sums = max(size - first - columns, 0), np.empty((3, len(across)), f32)
    for i in range(0, count, LANES):
        vertical = total = shared = splat(f32(0))
        for k in range(columns):
            here, mirrored = i + first + k, i + first + columns - 1 - k
            edge = load(across, here)
            vertical = add(vertical, edge)
            # A grey level more, so that flat means no edge.
            total = add(total, add(add(edge, load(down, here)), splat(f32(1))))
            shared = add(shared, minimum(edge, load(across, mirrored)))
        store(sums[0], i, vertical)
        store(sums[1], i, total)
        store(sums[2], i, shared)
    maps = np.zeros((2, size), np.uint8)
    for i in range(count):
        maps[0, i] = np.int32(f32(255) * sums[0, i] / sums[1, i])
        maps[1, i] = np.int32(f32(255) * sums[2, i] / (sums[0, i] + f32(1e-6)))
    return maps
