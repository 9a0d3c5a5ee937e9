"""Euclidean distances between rows, on any device. Between rows of bytes they are exact."""

import numpy as np

from pedlab.core.errors import PedlabError
from pedlab.native.aligned import aligned_zeros
from pedlab.native.byte_lanes import TILE, TILE_DEPTH, tile_products
from pedlab.native.devices import CPU, Array, Device, chosen_device
from pedlab.native.jit import kernel

_BAND = 64  # rows that stay in the cache while all the others pass by


class Rows:
    """A matrix made ready for distances: bytes as int16 on the CPU, all else as float64."""

    def __init__(self, X: np.ndarray, device: Device = CPU) -> None:
        self._xp, self._count = device.xp, len(X)
        self._whole = device is CPU and X.dtype == np.uint8
        if self._whole:
            self._values = _padded(X)
            self._squares = _squares(self._values)[: len(X)]
        else:
            self._values = self._xp.astype(self._xp.asarray(X), self._xp.float64)
            self._squares = self._xp.sum(self._values * self._values, axis=1)

    def squared_distances(self, others: "Rows") -> Array:
        """(own rows, their rows) float64."""
        if self._whole:
            products = _products(self._values, others._values)[: self._count, : others._count]
        else:
            products = self._values @ others._values.T
        distances = -2.0 * products
        distances += self._squares[:, None]
        distances += others._squares
        return distances


def nearest(
    X: np.ndarray, queries: np.ndarray, references: np.ndarray, within: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """For each row in `queries`, the nearest other row in `references` and its squared distance.

    The first wins a tie. Only distances under `within` count, and a query without one gets row -1.
    """
    device = chosen_device()
    xp, side = device.xp, device.block
    rows = np.full(len(queries), -1)
    least = np.full(len(queries), np.inf) if within is None else within.astype(float)
    # Products of floats far from zero would lose their differences.
    origin = 0 if X.dtype == np.uint8 else X[0].astype(float)
    for start in range(0, len(queries), side):
        part = slice(start, min(start + side, len(queries)))
        asking = Rows(X[queries[part]] - origin, device)
        for first in range(0, len(references), side):
            block = references[first : first + side]
            distances = asking.squared_distances(Rows(X[block] - origin, device))
            distances[xp.asarray(queries[part, None]) == xp.asarray(block)] = np.inf
            best = device.to_numpy(xp.min(distances, axis=1))
            found = block[device.to_numpy(xp.argmin(distances, axis=1))]
            rows[part] = np.where(best < least[part], found, rows[part])
            least[part] = np.minimum(best, least[part])
    return rows, least


def _padded(X: np.ndarray) -> np.ndarray:
    """With zeros up to whole tiles."""
    if not 0 < X.shape[1] * 255**2 <= np.iinfo(np.int32).max:
        raise PedlabError(f"distances between bytes take 1 to 33,025 features, not {X.shape[1]}")
    rows, length = -(-len(X) // TILE) * TILE, -(-X.shape[1] // TILE_DEPTH) * TILE_DEPTH
    values = aligned_zeros(rows * length, np.int16).reshape(rows, length)
    values[: len(X), : X.shape[1]] = X
    return values


@kernel
def _squares(values: np.ndarray) -> np.ndarray:
    squares = np.empty(len(values))
    for row in range(len(values)):
        total = np.int32(0)
        for k in range(values.shape[1]):
            total = np.int32(total + np.int32(values[row, k]) * np.int32(values[row, k]))
        squares[row] = total
    return squares


@kernel
def _products(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """A @ B.T. BLAS has no integers, and its float32 takes several times as long."""
    products, tile = np.empty((len(A), len(B)), np.int32), np.empty((TILE, TILE), np.int32)
    for first in range(0, len(A), _BAND):
        for j in range(0, len(B), TILE):
            for i in range(first, min(first + _BAND, len(A)), TILE):
                tile_products(A[i], B[j], A.shape[1], tile)
                for down in range(TILE):
                    for across in range(TILE):
                        products[i + down, j + across] = tile[down, across]
    return products
