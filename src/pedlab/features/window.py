"""What the scan and the samplers need to know about any kind of feature."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Protocol

import numpy as np

from pedlab.core.boxes import ASPECT
from pedlab.parts import Part, Range

STRIDE = 4
"""Pixels between neighbouring windows, and so between the entries of a feature map."""

Side = Annotated[int, Range(at_least=16, at_most=1024, a_multiple_of=STRIDE)]
PersonHeight = Annotated[int, Range(at_least=32, at_most=1024)]
Overhang = Annotated[int, Range(at_least=0, at_most=16, a_multiple_of=STRIDE)]


@dataclass(frozen=True)
class Window(Part):
    """A window's size in pixels, and the height of the person at its centre."""

    height: Side
    width: Side
    person_height: PersonHeight
    overhang: Overhang = 0
    """Pixels by which the person may reach past the image, whose border is replicated for it."""

    @cached_property
    def padding(self) -> tuple[int, int]:
        """Rows and columns added round a feature map, so that a person may touch the border."""
        above = (self.height - self.person_height) / 2
        beside = (self.width - ASPECT * self.person_height) / 2
        return max(0, int(np.ceil(above / STRIDE))), max(0, int(np.ceil(beside / STRIDE)))


class Features(Protocol):
    """A window's descriptor is a fixed pattern of entries in uint8 maps of the whole image."""

    @property
    def window(self) -> Window: ...

    @property
    def layout(self) -> np.ndarray:
        """(3, features): the channel, row and column of each feature, from the window's corner."""

    @property
    def centre_rows(self) -> np.ndarray:
        """How many pixels below the window's top each feature looks."""

    @property
    def context(self) -> int:
        """Pixels beyond a window that affect its features; a multiple of the stride."""

    def computed_scale(self, scale: float) -> float:
        """The scale of the pixels from which the maps at `scale` are made."""

    def cells(self, image: np.ndarray) -> np.ndarray:
        """The work on pixels, which nearby scales share."""

    def maps(self, cells: np.ndarray, ratio: float, padding: tuple[int, int]) -> np.ndarray:
        """(channels, rows, columns) uint8, for the image behind `cells` enlarged by `ratio`."""


def flat_offsets(features: Features, maps: np.ndarray) -> np.ndarray:
    """Where each feature lies in the flattened maps, from the window's corner."""
    channel, row, column = features.layout
    return (channel * maps.shape[1] + row) * maps.shape[2] + column
