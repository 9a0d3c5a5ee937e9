"""A radial basis function's exponent at every window, as a correlation.

-|x - z|^2 = 2 x.z - |x|^2 - |z|^2, and only the first and last parts depend on the centre z.
"""

from math import log

import numpy as np

from pedlab.detection.tiles import TILE, filter_spectra
from pedlab.learners.latent import RbfExpansion
from pedlab.native.devices import CPU, Array, Device


class Exponents:
    """In base 2, and of a window's values less each channel's mean."""

    def __init__(
        self, expansion: RbfExpansion, shape: tuple[int, int, int], device: Device = CPU
    ) -> None:
        mean, scale = (
            values.reshape(shape).astype(float)
            for values in (expansion.standardiser.mean, expansion.standardiser.scale)
        )
        self._rate = scale**2 / (2 * log(2) * expansion.length**2)
        # With the windows' mean taken out of both factors, float32 loses little to cancellation.
        self._level = mean.mean(axis=(1, 2), keepdims=True)
        self._mean = mean - self._level
        self._xp = device.xp
        shared = filter_spectra(2 * self._rate * self._mean), filter_spectra(-self._rate)
        self._of_values, self._of_squares = map(device.xp.asarray, shared)

    def of_tiles(self, tiles: Array) -> tuple[Array, Array]:
        """From (tiles, channels, *TILE) bytes on the device, their complex64 spectra.

        Also, as (tiles, *TILE) float32, the part of each window's exponent that all terms share.
        """
        xp = self._xp
        values = xp.astype(tiles, xp.float64) - xp.asarray(self._level)
        spectra, of_squares = (
            xp.fft.rfftn(each, axes=(2, 3), norm="forward") for each in (values, values**2)
        )
        shared = xp.sum(spectra * self._of_values + of_squares * self._of_squares, axis=1)
        shared = xp.fft.irfftn(shared, s=TILE, axes=(1, 2), norm="forward")
        return xp.astype(spectra, xp.complex64), xp.astype(shared, xp.float32)

    def own_terms(self, centres: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A filter and a constant for each of (..., channels, rows, columns) centres."""
        z = centres - self._level
        return 2 * self._rate * (z - self._mean), -(self._rate * z**2).sum(axis=(-3, -2, -1))
