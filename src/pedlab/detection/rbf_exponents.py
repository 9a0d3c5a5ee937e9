"""A radial basis function's exponent at every window, as a correlation.

-|x - z|^2 = 2 x.z - |x|^2 - |z|^2, and only the first and last parts depend on the centre z.
"""

from math import log

import numpy as np

from pedlab.detection.tiles import filter_spectra
from pedlab.learners.latent import RbfExpansion


class Exponents:
    """In base 2, and of a window's values less `level`."""

    def __init__(self, expansion: RbfExpansion, shape: tuple[int, int, int]) -> None:
        mean, scale = (
            values.reshape(shape).astype(float)
            for values in (expansion.standardiser.mean, expansion.standardiser.scale)
        )
        self._rate = scale**2 / (2 * log(2) * expansion.length**2)
        # With the windows' mean taken out of both factors, float32 loses little to cancellation.
        self.level = mean.mean(axis=(1, 2), keepdims=True)
        self._mean = mean - self.level
        self.of_squares = filter_spectra(-self._rate)
        self.of_values = filter_spectra(2 * self._rate * self._mean)
        """The spectra of the filters that all terms share."""

    def own_terms(self, centres: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A filter and a constant for each of (..., channels, rows, columns) centres."""
        z = centres - self.level
        return 2 * self._rate * (z - self._mean), -(self._rate * z**2).sum(axis=(-3, -2, -1))
