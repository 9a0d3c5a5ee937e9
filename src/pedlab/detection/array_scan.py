"""A sum of radial basis functions at every window, in the array API and so on any device."""

from math import log

import numpy as np

from pedlab.detection.rbf_exponents import Exponents
from pedlab.detection.tiles import HALF, TILE, Tiling
from pedlab.learners.latent import RbfExpansion
from pedlab.native.devices import Array, Device

_TILES = 4


class ArrayScan:
    """Holds each term's spectrum on the device, which takes 340 kB."""

    def __init__(
        self, expansion: RbfExpansion, shape: tuple[int, int, int], device: Device
    ) -> None:
        self._device, self._bias = device, expansion.bias
        self._exponents = Exponents(expansion, shape, device)
        centres, step = expansion.centres.reshape(-1, *shape), device.block // 8
        self._blocks = [
            self._block(centres[at : at + step], expansion.weights[at : at + step])
            for at in range(0, len(centres), step)
        ]

    def _block(self, centres: np.ndarray, weights: np.ndarray) -> tuple[Array, Array, Array]:
        """Spectra as (frequencies, channels, terms), constants and weights."""
        xp = self._device.xp
        filters, constants = (
            xp.asarray((log(2) * each).astype("f")) for each in self._exponents.own_terms(centres)
        )
        spectra = xp.conj(xp.fft.rfftn(filters, s=TILE, axes=(2, 3)))
        by_frequency = xp.reshape(xp.permute_dims(spectra, (2, 3, 1, 0)), (-1,))  # a dense copy
        by_frequency = xp.reshape(by_frequency, (-1, centres.shape[1], len(centres)))
        return by_frequency, constants[:, None, None], xp.asarray(weights)

    def __call__(self, tiling: Tiling) -> np.ndarray:
        xp = self._device.xp
        tiles = xp.asarray(tiling.tiles)
        sums = [
            self._sum(tiles[at : min(at + _TILES, len(tiling.tiles)), ...], *tiling.valid)
            for at in range(0, len(tiling.tiles), _TILES)
        ]
        return self._device.to_numpy(xp.concat(sums)) + self._bias

    def _sum(self, tiles: Array, rows: int, columns: int) -> Array:
        xp, (count, channels) = self._device.xp, tiles.shape[:2]
        spectra, shared = self._exponents.of_tiles(tiles)
        shared = log(2) * shared[:, None, :rows, :columns]
        spectra = xp.reshape(spectra, (count, channels, -1))
        spectra = xp.permute_dims(spectra, (2, 0, 1))
        totals = xp.zeros((count, rows * columns), dtype=xp.float64)
        for filters, constants, weights in self._blocks:
            products = xp.permute_dims(spectra @ filters, (1, 2, 0))
            products = xp.reshape(products, (count, -1, *HALF))
            exponents = xp.fft.irfftn(products, s=TILE, axes=(2, 3), norm="forward")
            exponents = exponents[:, :, :rows, :columns] + constants
            exponents += shared
            basis = xp.astype(xp.exp(exponents), xp.float64)  # large terms cancel in their sum
            totals += weights @ xp.reshape(basis, (count, -1, rows * columns))
        return xp.reshape(totals, (count, rows, columns))
