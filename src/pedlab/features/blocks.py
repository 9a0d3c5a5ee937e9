"""What HOG and LBP share: 11 x 5 blocks of 2 x 2 cells, computed from pixels at every scale."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, ClassVar

import cv2
import numpy as np
from numpy import uint64

from pedlab.core.errors import PedlabError
from pedlab.features.window import STRIDE, PersonHeight, Side, Window
from pedlab.native.jit import kernel
from pedlab.parts import Part, Range

BLOCKS = 11, 5
BORDER = STRIDE + 2
"""Pixels added on every side for filters to read: a row of map entries, and two more."""
Weights = tuple[np.number, ...]
"""A few. The compiler knows a tuple's length, and so keeps their sum in a register."""


@dataclass(frozen=True)
class Blocks(Part):
    """The blocks are spread evenly over the window, so its margin is free of the cell size."""

    height: Side = 120
    width: Side = 60
    person_height: PersonHeight = 100
    cell: Annotated[int, Range(at_least=STRIDE, a_multiple_of=STRIDE)] = 8

    CHANNELS: ClassVar[int]
    context = 2 * STRIDE

    def check(self) -> None:
        if 2 * self.cell > min(self.height, self.width):
            raise PedlabError(f"a block of two cells a side must fit the window: {self}")

    @cached_property
    def window(self) -> Window:
        return Window(self.height, self.width, self.person_height)

    @cached_property
    def layout(self) -> np.ndarray:
        rows, columns = (
            np.linspace(0, (side - 2 * self.cell) // STRIDE, count).round()
            for side, count in zip((self.height, self.width), BLOCKS, strict=True)
        )
        row, column, channel = np.meshgrid(rows, columns, range(self.CHANNELS), indexing="ij")
        return np.array([channel, row, column], np.int32).reshape(3, -1)

    @property
    def centre_rows(self) -> np.ndarray:
        return self.layout[1] * STRIDE + self.cell

    def computed_scale(self, scale: float) -> float:
        return scale

    def cells(self, image: np.ndarray) -> np.ndarray:
        return image

    def maps(self, cells: np.ndarray, ratio: float, padding: tuple[int, int]) -> np.ndarray:
        height, width = (side // STRIDE * STRIDE for side in cells.shape[:2])
        down, across = (entries * STRIDE + BORDER for entries in padding)
        pixels = cv2.copyMakeBorder(
            cells[:height, :width], down, down, across, across, cv2.BORDER_REPLICATE
        )
        return np.ascontiguousarray(self._bordered_maps(pixels)[:, :-2, :-2])

    def _bordered_maps(self, pixels: np.ndarray) -> np.ndarray:
        """Maps that start `BORDER` pixels in, and end with two spare rows and columns."""
        raise NotImplementedError


@kernel
def pool(planes: np.ndarray, down: Weights, across: Weights) -> np.ndarray:
    """Weighted sums of the entries from each one on, down and across. Edge entries are junk."""
    pooled = np.empty_like(planes)
    scratch = np.empty(planes[0].size, planes.dtype)
    for c in range(len(planes)):
        _add_shifted(planes[c].ravel(), down, planes.shape[2], scratch)
        _add_shifted(scratch, across, 1, pooled[c].ravel())
    return pooled


@kernel
def _add_shifted(values: np.ndarray, weights: Weights, step: int, out: np.ndarray) -> None:
    whole = max(len(out) - (len(weights) - 1) * step, 0)
    for i in range(whole):
        total = out.dtype.type(0)
        for k in range(len(weights)):
            total = out.dtype.type(total + weights[k] * values[uint64(i + k * step)])
        out[i] = total
    out[whole:] = 0
    for k, weight in enumerate(weights):
        for i in range(whole, len(out) - k * step):
            out[uint64(i)] += weight * values[uint64(i + k * step)]
