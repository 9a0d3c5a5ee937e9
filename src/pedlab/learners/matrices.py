"""Byte matrices of windows, and how a model finds a window's features in memory."""

import numpy as np
from numpy import uint64

from pedlab.core.errors import PedlabError
from pedlab.native.jit import kernel


def check_matrix(X: np.ndarray) -> None:
    if X.ndim != 2 or X.dtype != np.uint8 or X.shape[1] == 0:
        raise PedlabError(f"features must be a uint8 matrix, not {X.dtype} of shape {X.shape}")


def check_labels(y: np.ndarray, rows: int) -> None:
    if y.shape != (rows,) or y.dtype != bool:
        raise PedlabError(f"labels must be {rows} booleans, not {y.dtype} of shape {y.shape}")
    if y.all() or not y.any():
        raise PedlabError(f"both classes are needed, but {y.sum()} of {rows} windows are positive")


def training_columns(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Check a training set and give its (features, windows) transpose."""
    check_matrix(X)
    check_labels(y, len(X))
    if X.flags.f_contiguous:
        return X.T
    return transposed(np.ascontiguousarray(X))


@kernel
def transposed(rows: np.ndarray) -> np.ndarray:
    """In bands that stay in cache; NumPy's own is several times slower on bytes."""
    columns = np.empty((rows.shape[1], len(rows)), np.uint8)
    for first in range(0, len(rows), 64):
        for feature in range(rows.shape[1]):
            for row in range(uint64(first), uint64(min(first + 64, len(rows)))):
                columns[feature, row] = rows[row, feature]
    return columns


def checked_addresses(
    buffer: np.ndarray, starts: np.ndarray, offsets: np.ndarray, features: np.ndarray, run: int = 1
) -> tuple[np.ndarray, np.ndarray]:
    """The starts, and the offsets of `features`, unsigned and sure to lie within the buffer."""
    if buffer.ndim != 1 or buffer.dtype != np.uint8:
        raise PedlabError(f"the buffer must be flat uint8, not {buffer.dtype} {buffer.shape}")
    if features.max() >= len(offsets):
        raise PedlabError(f"the model reads feature {features.max()}; windows have {len(offsets)}")
    used = offsets[features]
    if run < 0:
        raise PedlabError(f"a run cannot have {run} windows")
    if len(starts) and (
        min(starts.min(), used.min()) < 0 or int(starts.max()) + int(used.max()) + run > len(buffer)
    ):
        raise PedlabError("a window lies outside the buffer")
    return starts.astype(np.uint64), used.astype(np.uint64)


def check_array(name: str, array: np.ndarray, dtype: type, shape: tuple[int, ...]) -> None:
    if not isinstance(array, np.ndarray) or array.dtype != dtype or array.shape != shape:
        raise PedlabError(f"{name} must be {np.dtype(dtype)} of shape {shape}")
