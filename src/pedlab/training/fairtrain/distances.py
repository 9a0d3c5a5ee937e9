"""Exact Euclidean distances between rows of bytes, at the speed of float32 BLAS."""

import numpy as np

from pedlab.errors import PedlabError
from pedlab.learners.matrices import check_matrix

_FEATURES_A_PASS = 512  # sums of that many products of centred bytes are exact in float32
_ROWS_A_BLOCK = 1024
_FAR = np.iinfo(np.int32).max


def squared_distances(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """(len(A), len(B)) int32."""
    check_matrix(B)
    total = np.zeros((len(A), len(B)), np.int32)
    for part in _parts(A):
        total += _partial_distances(A[:, part], B[:, part])
    return total


def nearest(
    X: np.ndarray, queries: np.ndarray, references: np.ndarray, within: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """For each row in `queries`, the nearest other row in `references` and its squared distance.

    The first wins a tie. Only distances under `within` count, and a query without one gets row -1.
    A tight bound saves most of the work, because partial sums soon pass it.
    """
    parts = _parts(X)
    rows = np.full(len(queries), -1)
    least = np.full(len(queries), _FAR, np.int32) if within is None else within.astype(np.int32)
    for first in range(0, len(references), _ROWS_A_BLOCK):
        block = references[first : first + _ROWS_A_BLOCK]
        others = X[block]
        for start in range(0, len(queries), _ROWS_A_BLOCK):
            hopeful = np.arange(start, min(start + _ROWS_A_BLOCK, len(queries)))
            total = np.zeros((len(hopeful), len(block)), np.int32)
            is_other = queries[hopeful, None] != block
            for part in parts:
                total += _partial_distances(X[queries[hopeful], part], others[:, part])
                closer = total.min(axis=1, where=is_other, initial=_FAR) < least[hopeful]
                hopeful, total, is_other = hopeful[closer], total[closer], is_other[closer]
                if len(hopeful) == 0:
                    break
            total[~is_other] = _FAR
            rows[hopeful], least[hopeful] = block[total.argmin(axis=1)], total.min(axis=1)
    return rows, least


def _parts(X: np.ndarray) -> list[slice]:
    check_matrix(X)
    if X.shape[1] * 255**2 >= _FAR:
        raise PedlabError(f"distances over {X.shape[1]} features would overflow 32 bits")
    return [slice(at, at + _FEATURES_A_PASS) for at in range(0, X.shape[1], _FEATURES_A_PASS)]


def _partial_distances(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    a, b = A - np.float32(128), B - np.float32(128)
    distances = ((-2 * a) @ b.T).astype(np.int32)
    distances += np.vecdot(a, a).astype(np.int32)[:, None]
    distances += np.vecdot(b, b).astype(np.int32)
    return distances
