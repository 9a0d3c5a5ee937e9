"""Differences between the means of two rectangles of channel cells.

They hold what filtered channels do (Zhang et al. 2015), and also compare distant places, such as a
body with the background beside it (Cao et al. 2016).
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np
from numpy import float32 as f32
from numpy import uint64

from pedlab.core.errors import PedlabError
from pedlab.features.channels import CHANNELS, COLOURS
from pedlab.native.jit import kernel
from pedlab.parts import Count, NonEmpty, Part, Shaped

_LEVELS = np.array([690, 860, 1130] + [150] * (CHANNELS - COLOURS), f32)  # to a channel's unit
_ZERO_ALONE = np.array([0, -240, -490] + [0] * (CHANNELS - COLOURS), f32)
_ZERO_PAIRED = 128


@dataclass(frozen=True, eq=False)
class Contrasts(Part):
    """Pairs of rectangles in a window of `rows` by `columns` cells."""

    rows: Count
    columns: Count
    pairs: Annotated[np.ndarray, Shaped(np.int16, ("contrasts", 2, 5)), NonEmpty()]
    """Each rectangle's channel, row, column, height, width. The second may be empty."""

    def check(self) -> None:
        pairs = self.pairs
        ends = pairs[..., 1:3].astype(int) + pairs[..., 3:]
        inside = (ends <= (self.rows, self.columns)).all() and pairs[..., 0].max() < CHANNELS
        if pairs.min() < 0 or not inside:
            raise PedlabError("a rectangle lies outside its window")

    def describe(self, cells: np.ndarray, top: int, lefts: np.ndarray) -> np.ndarray:
        """(windows, contrasts) uint8, for windows side by side in `aggregate_channels` cells."""
        return _contrast(cells, top, lefts, self.rows, self.columns, *self._addresses)

    @cached_property
    def _addresses(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        channel, row, column, height, width = self.pairs.astype(int).transpose(2, 0, 1)
        start = (channel * (self.rows + 1) + row) * (self.columns + 1) + column
        down, area = height * (self.columns + 1), height * width
        corners = np.stack([start, start + width, start + down, start + down + width], axis=2)
        gains = _LEVELS[channel] / np.maximum(area, 1)
        zeros = np.where(area[:, 1] > 0, _ZERO_PAIRED, _ZERO_ALONE[channel[:, 0]])
        return corners.astype(np.uint32), gains.astype(f32), zeros.astype(f32)


@kernel
def _contrast(
    cells: np.ndarray,
    top: int,
    lefts: np.ndarray,
    rows: int,
    columns: int,
    corners: np.ndarray,
    gains: np.ndarray,
    zeros: np.ndarray,
) -> np.ndarray:
    levels = np.empty((len(lefts), len(zeros)), np.uint8)
    sums = np.zeros((CHANNELS, rows + 1, columns + 1), f32)
    flat = sums.ravel()
    for window, left in enumerate(lefts):
        for c in range(CHANNELS):
            for y in range(rows):
                along = f32(0)
                for x in range(uint64(columns)):
                    along += cells[c, uint64(top + y), uint64(left) + x]
                    sums[c, y + 1, x + uint64(1)] = sums[c, y, x + uint64(1)] + along
        for i in range(len(zeros)):
            level = zeros[i]
            for side, sign in ((0, f32(1)), (1, f32(-1))):
                upper = flat[corners[i, side, 1]] - flat[corners[i, side, 0]]
                lower = flat[corners[i, side, 3]] - flat[corners[i, side, 2]]
                level += sign * gains[i, side] * (lower - upper)
            levels[window, i] = min(max(np.int32(level), np.int32(0)), np.int32(255))
    return levels
