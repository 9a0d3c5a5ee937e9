"""A sum of radial basis functions at every window, in kernels tuned to a CPU's caches.

Sixteen terms at a time, one in each lane, are correlated with each tile by FFT: first down the
columns, then along the rows. Their spectra are made afresh, a column at a time, which is quicker
than to read them from memory.
"""

import numpy as np
from numpy import float32, uint64

from pedlab.detection.rbf_exponents import Exponents
from pedlab.detection.tiles import HALF, TILE, Tiling
from pedlab.features.channels import CHANNELS
from pedlab.learners.latent import RbfExpansion
from pedlab.native.aligned import aligned_zeros
from pedlab.native.fft import (
    LONGEST,
    POINT,
    TURNS,
    get,
    inverse_fft,
    places,
    plus_and_minus_i_times,
    plus_times,
    put,
    spread,
)
from pedlab.native.jit import kernel
from pedlab.native.lane_math import dot, exp2, plus_product, subtract
from pedlab.native.lanes import LANES, add, load, splat

_ROWS, _COLUMNS = TILE
_FREQUENCIES = HALF[1]
_ROW_PLACES, _COLUMN_PLACES = places(_ROWS), places(_COLUMNS)
_PITCH = _ROWS + 1  # or like points of two columns would compete for a place in the cache
_TILES = 12  # that share each making of the spectra, and whose exponents stay in the cache


class RbfScan:
    """Gives (tiles, *TILE) sums, of which those within a tiling's `widths` are meant."""

    def __init__(self, expansion: RbfExpansion, shape: tuple[int, int, int]) -> None:
        self._exponents, self._bias = Exponents(expansion, shape), expansion.bias
        spare = -len(expansion.weights) % LANES
        centres = np.pad(expansion.centres, ((0, spare), (0, 0))).reshape(-1, LANES, *shape)
        self._weights = np.pad(expansion.weights, (0, spare)).reshape(-1, LANES)
        self._constants = np.empty(self._weights.shape, float32)
        self._filters = aligned_zeros(centres.size, float32).reshape(-1, *shape, LANES)
        for block, windows in enumerate(centres):
            filters, self._constants[block] = self._exponents.own_terms(windows)
            self._filters[block] = np.moveaxis(filters, 0, -1)

    def __call__(self, tiling: Tiling) -> np.ndarray:
        totals = np.full(tiling.tiles[:, 0].shape, self._bias)
        groups = -(-len(totals) // _TILES)
        parts = (np.array_split(each, groups) for each in (tiling.tiles, tiling.widths, totals))
        for tiles, widths, sums in zip(*parts, strict=True):
            spectra, shared = self._exponents.of_tiles(tiles)
            spectra = np.ascontiguousarray(spectra.transpose(3, 0, 2, 1))
            exponents = aligned_zeros(len(tiles) * _PITCH * _FREQUENCIES * POINT, float32)
            for filters, constants, weights in zip(
                self._filters, self._constants, self._weights, strict=True
            ):
                _down_columns(filters, spectra, exponents)
                _along_rows(exponents, widths, shared, constants, weights, sums)
        return totals


@kernel
def _down_columns(filters: np.ndarray, spectra: np.ndarray, exponents: np.ndarray) -> None:
    """Multiply by (across, tiles, down, channels) spectra, and transform back down each column.

    `exponents` gets (tiles, across, `_PITCH`) points, with the rows in the transform's order.
    """
    own, zero = aligned_zeros(CHANNELS * _PITCH * POINT, float32), spread(np.complex64(0))
    for across in range(_FREQUENCIES):
        _filter_spectra(filters, across, own)
        for down in range(_ROWS):
            place = _ROW_PLACES[down]
            for tile in range(spectra.shape[1]):
                total = zero
                for channel in range(CHANNELS):
                    value = spread(spectra[across, tile, down, channel])
                    total = plus_times(total, value, get(own, channel * _PITCH + place))
                put(exponents, (tile * _FREQUENCIES + across) * _PITCH + down, total)
        for tile in range(spectra.shape[1]):
            inverse_fft(exponents, (tile * _FREQUENCIES + across) * _PITCH, _ROWS)


@kernel
def _filter_spectra(filters: np.ndarray, across: int, out: np.ndarray) -> None:
    """One column of each channel's, from (channels, rows, columns, lanes) filters."""
    _, rows, columns, _ = filters.shape
    zero = spread(np.complex64(0))
    for channel in range(CHANNELS):
        for row in range(rows):
            real, imaginary = zero
            for column in range(columns):
                value = load(filters, ((channel * rows + row) * columns + column) * LANES)
                cos, sin = spread(TURNS[uint64(across * column * (LONGEST // _COLUMNS) % LONGEST)])
                real, imaginary = (
                    plus_product(real, value, cos),
                    plus_product(imaginary, value, sin),
                )
            put(out, channel * _PITCH + row, (real, imaginary))
        for row in range(rows, _ROWS):
            put(out, channel * _PITCH + row, zero)
        inverse_fft(out, channel * _PITCH, _ROWS)


@kernel
def _along_rows(
    exponents: np.ndarray,
    widths: np.ndarray,
    shared: np.ndarray,
    constants: np.ndarray,
    weights: np.ndarray,
    totals: np.ndarray,
) -> None:
    """Add the terms to `totals`. Two real rows share a transform, as its two parts."""
    points, constant = aligned_zeros(_COLUMNS * POINT, float32), load(constants, 0)
    for tile in range(len(widths)):
        for top in range(0, _ROWS, 2):
            if not widths[tile, top] + widths[tile, top + 1]:
                continue
            for across in range(_FREQUENCIES):
                start = (tile * _FREQUENCIES + across) * _PITCH
                upper = get(exponents, start + _ROW_PLACES[top])
                lower = get(exponents, start + _ROW_PLACES[top + 1])
                point, (real, imaginary) = plus_and_minus_i_times(upper, lower)
                put(points, -across % _COLUMNS, (real, subtract(splat(float32(0)), imaginary)))
                put(points, across, point)
            inverse_fft(points, 0, _COLUMNS)
            for side in range(2):
                row = uint64(top + side)
                for column in range(uint64(widths[tile, row])):
                    own = load(points, _COLUMN_PLACES[column] * POINT + side * LANES)
                    exponent = add(add(own, constant), splat(shared[tile, row, column]))
                    totals[tile, row, column] += dot(exp2(exponent), weights)
