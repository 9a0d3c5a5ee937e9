"""Aggregate channel features: 32 x 16 cells of 10 channels, 5,120 values a window."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pedlab.features.channels import CELL, CHANNELS, COLOURS, ORIENTATIONS, aggregate_channels
from pedlab.features.resample import resample, to_fixed_point
from pedlab.features.window import Overhang, PersonHeight, Side, Window
from pedlab.parts import Part

# The span of each channel that its 256 levels cover. About 0.1% of cells fall outside it.
_LOWS = np.array([0.0, 0.13, 0.32, 0.0] + [0.0] * ORIENTATIONS, np.float32)
_HIGHS = np.array([0.371, 0.72, 0.77, 1.4] + [1.1] * ORIENTATIONS, np.float32)
# Gradients grow by this power of the scale, so nearby scales need not be computed from pixels.
_POWER_LAW = np.array([0.0] * COLOURS + [-0.116] * (1 + ORIENTATIONS))


@dataclass(frozen=True)
class Acf(Part):
    """Colour, gradient size and six orientations, summed over cells (Dollár et al. 2014).

    The fields are those of its `Window`.

    >>> Acf(height=64, width=32, person_height=50).layout.shape
    (3, 1280)
    """

    height: Side = 128
    width: Side = 64
    person_height: PersonHeight = 100
    overhang: Overhang = 0

    context = 16

    @cached_property
    def window(self) -> Window:
        return Window(self.height, self.width, self.person_height, self.overhang)

    @cached_property
    def layout(self) -> np.ndarray:
        shape = CHANNELS, self.window.height // CELL, self.window.width // CELL
        return np.indices(shape, np.int32).reshape(3, -1)

    @property
    def centre_rows(self) -> np.ndarray:
        return (self.layout[1] + 0.5) * CELL

    def computed_scale(self, scale: float) -> float:
        return 2.0 ** math.floor(math.log2(scale) + 0.51)  # halfway goes to the finer octave

    def cells(self, image: np.ndarray) -> np.ndarray:
        return to_fixed_point(aggregate_channels(image), _LOWS, _HIGHS)

    def crop(self, cells: np.ndarray, first: int, end: int) -> np.ndarray:
        return np.ascontiguousarray(cells[:, :, first:end])

    def maps(self, cells: np.ndarray, ratio: float, padding: tuple[int, int]) -> np.ndarray:
        return resample(cells, ratio, ratio**_POWER_LAW, COLOURS, padding)
