"""A user's own channels, aggregated over cells as ACF's are."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from pedlab.core.errors import PedlabError
from pedlab.features.window import STRIDE, PersonHeight, Side, Window
from pedlab.parts import Part
from pedlab.parts.plugins import instantiate


@dataclass(frozen=True)
class PluginFeatures(Part):
    """The class's `channels(image)` turns RGB bytes into (height, width, channels) in 0..1."""

    location: str
    options: str = "{}"
    height: Side = 128
    width: Side = 64
    person_height: PersonHeight = 100

    context = 4 * STRIDE

    @cached_property
    def window(self) -> Window:
        return Window(self.height, self.width, self.person_height)

    @cached_property
    def layout(self) -> np.ndarray:
        blank = np.zeros((self.window.height, self.window.width, 3), np.uint8)
        return np.indices(self.cells(blank).shape, np.int32).reshape(3, -1)

    @property
    def centre_rows(self) -> np.ndarray:
        return (self.layout[1] + 0.5) * STRIDE

    def computed_scale(self, scale: float) -> float:
        return scale

    def cells(self, image: np.ndarray) -> np.ndarray:
        values = np.atleast_3d(self._source.channels(image))
        if values.shape[:2] != image.shape[:2] or not (values.min() >= 0 and values.max() <= 1):
            raise PedlabError(f"{self.location} must give values in 0..1 for each pixel")
        rows, columns = (side // STRIDE for side in image.shape[:2])
        cells = values[: rows * STRIDE, : columns * STRIDE].reshape(
            rows, STRIDE, columns, STRIDE, -1
        )
        return np.rint(255 * cells.mean(axis=1).mean(axis=2)).astype(np.uint8).transpose(2, 0, 1)

    def maps(self, cells: np.ndarray, ratio: float, padding: tuple[int, int]) -> np.ndarray:
        padded = np.pad(cells, [(0, 0), (padding[0],) * 2, (padding[1],) * 2], mode="edge")
        return np.ascontiguousarray(padded)

    @cached_property
    def _source(self) -> Any:
        return instantiate(self.location, self.options, "channels")
