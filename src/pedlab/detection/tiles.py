"""All levels of a pyramid, cut into equal tiles for correlation by FFT.

Each level is cut into upright strips. The strips are joined end to end in one ribbon, which is
cut into tiles, so that small levels waste little. Strips, and tiles, overlap by a window.
"""

from collections.abc import Sequence

import numpy as np
import scipy.fft

from pedlab.core.errors import PedlabError

TILE = 128, 64
HALF = TILE[0], TILE[1] // 2 + 1
"""The shape of a real tile's spectrum, whose other frequencies mirror these."""


class Tiling:
    """The tiles of one pyramid, and the way back from them to its levels."""

    def __init__(self, levels: Sequence[np.ndarray], window: tuple[int, int]) -> None:
        """Levels are (channels, rows, columns) maps, and `window` is in their cells."""
        self.valid = TILE[0] - window[0] + 1, TILE[1] - window[1] + 1
        """The windows that lie wholly within a tile."""
        if min(self.valid) < 1:
            raise PedlabError(f"a window of {window} cells does not fit a tile of {TILE}")
        self._grids = [np.subtract(maps.shape[1:], window) + 1 for maps in levels]
        self._strips, end = [], 0
        for level, (maps, grid) in enumerate(zip(levels, self._grids, strict=True)):
            for left in range(0, grid[1], self.valid[1]):
                self._strips.append((level, left, end))
                end += maps.shape[1]
        count = (end - window[0]) // self.valid[0] + 1
        ribbon = np.zeros((len(levels[0]), count * self.valid[0] + window[0], TILE[1]), np.uint8)
        widths = np.zeros(count * self.valid[0], int)
        for level, left, top in self._strips:
            rows, columns = self._grids[level]
            widths[top : top + rows] = min(columns - left, self.valid[1])
            strip = levels[level][:, :, left : left + TILE[1]]
            ribbon[:, top : top + strip.shape[1], : strip.shape[2]] = strip
        tops = np.arange(count) * self.valid[0]
        self.tiles = np.stack([ribbon[:, top : top + TILE[0]] for top in tops])
        """(tiles, channels, *TILE) uint8"""
        self.widths = np.pad(widths.reshape(count, -1), ((0, 0), (0, window[0] - 1)))
        """(tiles, rows): how many windows of a level start in each row, from its left."""

    def untile(self, values: np.ndarray) -> list[np.ndarray]:
        """From a value at each corner in each tile to a (rows, columns) grid for each level."""
        ribbon = np.concatenate(values[:, : self.valid[0], : self.valid[1]])
        grids = [np.empty(grid) for grid in self._grids]
        for level, left, top in self._strips:
            part = grids[level][:, left : left + self.valid[1]]
            part[:] = ribbon[top : top + part.shape[0], : part.shape[1]]
        return grids


def filter_spectra(filters: np.ndarray) -> np.ndarray:
    """(..., *HALF): what to multiply a tile's spectrum by, to correlate it with these filters."""
    return scipy.fft.rfft2(filters, TILE).conj()
