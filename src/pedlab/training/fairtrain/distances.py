"""Exact Euclidean distances between rows of bytes, at the speed of float32 BLAS, on any device."""

import numpy as np

from pedlab.core.errors import PedlabError
from pedlab.learners.matrices import check_matrix
from pedlab.native.devices import Array, Device, chosen_device

# Sums of that many products of centred bytes are exact in float32, in whatever order.
_FEATURES_A_PASS = 512
_FAR = np.iinfo(np.int32).max


def squared_distances(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """(len(A), len(B)) int32."""
    check_matrix(B)
    device = chosen_device()
    return device.to_numpy(
        sum(_Centred(A[:, part], device).to(_Centred(B[:, part], device)) for part in _parts(A))
    )


def nearest(
    X: np.ndarray, queries: np.ndarray, references: np.ndarray, within: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """For each row in `queries`, the nearest other row in `references` and its squared distance.

    The first wins a tie. Only distances under `within` count, and a query without one gets row -1.
    A tight bound saves most of the work, because partial sums soon pass it.
    """
    parts, device = _parts(X), chosen_device()
    xp = device.xp
    rows = np.full(len(queries), -1)
    least = np.full(len(queries), _FAR, np.int32) if within is None else within.astype(np.int32)
    for first in range(0, len(references) if len(queries) else 0, device.block):
        block = references[first : first + device.block]
        others = [_Centred(X[block, part], device) for part in parts]
        for start in range(0, len(queries), device.block):
            hopeful = np.arange(start, min(start + device.block, len(queries)))
            # A row starts far from itself. It then gains only zeros, so this cannot overflow.
            itself = xp.asarray(queries[hopeful, None]) == xp.asarray(block)
            total = xp.astype(itself, xp.int32) * _FAR
            for part, other in zip(parts, others, strict=True):
                total += _Centred(X[queries[hopeful], part], device).to(other)
                closer = device.to_numpy(xp.min(total, axis=1)) < least[hopeful]
                if not closer.any():
                    break
                if not closer.all():
                    hopeful, total = hopeful[closer], total[xp.asarray(closer)]
            else:
                rows[hopeful] = block[device.to_numpy(xp.argmin(total, axis=1))]
                least[hopeful] = device.to_numpy(xp.min(total, axis=1))
    return rows, least


def _parts(X: np.ndarray) -> list[slice]:
    check_matrix(X)
    if X.shape[1] * 255**2 >= _FAR:
        raise PedlabError(f"distances over {X.shape[1]} features would overflow 32 bits")
    return [slice(at, at + _FEATURES_A_PASS) for at in range(0, X.shape[1], _FEATURES_A_PASS)]


class _Centred:
    """One pass of the features of some rows, on a device."""

    def __init__(self, rows: np.ndarray, device: Device) -> None:
        self._xp = xp = device.xp
        self._values = xp.astype(xp.asarray(rows), xp.float32)
        self._values -= 128
        squares = self._values[:, None, :] @ self._values[:, :, None]  # CuPy has no `vecdot`
        self._squares = xp.astype(squares[:, 0, 0], xp.int32)

    def to(self, others: "_Centred") -> Array:
        distances = self._xp.astype((-2 * self._values) @ others._values.T, self._xp.int32)
        distances += self._squares[:, None]
        distances += others._squares
        return distances
