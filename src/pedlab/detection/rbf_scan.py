"""A sum of radial basis functions at every window, in kernels tuned to a CPU's caches.

Each term's exponent comes from one inverse FFT a tile. Two terms share each transform, as its real
and imaginary parts.
"""

from math import factorial, log, prod

import cv2
import numpy as np
import scipy.fft
from numpy import float32, int32, uint64

from pedlab.detection.rbf_exponents import Exponents
from pedlab.detection.tiles import TILE, Tiling, filter_spectra
from pedlab.features.channels import CHANNELS
from pedlab.learners.latent import RbfExpansion
from pedlab.native.jit import kernel

_CELLS = TILE[0] * TILE[1]
# So many tiles meet so many pairs of terms, a run of frequencies at a time, within the caches.
_TILES, _PAIRS, _RUN = 14, 8, 128
_POWER_OF_TWO = tuple(float32(log(2) ** n / factorial(n)) for n in range(7, -1, -1))


class RbfScan:
    """Holds each term's spectrum, which takes 330 kB."""

    def __init__(self, expansion: RbfExpansion, shape: tuple[int, int, int]) -> None:
        self._exponents, self._bias = Exponents(expansion, shape), expansion.bias
        spare = -len(expansion.weights) % (2 * _PAIRS)
        centres = np.pad(expansion.centres, ((0, spare), (0, 0))).reshape(-1, _PAIRS, 2, *shape)
        self._weights = np.pad(expansion.weights, (0, spare)).reshape(-1, _PAIRS, 2)
        self._constants = np.empty(self._weights.shape, float32)
        self._spectra = _aligned(len(centres), _CELLS // _RUN, _PAIRS, CHANNELS, 2, _RUN)
        for block, windows in enumerate(centres):
            filters, self._constants[block] = self._exponents.own_terms(windows)
            paired = (filters[:, 0] + 1j * filters[:, 1]).astype(np.complex64)
            self._spectra[block] = _in_runs(filter_spectra(paired))

    def __call__(self, tiling: Tiling) -> np.ndarray:
        groups = np.array_split(tiling.tiles, -(-len(tiling.tiles) // _TILES))
        return np.concatenate([self._sum(tiles, tiling.valid[0]) for tiles in groups]) + self._bias

    def _sum(self, tiles: np.ndarray, rows: int) -> np.ndarray:
        values = tiles - self._exponents.level
        spectra, of_squares = (scipy.fft.fft2(each, norm="forward") for each in (values, values**2))
        shared = spectra * self._exponents.of_values + of_squares * self._exponents.of_squares
        runs = _in_runs(np.concatenate([spectra, (1 + 1j) * shared.sum(axis=1)[:, None]], axis=1))
        exponents = _aligned(len(tiles), _PAIRS, *TILE, 2)
        flat = exponents.reshape(len(tiles), _PAIRS, -1)
        totals = np.zeros((len(tiles), rows * TILE[1]))
        for block, weights in enumerate(self._weights):
            _multiply(runs, self._spectra[block], flat)
            flat[:, :, :2] += self._constants[block]
            for plane in exponents.reshape(-1, *TILE, 2):
                cv2.dft(plane, plane, cv2.DFT_INVERSE)  # several times faster than SciPy's
            _add_terms(flat, weights, totals)
        return totals.reshape(len(tiles), rows, TILE[1])


def _in_runs(spectra: np.ndarray) -> np.ndarray:
    """From complex (n, channels, *TILE) to (runs, n, channels, real or imaginary, frequencies)."""
    runs = spectra.reshape(*spectra.shape[:2], -1, _RUN).transpose(2, 0, 1, 3)
    planar = _aligned(*runs.shape[:3], 2, _RUN)
    planar[:, :, :, 0], planar[:, :, :, 1] = runs.real, runs.imag
    return planar


def _aligned(*shape: int) -> np.ndarray:
    """Empty float32 that starts on a cache line. NumPy's may not, and then each load spans two."""
    memory = np.empty(prod(shape) + 16, float32)
    return memory[-memory.ctypes.data % 64 // 4 :][: prod(shape)].reshape(shape)


@kernel
def _multiply(tiles: np.ndarray, pairs: np.ndarray, out: np.ndarray) -> None:
    """Sum the products over channels. A tile's extra channel holds what all terms share."""
    x, z, products = tiles.ravel(), pairs.ravel(), out.ravel()
    runs, count = tiles.shape[:2]
    run_length = uint64(_RUN)  # unsigned flat indices let the loop over frequencies vectorise
    for run in range(runs):
        for tile in range(count):
            for pair in range(_PAIRS):
                of_tile = uint64((run * count + tile) * (CHANNELS + 1) * 2 * _RUN)
                of_pair = uint64((run * _PAIRS + pair) * CHANNELS * 2 * _RUN)
                to = uint64(((tile * _PAIRS + pair) * runs + run) * 2 * _RUN)
                for f in range(uint64(tiles.shape[4])):
                    shared = of_tile + f + uint64(CHANNELS * 2 * _RUN)
                    real, imaginary = x[shared], x[shared + run_length]
                    for channel in range(CHANNELS):
                        at = f + uint64(channel * 2 * _RUN)
                        a, b = x[of_tile + at], x[of_tile + at + run_length]
                        c, d = z[of_pair + at], z[of_pair + at + run_length]
                        real += a * c - b * d
                        imaginary += a * d + b * c
                    products[to + f + f], products[to + f + f + uint64(1)] = real, imaginary


@kernel
def _add_terms(exponents: np.ndarray, weights: np.ndarray, totals: np.ndarray) -> None:
    for tile in range(len(totals)):
        total = totals[tile]
        for pair in range(_PAIRS):
            both, first, second = exponents[tile, pair], weights[pair, 0], weights[pair, 1]
            for i in range(2 * len(total)):
                both[i] = _exp2(both[i])
            for i in range(uint64(len(total))):
                total[i] += first * both[i + i] + second * both[i + i + uint64(1)]


@kernel
def _exp2(exponent: float32) -> float32:
    """To float32's precision. Unlike the C library's, it vectorises."""
    exponent = max(exponent, float32(-100))
    whole = np.floor(exponent + float32(0.5))
    power = float32(0)
    for coefficient in _POWER_OF_TWO:
        power = power * (exponent - whole) + coefficient
    return power * int32((int32(whole) + 127) << 23).view(float32)
