"""A window's descriptor, too rich to compute everywhere: HOG, LBP and contrasts of channels."""

from dataclasses import dataclass

import cv2
import numpy as np

from pedlab.core.errors import PedlabError
from pedlab.features.acf import Acf
from pedlab.features.blocks import Blocks
from pedlab.features.channels import aggregate_channels
from pedlab.features.contrasts import Contrasts
from pedlab.features.window import STRIDE, flat_offsets
from pedlab.parts import Part

_MARGIN = 2 * STRIDE  # pixels round a window that its features see
_ABREAST = 8  # patches described as one image: few enough to stay in cache


@dataclass(frozen=True, eq=False)
class CloseUp(Part):
    """Describes single windows, each cut from the image at its own scale."""

    channels: Acf
    contrasts: Contrasts
    blocks: tuple[Blocks, ...]
    """They come first in a descriptor. Their windows are centred, to the nearest cell."""

    def check(self) -> None:
        window = self.channels.window
        cells = window.height // STRIDE, window.width // STRIDE
        too_large = any(b.height > window.height or b.width > window.width for b in self.blocks)
        if too_large or (self.contrasts.rows, self.contrasts.columns) != cells:
            raise PedlabError(f"contrasts and blocks must fit in {window}")

    @property
    def length(self) -> int:
        return sum(part.layout.shape[1] for part in self.blocks) + len(self.contrasts.pairs)

    def describe(self, patches: list[np.ndarray]) -> np.ndarray:
        """(patches, length) uint8, of patches as a pyramid of the channels cuts them."""
        spare = self.channels.context - _MARGIN
        descriptors = np.empty((len(patches), self.length), np.uint8)
        for first in range(0, len(patches), _ABREAST):
            few = [patch[spare:-spare, spare:-spare] for patch in patches[first : first + _ABREAST]]
            np.concatenate(self._parts(few), axis=1, out=descriptors[first : first + _ABREAST])
        return descriptors

    def _parts(self, patches: list[np.ndarray]) -> list[np.ndarray]:
        strip = cv2.hconcat(patches)
        strip.flags.writeable = False  # as a pyramid's pixels are, so that kernels compile once
        height, width = (side // STRIDE for side in patches[0].shape[:2])
        lefts, margin = np.arange(len(patches)) * width, _MARGIN // STRIDE
        parts = []
        for part in self.blocks:
            maps = part.maps(strip, 1.0, (0, 0))
            row, column = (height - part.height // STRIDE) // 2, (width - part.width // STRIDE) // 2
            starts = row * maps.shape[2] + column + lefts
            parts.append(maps.take(starts[:, None] + flat_offsets(part, maps)))
        return [*parts, self.contrasts.describe(aggregate_channels(strip), margin, lefts + margin)]
