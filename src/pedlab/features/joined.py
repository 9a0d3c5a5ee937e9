"""Several descriptors of one window, end to end."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np

from pedlab.core.errors import PedlabError
from pedlab.features.acf import Acf
from pedlab.features.blocks import Blocks
from pedlab.features.plugin import PluginFeatures
from pedlab.features.window import Window
from pedlab.parts import NonEmpty, Part


@dataclass(frozen=True)
class Joined(Part):
    """Features of one window. Each is computed from pixels at every scale."""

    parts: Annotated[tuple[Blocks | Acf | PluginFeatures, ...], NonEmpty()]

    def check(self) -> None:
        if len({part.window for part in self.parts}) != 1:
            raise PedlabError("joined features must have the same window")

    @property
    def window(self) -> Window:
        return self.parts[0].window

    @property
    def context(self) -> int:
        return max(part.context for part in self.parts)

    @cached_property
    def layout(self) -> np.ndarray:
        layouts, channels = [], 0
        for part in self.parts:
            layouts.append(part.layout + np.array([[channels], [0], [0]], np.int32))
            channels += part.layout[0].max() + 1
        return np.hstack(layouts)

    @property
    def centre_rows(self) -> np.ndarray:
        return np.concatenate([part.centre_rows for part in self.parts])

    def computed_scale(self, scale: float) -> float:
        return scale

    def cells(self, image: np.ndarray) -> np.ndarray:
        return image

    def maps(self, cells: np.ndarray, ratio: float, padding: tuple[int, int]) -> np.ndarray:
        return np.concatenate([part.maps(part.cells(cells), ratio, padding) for part in self.parts])
